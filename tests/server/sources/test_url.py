"""Name resolution, with a resolver of the test's own that knows only loopback."""

import socket

import pytest

from bytetell.errors import Error
from bytetell.server.sources.addresses import AddressPolicy
from bytetell.server.sources.location import Location
from bytetell.server.sources.transfer import Transfer
from bytetell.server.sources.url import fetch


@pytest.fixture
def lookups(monkeypatch):
    """The names looked up. Only files.example resolves: to a forbidden address, then to `origin`."""
    names = []
    resolve = socket.getaddrinfo

    def getaddrinfo(host, *arguments, **keywords):
        if host == "127.0.0.1":
            return resolve(host, *arguments, **keywords)
        names.append(host)
        if host != "files.example":
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [
            (socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, 0))
            for address in ("127.0.0.2", "127.0.0.1")
        ]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


def download(url):
    transfer = Transfer("origin_too_slow", 1000, 10, None)
    with fetch(Location.parse(url), AddressPolicy.parse("127.0.0.1"), transfer, ranged=True) as (source, _):
        return b"".join(source.chunks)


def test_a_name_is_resolved_once_and_only_the_address_that_passed_is_used(origin, lookups):
    assert download(origin.serve(b"hello").replace("127.0.0.1", "files.example")) == b"hello"
    assert lookups == ["files.example"]
    assert origin.requests[0].headers["Host"] == f"files.example:{origin.server_port}"


def test_a_name_that_does_not_resolve(lookups):
    with pytest.raises(Error, match="does not resolve") as refusal:
        download("http://missing.example/")
    assert refusal.value.code == "origin_failed"
