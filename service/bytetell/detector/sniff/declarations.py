"""Finds what an input says about its own encoding. Whether to believe it is decided elsewhere.

KINDS is the one list of formats that declare: detection reads by it, and conversion rewrites by it.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from bytetell.detector.sniff import dbase, gettext_po, headers, latex, mail, markup, medical, sql, vcard
from bytetell.detector.sniff.coding import find_coding
from bytetell.detector.sniff.json_text import is_json
from bytetell.detector.sniff.labels import LONGEST_LABEL, Reader
from bytetell.detector.sniff.labels import Declaration as Declaration
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy, many, skip, with_line_feeds
from bytetell.encodings.catalogue import UTF8

Finder = Callable[[bytes], Iterable[Declaration]]


class Kind(NamedTuple):
    """A format that declares its encoding."""

    opening: bytes  # a pattern, without groups, for how its text begins after any blank space
    find: Finder
    reader: type[Reader] | None = None  # for a format that may declare again anywhere
    find_converted: Finder | None = None  # where converted text needs more than `find`
    goes_on: Callable[[bytes], bool] | None = None  # whether its head is longer than these bytes


def _repeating(opening: bytes, reader: type[Reader], *words: bytes) -> Kind:
    """Every declaration has one of the `words`, and looking for those is far quicker than reading."""

    def find(text: bytes) -> Iterator[Declaration]:
        lowered = text.lower()
        if any(word in lowered for word in words):
            yield from reader.find(text)

    return Kind(opening, find, reader)


_BEING_JSON = (Declaration("json", "UTF-8", UTF8, None),)

MARKUP = Kind(rb"<", markup.find_markup, find_converted=markup.find_converted_markup, goes_on=markup.goes_on)
RTF = Kind(headers.RTF_OPENING, headers.find_rtf, find_converted=headers.find_converted_rtf)
JSON = Kind(rb"[\[{]", lambda text: _BEING_JSON)
MAIL = _repeating(mail.OPENING, mail.MailReader, b"charset", b"encoding=")
# These may have comments before their opening.
_COMMENTED = (
    Kind(gettext_po.OPENING, gettext_po.find_po),
    _repeating(sql.OPENING, sql.SqlReader, b" names", b"encoding", b"set char", b"_set_client"),
    _repeating(latex.OPENING, latex.LatexReader, b"inputen"),
)
KINDS = (
    MARKUP,
    RTF,
    JSON,
    Kind(rb"(?i:@charset)", markup.find_css),
    Kind(headers.OFX_OPENING, headers.find_ofx),
    Kind(headers.EDIFACT_OPENING, headers.find_edifact),
    Kind(medical.HL7_OPENING, medical.Hl7Reader.find, medical.Hl7Reader),
    Kind(headers.GEDCOM_OPENING, headers.find_gedcom),
    Kind(headers.DXF_OPENING, headers.find_dxf),
    Kind(headers.SIE_OPENING, headers.find_sie),
    Kind(headers.ONE_C_OPENING, headers.find_one_c),
    Kind(headers.PX_OPENING, headers.find_px),
    Kind(headers.MARC_OPENING, headers.find_marc),
    MAIL,
    _repeating(vcard.OPENING, vcard.VcardReader, b"charset"),
    *_COMMENTED,
)
# One pass for all. The empty group that ends each branch tells which one matched; the last is a comment's.
_OPENING = lazy(
    UTF8_MARKS + rb"\s*+(?:%s|()(?=[#%%]|--|/\*))" % b"|".join(b"(?:%s)()" % kind.opening for kind in KINDS)
)
_KIND_OF_GROUP: dict[int | None, Kind] = dict(enumerate(KINDS, 1))
_COMMENTS = lazy(many(rb"(?:[#%]|--)[^\n]*+\s*", sql.BLOCK_COMMENT + rb"\s*"))


def kind_by_opening(text: bytes) -> Kind | None:
    """The kind whose opening `text` has."""
    opening = _OPENING().match(text)
    if not opening:
        return None
    if kind := _KIND_OF_GROUP.get(opening.lastindex):
        return kind
    opening = _OPENING().match(text, skip(_COMMENTS, with_line_feeds(text), opening.end()))
    kind = _KIND_OF_GROUP.get(opening.lastindex) if opening else None
    return kind if kind in _COMMENTED else None


def kind_of(text: bytes) -> Kind | None:
    """The same, but a bracket is not enough for JSON, and a page may open with stray text."""
    kind = kind_by_opening(text)
    if kind and (kind is not JSON or is_json(text)):
        return kind
    return MARKUP if markup.has_stray_text_before_page(text) else None


def find_declaration(sample: bytes) -> Declaration | None:
    """The declaration in `sample`, which must be in an encoding that keeps ASCII as it is.

    Of several, it is the first that is known and not weak, else the first that is known, else the first.
    """
    kind = kind_of(sample)
    best = None
    for declaration in chain(kind.find(sample), find_coding(sample)) if kind else find_coding(sample):
        if declaration.encoding and not declaration.weak:
            return declaration
        if declaration.label and (not best or (declaration.encoding and not best.encoding)):
            best = declaration
    return best


def transport_declaration(label: str) -> Declaration:
    """The `charset` of a request, part or response. The labels of HL7 and DICOM are known too."""
    label = label.strip(" \t\"'")[:LONGEST_LABEL]
    return Declaration("transport", label, medical.medical_encoding(label), None)


def binary_declaration(sample: bytes, format: str | None) -> Declaration | None:
    """What a binary input of this format says about the text inside it."""
    if format == "dicom":
        return medical.find_dicom(sample)
    return dbase.find_driver(sample) if format == "dbf" else None
