"""What every kind of declaration shares: the record of one, and the way to read on through a long text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bytetell.encodings.catalogue import UTF8, Encoding, lookup
from bytetell.verdict import DeclarationSource

Span = tuple[int, int]
Edit = tuple[Span, bytes]
Resolver = Callable[[str], Encoding | None]

HEADER = 1024  # how far to look for a declaration that belongs at the very start
LONGEST_LABEL = 64  # labels are echoed in verdicts; the longest registered one has 45 characters


class Declaration(NamedTuple):
    """A label, the encoding it names (None if unknown), and where its bytes are (None if nowhere).

    `weak` marks a label that is often false, or that covers none of the bytes beyond ASCII.
    `edits` make it true of UTF-8 text: there are none if it needs none, and None if it must not be changed.
    With `holds_for_ascii`, text that is all ASCII needs no edit, and is not stale.
    An empty label stands for one that the text lacks, and `span` is then where it belongs.
    """

    source: DeclarationSource
    label: str
    encoding: Encoding | None
    span: Span | None
    weak: bool = False
    edits: tuple[Edit, ...] | None = ()
    holds_for_ascii: bool = False


def label_at(text: bytes, span: Span) -> str:
    return text[span[0] : min(span[1], span[0] + LONGEST_LABEL)].decode("ascii", "replace")


def declared(
    source: DeclarationSource,
    text: bytes,
    span: Span,
    resolve: Resolver = lookup,
    *,
    utf8: bytes | None = None,
    weak: bool = False,
    only_if_needed: bool = False,
) -> Declaration:
    """The declaration whose label is at `span`. `utf8` may replace that label; without it, nothing may.

    With `only_if_needed`, a label that is still true of ASCII text is left as it is.
    """
    label = label_at(text, span)
    encoding = resolve(label)
    edits = () if encoding is UTF8 else None if utf8 is None else ((span, utf8),)
    is_ascii_based = not (encoding and (encoding.kind == "wide" or encoding.is_ebcdic))
    holds_for_ascii = is_ascii_based and (only_if_needed or utf8 is None)
    return Declaration(source, label, encoding, span, weak, edits, holds_for_ascii)


def missing(source: DeclarationSource, at: int, utf8: bytes | None = None) -> Declaration:
    """The lack of a label, in a format whose default is not UTF-8. `utf8` may be inserted at `at`."""
    edits = None if utf8 is None else (((at, at), utf8),)
    return Declaration(source, "", None, (at, at), True, edits, holds_for_ascii=True)


def resolver(own_names: dict[str, str]) -> Resolver:
    """Looks labels up, for a format that has names of its own. These are given in lower case."""
    return lambda label: lookup(own_names.get(label.lower(), label))


class Reader(ABC):
    """Finds the declarations of a format that declares again and again, one window of text at a time.

    Between windows the caller drops what has been read, all but a few bytes, and moves `position` to match.
    """

    def __init__(self) -> None:
        self.position = 0
        self._closing = b""  # what ends the quoted content that `position` is in, if it is in any

    @abstractmethod
    def read(self, text: bytes, stop: int) -> Iterator[Declaration]:
        """Moves `position` to `stop` or beyond. The text after `stop` serves to finish what began before."""

    @classmethod
    def find(cls, text: bytes) -> Iterator[Declaration]:
        """The declarations of a text that is all there is to see."""
        return cls().read(text, len(text))

    def _skip_quoted(self, text: bytes, stop: int) -> None:
        """Moves past `_closing`, or to `stop` if this window lacks it."""
        end = text.find(self._closing, self.position)
        if end < 0:
            self.position = stop
        else:
            self.position, self._closing = end + len(self._closing), b""
