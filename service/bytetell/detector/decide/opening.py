"""Gathers what an input's first bytes say of themselves, as priors for the decision."""

from dataclasses import replace
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide.priors import Hints, Priors, priors_for
from bytetell.detector.model import knowledge
from bytetell.detector.sniff.declarations import (
    Declaration,
    binary_declaration,
    find_declaration,
    transport_declaration,
)
from bytetell.detector.sniff.escaped import find_escaped_text
from bytetell.detector.sniff.marks import Marks, find_marks
from bytetell.detector.sniff.signatures import binary_format, media_type
from bytetell.encodings.catalogue import BY_NAME, Encoding
from bytetell.options import Options

_EITHER_BYTE_ORDER = BY_NAME["UTF-16LE"], BY_NAME["UTF-32LE"]  # what `utf-16` and `utf-32` resolve to
_DECLARATION_REACH = 4096
_CR, _LF = b"\r\n"


class Opening(NamedTuple):
    body: bytes  # the sample, without its marks
    marks: Marks | None
    priors: Priors
    declarations: list[Declaration]
    format: str | None = None
    media_type: str | None = None
    escaped_text: int | None = None  # an index of the body

    def declarations_in(self, encoding: Encoding) -> list[Declaration]:
        """In UTF-16 and UTF-32 they can only be read once that is known. HTML and JSON cannot name those."""
        if encoding.kind != "wide":
            return self.declarations
        found = [declaration for declaration in self.declarations if declaration.source == "transport"]
        if any(start in self.body[:16] for start in (b"<", b"0", b"M")):
            inner = find_declaration(encoding.decode(self.body[:_DECLARATION_REACH]).encode())
            found += [inner] if inner and inner.source in ("xml", "gedcom", "hl7") else []
        return found


def sniff(sample: bytes, options: Options) -> Opening:
    marks = find_marks(sample, options.encoding)
    if marks and options.encoding in _EITHER_BYTE_ORDER and marks.encoding.kind == "wide":
        options = replace(options, encoding=marks.encoding)
    body = sample[marks.length :] if marks else sample
    if not marks and not options.encoding and (known := binary_format(body)):
        inner = binary_declaration(body, known)
        priors = priors_for(knowledge(), options, Hints())
        return Opening(body, None, priors, [inner] if inner else [], known, media_type(body, known))
    declarations = [transport_declaration(options.charset)] if options.charset else []
    if inner := find_declaration(ebcdic.readable_start(body)):
        declarations.append(inner)
    source = inner.source if inner else None
    hints = Hints(
        marked=marks.encoding if marks else None,
        declared=tuple([d.encoding for d in declarations if d.encoding and not d.weak]),
        suggested=tuple([d.encoding for d in declarations if d.encoding and d.weak]),
        cr_only=_CR in body and _LF not in body and source != "hl7",
        is_mail=source == "mail",
    )
    priors = priors_for(knowledge(), options, hints)
    return Opening(body, marks, priors, declarations, escaped_text=find_escaped_text(body))
