"""One GET, sent only to an address that the policy has passed.

This uses http.client because the clients above it resolve names themselves and normalise the
request's target, which breaks the address check and presigned URLs.
"""

import io
import socket
import ssl
from functools import cache
from http.client import HTTPConnection, HTTPResponse
from typing import Any

from bytetell.errors import Error
from bytetell.server.sources.addresses import AddressPolicy
from bytetell.server.sources.location import Location
from bytetell.server.sources.turns import REQUESTS

_HEADERS = {"User-Agent": "bytetell", "Accept": "*/*", "Accept-Encoding": "identity", "Connection": "close"}
# A host's unreachable first address (IPv6, as a rule) must leave time for its next.
_SECONDS_PER_ADDRESS = 2


class _FairSocket(io.RawIOBase):
    """Takes turns at each read, because http.client skips any number of trailers or 100s in one call."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def makefile(self, _mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        REQUESTS.take_turns()
        return self._connection.recv_into(buffer)

    def close(self) -> None:
        self._connection.close()
        super().close()


def get(location: Location, policy: AddressPolicy, headers: dict[str, str]) -> HTTPResponse:
    """The answer, read as far as its headers. Closing it closes the connection."""
    client = HTTPConnection(location.host, location.port)
    client.sock = _connect(location, policy)
    response = HTTPResponse(_FairSocket(client.sock), method="GET")  # type: ignore[arg-type]
    try:
        client.request("GET", location.target, headers=_HEADERS | location.headers | headers)
        response.begin()
        while response.status < 200:  # of the interim answers, http.client skips only 100
            response.headers = None  # type: ignore[assignment]
            response.begin()
    except BaseException:
        response.close()
        raise
    return response


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _connect(location: Location, policy: AddressPolicy) -> socket.socket:
    resolved = socket.getaddrinfo(location.host, location.port, type=socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_, address in resolved]
    allowed = [address for address in addresses if policy.allows(location.host, address)]
    if not allowed:
        raise Error(
            "url_not_allowed",
            f"{location.host} has no public address, and BYTETELL_URL_ALLOW does not list it.",
        )
    plain = _first_reachable(allowed, location.port)
    if location.scheme == "http":
        return plain
    with plain:
        return _tls().wrap_socket(plain, server_hostname=location.host.removesuffix("."))


def _first_reachable(addresses: list[str], port: int) -> socket.socket:
    for address in addresses[:-1]:
        try:
            connection = socket.create_connection((address, port), _SECONDS_PER_ADDRESS)
        except OSError:
            continue
        connection.settimeout(None)
        return connection
    return socket.create_connection((addresses[-1], port))
