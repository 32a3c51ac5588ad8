"""What the guess needs to know of EBCDIC."""

from functools import cache

import numpy as np

from bytetell.detector.decide.excerpt import Excerpt
from bytetell.detector.evidence import Evidence
from bytetell.encodings.catalogue import CATALOGUE

PAGES = [encoding for encoding in CATALOGUE if encoding.kind == "ebcdic"]

_XML_OPENING, _DECLARATION_REACH = PAGES[0].encode("<?xml"), 200
_SPACE = 0x40
_PLAIN_TEXT = [byte for byte, c in enumerate(PAGES[0].table) if c.isascii() and c.isprintable()]
_LEAST_SPACES, _LEAST_PLAIN_TEXT, _MOST_ASCII_BLANKS = 0.03, 0.8, 0.04
_IS_CONTROL = bytes(byte < _SPACE and byte not in b"\x05\x0c\x0d\x15\x25" for byte in range(256))
_PACKED_FIELD_REACH = 4


def readable_start(data: bytes) -> bytes:
    """`data`, or where it opens with an XML declaration in EBCDIC, that declaration in ASCII."""
    return PAGES[0].decode(data[:_DECLARATION_REACH]).encode() if data.startswith(_XML_OPENING) else data


def may_be_ebcdic(evidence: Evidence) -> bool:
    """Whether it is worth reading so: few ASCII spaces, and either its own or mostly letters and digits."""
    counts = evidence.count_list
    length = evidence.size - evidence.start - counts[0]
    if counts[0x20] + counts[0x0A] > _MOST_ASCII_BLANKS * length:
        return False
    if counts[_SPACE] > _LEAST_SPACES * length:
        return evidence.high_bytes > 0 or 2 * counts[_SPACE] < length  # Hebrew's letters are low bytes
    return 2 * evidence.high_bytes > length and evidence.count_of(_PLAIN_TEXT) > _LEAST_PLAIN_TEXT * length


@cache
def _view() -> bytes:
    """Turns the bytes that all the pages agree on into ASCII, and every other into a high byte."""
    agreed = [{page.table[byte] for page in PAGES} for byte in range(256)]
    plain = [min(characters).replace("\x85", "\n") if len(characters) == 1 else "é" for characters in agreed]
    return bytes(min(ord(character), 0x80) for character in plain)


def _without_packed_fields(records: bytes) -> bytes:
    """Blanks the bytes around controls: mainframe records mix binary numbers with their text."""
    is_control = np.frombuffer(records.translate(_IS_CONTROL), np.bool_)
    near = is_control.copy()
    for distance in range(1, _PACKED_FIELD_REACH + 1):
        near[distance:] |= is_control[:-distance]
        near[:-distance] |= is_control[distance:]
    return np.where(near, np.uint8(_SPACE), np.frombuffer(records, np.uint8)).tobytes()


def excerpt_of(records: bytes) -> Excerpt:
    """The words on which the pages can differ."""
    text = _without_packed_fields(records)
    return Excerpt(text, text.translate(_view()))
