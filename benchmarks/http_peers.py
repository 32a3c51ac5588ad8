"""The service with two more routes to measure it against, on the same server, logs and metrics."""

import chardet

from bytetell.detector import SAMPLE_SIZE
from bytetell.server.serve import Server
from bytetell.server.settings import load_settings


class ServerWithPeers(Server):
    def load(self):
        app = super().load()
        from flask import request  # after gevent's patching, like the application

        from bytetell.server.responses import json_response

        @app.post("/chardet")
        def detect_with_chardet():
            return json_response(chardet.detect(request.stream.read(SAMPLE_SIZE)))

        @app.post("/read")
        def only_read():
            return json_response({"bytes": len(request.stream.read(SAMPLE_SIZE))})

        return app


if __name__ == "__main__":
    ServerWithPeers(load_settings()).run()
