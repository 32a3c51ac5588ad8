"""Fetches a URL, connecting only to addresses that the policy has passed.

This uses http.client because the clients above it resolve names themselves and normalise the
request's target, which breaks the address check and presigned URLs.
"""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse, IncompleteRead
from urllib.parse import urljoin

from bytetell.detector import SAMPLE_SIZE
from bytetell.errors import Error
from bytetell.sources.addresses import AddressPolicy
from bytetell.sources.coding import content_coding, decoded
from bytetell.sources.location import Location, escape
from bytetell.sources.transfer import OriginError, Source, Transfer

MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "bytetell", "Accept": "*/*", "Accept-Encoding": "identity", "Connection": "close"}
# A host's unreachable first address (IPv6, as a rule) must leave time for its next.
_SECONDS_PER_ADDRESS = 2


@dataclass(frozen=True)
class Origin:
    """Where the bytes came from in the end."""

    url: str
    status: int
    content_type: str | None


@contextmanager
def fetch(
    location: Location, policy: AddressPolicy, transfer: Transfer, *, ranged: bool
) -> Iterator[tuple[Source, Origin]]:
    """Opens the URL. With `ranged`, the origin is asked for no more than the sample."""
    with _origin_errors(), transfer.waiting():
        location, response = _follow(location, policy, ranged)
        if response.status == 206 and ranged and not _holds_sample(response):
            response.close()
            location, response = _follow(location, policy, ranged=False)
    with response:
        source = Source(_content(response, transfer, ranged), response.headers.get_content_charset())
        yield source, Origin(location.public_url, response.status, response.getheader("Content-Type"))


@contextmanager
def _origin_errors() -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise OriginError(f"The origin's certificate is not trusted: {error.verify_message}.") from None
    except ssl.SSLError as error:
        raise OriginError(f"TLS with the origin failed: {error.reason}.") from None
    except socket.gaierror:
        raise OriginError("The origin's host name does not resolve.") from None
    except IncompleteRead:
        raise OriginError("The origin's answer was cut off before its end.") from None
    except OSError as error:
        raise OriginError(f"The connection to the origin failed: {error.strerror or error}.") from None
    except (HTTPException, ValueError):
        raise OriginError("The origin's answer is not valid HTTP.") from None


def _follow(location: Location, policy: AddressPolicy, ranged: bool) -> tuple[Location, HTTPResponse]:
    for _ in range(1 + MAX_REDIRECTS):
        response = _get(location, policy, ranged)
        destination = response.getheader("Location")
        if response.status not in _REDIRECTS or not destination:
            return location, response
        response.close()
        try:
            # http.client reads header bytes as Latin-1.
            location = Location.parse(urljoin(location.url, escape(destination.strip(), "latin-1")))
        except ValueError:
            raise Error(
                "url_not_allowed", "The origin redirects to what is not an http or https URL."
            ) from None
    raise OriginError(f"The origin redirects in a loop, or more than {MAX_REDIRECTS} times.", response.status)


def _get(location: Location, policy: AddressPolicy, ranged: bool) -> HTTPResponse:
    # One byte more than the sample tells whether the sample is the whole file.
    headers = _HEADERS | location.headers | ({"Range": f"bytes=0-{SAMPLE_SIZE}"} if ranged else {})
    connection = HTTPConnection(location.host, location.port)
    # The response keeps the socket open until it is closed itself.
    with _connect(location, policy) as connection.sock:
        connection.request("GET", location.target, headers=headers)
        response = HTTPResponse(connection.sock, method="GET")
        response.begin()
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
        return _tls().wrap_socket(plain, server_hostname=location.host)


def _first_reachable(addresses: list[str], port: int) -> socket.socket:
    for address in addresses[:-1]:
        try:
            connection = socket.create_connection((address, port), _SECONDS_PER_ADDRESS)
        except OSError:
            continue
        connection.settimeout(None)
        return connection
    return socket.create_connection((addresses[-1], port))


def _holds_sample(response: HTTPResponse) -> bool:
    """Whether a partial answer is the range that was asked for, or the whole of a shorter file."""
    match = re.fullmatch(r"bytes 0-([0-9]+)/([0-9]+|\*)", response.getheader("Content-Range", "").strip())
    if not match:
        return False
    size = int(match[1]) + 1
    # A range of gzipped bytes may inflate to less than the sample.
    plain = content_coding(response.getheader("Content-Encoding")) == "identity"
    return str(size) == match[2] or (size > SAMPLE_SIZE and plain)


def _content(response: HTTPResponse, transfer: Transfer, ranged: bool) -> Iterator[bytes]:
    if ranged and response.status == 416 and response.getheader("Content-Range", "*/0").endswith("*/0"):
        return iter(())  # an empty file has no byte 0
    if not 200 <= response.status < 300 or (
        response.status == 206 and not (ranged and _holds_sample(response))
    ):
        raise OriginError(f"The origin answered with status {response.status}.", response.status)
    coding = content_coding(response.getheader("Content-Encoding"))
    if coding is None:
        raise OriginError("The origin sent a Content-Encoding other than gzip.", response.status)
    if not transfer.sample_only:
        transfer.check_size(response.length or 0)
    return decoded(_received(response, transfer), coding, transfer, "origin_failed")


def _received(response: HTTPResponse, transfer: Transfer) -> Iterator[bytes]:
    with _origin_errors():
        yield from transfer.pull(response.read)
        if response.length:  # still owed: http.client takes an early close for a short read
            raise IncompleteRead(b"")
