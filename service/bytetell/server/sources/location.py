"""A URL, taken apart without changing a byte that a signature may cover."""

import re
from base64 import b64encode
from dataclasses import dataclass, replace
from string import punctuation
from urllib.parse import SplitResult, quote, unquote, unquote_to_bytes, urlsplit

from bytetell.server.sources.addresses import ascii_host

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TARGET = re.compile(r"[^/]*//[^/?#]*([^#]*)")


def _escape(text: str, encoding: str = "utf-8") -> str:
    """Percent-encodes only what a request line cannot carry: spaces, controls and non-ASCII."""
    return quote(text, safe=punctuation, encoding=encoding)


def _host(parts: SplitResult) -> str:
    authority = parts.netloc.rpartition("@")[2]
    if "[" in authority:
        return parts.hostname or ""
    # `hostname` is in lower case already, which gives a final Σ another letter than IDNA does.
    name = ascii_host(unquote(authority.partition(":")[0]))
    return "" if ":" in name else name


def _without_dots(path: str) -> str:
    """An absolute path without its `.` and `..` segments."""
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


@dataclass(frozen=True)
class Location:
    scheme: str
    host: str
    port: int
    target: str  # path and query
    credentials: str | None

    @classmethod
    def parse(cls, url: str) -> "Location":
        """Raises ValueError, with a message that does not repeat the URL and its secrets."""
        url = url.strip()
        try:
            parts = urlsplit(url)
            host, port = _host(parts), parts.port
            target = _escape(match[1]) if (match := _TARGET.match(url)) else ""
            credentials = _escape(parts.netloc.rpartition("@")[0])
        except ValueError:
            raise ValueError("has a malformed host, port or path") from None
        if parts.scheme not in _DEFAULT_PORTS:
            raise ValueError("does not start with http:// or https://")
        if not re.fullmatch(r"[\w.:-]+", host):
            raise ValueError("names no valid host")
        port = _DEFAULT_PORTS[parts.scheme] if port is None else port
        return cls(
            parts.scheme, host, port, target if target[:1] == "/" else f"/{target}", credentials or None
        )

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        """The URL without credentials."""
        return self.origin + self.target

    @property
    def public_url(self) -> str:
        """The URL without query or credentials."""
        return self.url.partition("?")[0]

    @property
    def headers(self) -> dict[str, str]:
        """The request headers that the URL implies."""
        if self.credentials is None:
            return {"Host": self.authority}
        user, _, password = self.credentials.partition(":")
        basic = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
        return {"Host": self.authority, "Authorization": f"Basic {basic}"}

    def redirected(self, header: str) -> "Location":
        """Where a Location header leads. The credentials go along only within the same origin."""
        # http.client reads header bytes as Latin-1.
        moved = Location.parse(self._absolute(_escape(header.strip(), "latin-1")))
        if moved.origin == self.origin and not moved.credentials:
            return replace(moved, credentials=self.credentials)
        return moved

    def _absolute(self, reference: str) -> str:
        """Resolves a reference as RFC 3986 does. `urljoin` drops the empty segment of `/a//b`."""
        if urlsplit(reference).scheme:
            return reference
        if reference.startswith("//"):
            return f"{self.scheme}:{reference}"
        path, mark, query = reference.partition("#")[0].partition("?")
        own_path = self.target.partition("?")[0]
        if not path:
            return self.origin + (own_path + mark + query if mark else self.target)
        if not path.startswith("/"):
            path = f"{own_path.rpartition('/')[0]}/{path}"
        return self.origin + _without_dots(path) + mark + query
