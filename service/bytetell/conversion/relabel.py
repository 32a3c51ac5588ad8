"""Makes a converted file say that it is UTF-8, so that the next parser does not read it the old way."""

import re
from collections.abc import Iterable, Iterator

from bytetell.detector import SAMPLE_SIZE
from bytetell.detector.sniff.declarations import Declaration, find_declaration, markup_declarations
from bytetell.streams import take_head

# A template's `{{ charset }}` is no name, and must stay.
_NAME = re.compile(r"[\w.:-]+")


def relabel(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Rewrites the declarations in UTF-8 text. Looking after conversion finds those of UTF-16 files too."""
    rest = iter(chunks)
    if head := take_head(rest, SAMPLE_SIZE):
        yield _rewrite(head)
    yield from rest


def _rewrite(head: bytes) -> bytes:
    first = find_declaration(head)
    if not first:
        return head
    declarations = list(markup_declarations(head)) if first.source in ("xml", "html") else [first]
    for declaration in reversed(declarations):  # from the last, so that the other spans stay true
        if (
            declaration.span
            and _is_stale(declaration)
            and (declaration == first or not _is_quoted(head, declaration.span[0]))
        ):
            start, end = declaration.span
            label = b"utf-8" if declaration.source == "coding" else b"UTF-8"  # Emacs minds the case
            head = head[:start] + label + head[end:]
    return head


def _is_quoted(page: bytes, at: int) -> bool:
    """Whether this place is in a script or a text area, where a tag is content."""
    before = page[:at].lower()
    return any(before.rfind(b"<" + tag) > before.rfind(b"</" + tag) for tag in (b"script", b"textarea"))


def _is_stale(declaration: Declaration) -> bool:
    if declaration.label.upper() == "UTF-8":
        return False
    if declaration.source in ("xml", "html", "css"):
        return bool(_NAME.fullmatch(declaration.label))
    # OFX and EDIFACT headers name their encoding in codes of their own, tied to the format's version.
    return declaration.source == "coding" and declaration.encoding is not None
