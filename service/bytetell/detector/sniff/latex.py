"""LaTeX's `inputenc` package, and its command `\\inputencoding`."""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import Declaration, Reader, declared, resolver
from bytetell.detector.sniff.patterns import lazy

OPENING = rb"\\[A-Za-z]{2,}+[\s\\{\[=*%]"

_PACKAGE = rb"\s*+\{\s*+(?:lua)?inputen[cx]\s*+\}"
_TOKEN = lazy(
    rb"""%%[^\r\n]*                                      # a comment
    | \\(?: [\\%%]                                       # an escape, which starts no comment or command
      | (?:verb\*?|lstinline) (?P<quote>[^\sA-Za-z*\[{]) [^\r\n]{0,500}? (?P=quote)
      | begin\{ (?P<verbatim>(?:[Vv]erbatim|lstlisting|minted|comment|filecontents)\*?) \}
      | (?:usepackage|RequirePackage) \s*+ \[ (?P<options>[-\w\s,]++) \] %s
      | PassOptionsToPackage \s*+ \{ (?P<passed>[-\w\s,]++) \} %s
      | inputencoding \s*+ \{ (?P<switch>[-\w\s]++) \} )"""
    % (_PACKAGE, _PACKAGE),
    re.VERBOSE,
)
_OPTION = lazy(rb"[-\w]+")
_encoding = resolver(
    {
        "ansinew": "windows-1252",
        "applemac": "macintosh",
        "cp437de": "IBM437",
        "macce": "x-mac-ce",
        "maccyr": "x-mac-cyrillic",
        "macukr": "x-mac-cyrillic",
        "utf8x": "UTF-8",
    }
)


class LatexReader(Reader):
    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        while self.position < stop:
            if self._closing:
                self._skip_quoted(text, stop)
                continue
            token = _TOKEN().search(text, self.position)
            if not token or token.start() >= stop:
                self.position = stop
                return
            self.position = token.end()
            if token["verbatim"]:
                self._closing = rb"\end{%s}" % token["verbatim"]
            elif token.lastgroup in ("options", "passed", "switch"):
                yield from _last_option(text, *token.span(token.lastgroup))


def _last_option(text: bytes, start: int, end: int) -> Iterator[Declaration]:
    """Of several encodings the last is in force. UTF-8 replaces them all."""
    if options := list(_OPTION().finditer(text, start, end)):
        last = declared("latex", text, options[-1].span(), _encoding, utf8=b"utf8")
        yield (
            last._replace(edits=(((options[0].start(), options[-1].end()), b"utf8"),)) if last.edits else last
        )
