"""Coding comments, as Python, Ruby, Emacs and Vim read them. They may stand in a file of any format."""

import re
from collections.abc import Iterator

from bytetell.detector.sniff.labels import Declaration, Span, declared
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy
from bytetell.encodings.catalogue import Encoding, lookup

_REACH = 8192  # Python allows lines of any length, but this is a hundred ordinary ones
_EDITOR_REACH = 200  # of a line: the editors' patterns take quadratic time

_COMMENT_FIRST = lazy(UTF8_MARKS + rb"(?:<[^\n]{0,200}+\n)??\s*+(?:[#;%]|/[/*]|--|<!--)")
_FIRST_TWO_LINES = lazy(UTF8_MARKS + rb"([^\r\n]*)(?:\r\n?|\n)?([^\r\n]*)")
# Forms that can only be declarations, so that even an unknown label is reported.
_FORMAL = lazy(
    rb"""[ \t\f]* (?: \#++ | //++ | /\*++ | ;++ | %++ | --++ | <!-- )
    (?: [ \t]* (?:en)?coding [ \t]*[:=][ \t]* ([-\w.]+) [ \t]*$
      | .*? -\*- (?:[^*]*;)? [ \t]* (?:en)?coding [ \t]*[:=][ \t]* ([-\w.]+)
      | .*? \bvim?: .*? \bfileencoding= ([-\w.]+) )""",
    re.IGNORECASE | re.VERBOSE,
)
_PEP_263 = lazy(rb"[ \t\f]*+#.*?coding[:=][ \t]*+([-\w.]+)")
# PEP 263 also fits headings: "# Medical coding: 850", "# On encoding: latin1 and its kin".
_AS_IN_A_HEADING = lazy(rb"\d|[-\w.]++,?[ \t]+[A-Za-z]")
_NO_SENTENCE_BEFORE = lazy(rb"[\W_]*+(?:file)?(?:en)?coding")
_PYTHON = lazy(
    rb"""(?:\A\#!|[\r\n](?:import[ ]\w|from[ ][\w.]+[ ]import[ ]|(?:def|class)[ ]\w+[(:]
    |print[ ]['"]|[\w.]++(?:\(|[ ]*=)|['"]{3}))""",
    re.VERBOSE,
)
_EMACS_SUFFIX = lazy(rb"(?:-with-signature)?(?:-unix|-dos|-mac)?$")
_PYTHON_PREFIX = lazy(rb"(utf-8|latin-1|iso-8859-1)-")  # Python ignores whatever follows these


def find_coding(text: bytes) -> list[Declaration]:
    """The coding comments of the first two lines. Files often have one for each editor."""
    lines = _COMMENT_FIRST().match(text, 0, _REACH) and _FIRST_TWO_LINES().match(text, 0, _REACH)
    if not lines or b"coding" not in lines[0].lower():
        return []
    return [*_in_line(text, *lines.span(1)), *_in_line(text, *lines.span(2))]


def _in_line(text: bytes, start: int, end: int) -> Iterator[Declaration]:
    """The label that Python reads, and an editor's if that is another."""
    python = _PEP_263().match(text, start, end)
    formal = _FORMAL().match(text, start, min(end, start + _EDITOR_REACH))
    span = formal.span(formal.lastindex or 0) if formal else None
    if python and not _is_heading(text, python, end) and (known := _declared(text, python.span(1))).encoding:
        yield known
        if span and span[0] == python.start(1):
            return
    if span:
        yield _declared(text, span)


def _declared(text: bytes, span: Span) -> Declaration:
    declaration = declared("coding", text, span, _editor_encoding, utf8=b"utf-8")  # Emacs minds the case
    # An unknown label, such as Ruby's `binary`, may not be about text at all.
    return declaration if declaration.encoding else declaration._replace(edits=())


def _is_heading(text: bytes, comment: re.Match[bytes], line_end: int) -> bool:
    """Whether the label is part of a sentence, in a file that shows no sign of being Python."""
    return bool(
        _AS_IN_A_HEADING().match(text, comment.start(1), line_end)
        and not _NO_SENTENCE_BEFORE().match(text, comment.start())
        and not _PYTHON().search(text, 0, _REACH)
    )


def _editor_encoding(label: str) -> Encoding | None:
    name = label.lower().replace("_", "-").replace("iso-latin", "latin").encode()
    prefix = _PYTHON_PREFIX().match(name)
    return lookup(label) or lookup((prefix[1] if prefix else _EMACS_SUFFIX().sub(b"", name)).decode())
