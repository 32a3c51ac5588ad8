"""The service with a resolver that knows only the names in its argument, a JSON object of addresses."""

import json
import socket
import sys

from bytetell.server.serve import Server
from bytetell.server.settings import load_settings


class ServerWithResolver(Server):
    def load(self):
        names = json.loads(sys.argv[1]) | {"127.0.0.1": "127.0.0.1"}
        resolve = socket.getaddrinfo  # gevent's, by now

        def getaddrinfo(host, *arguments, **keywords):
            if host not in names:
                raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
            return resolve(names[host], *arguments, **keywords)

        socket.getaddrinfo = getaddrinfo
        return super().load()


if __name__ == "__main__":
    ServerWithResolver(load_settings()).run()
