"""EBCDIC, seen so that its words can be read like any others."""

import re
from array import array
from functools import cache

from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import CATALOGUE, Encoding
from bytetell.kernel.counts import Counts

PAGES = [encoding for encoding in CATALOGUE if encoding.kind == "ebcdic"]

_XML_OPENING, _DECLARATION_REACH = b"\x4c\x6f\xa7\x94\x93", 200  # <?xml
_SPACE, _NEXT_LINE, _ASCII_DELETE = 0x40, 0x15, 0x7F
_CONTROL = rb"[\0-\x04\x06-\x0b\x0e-\x14\x16-\x24\x26-\x3f]"
_AROUND = 4  # bytes of a packed number that may stand on each side of a control
_PACKED_FIELD = rb"(?s)%b(?:.{0,%d}%b)*.{0,%d}" % (_CONTROL, 2 * _AROUND, _CONTROL, _AROUND)


def readable_start(data: bytes) -> bytes:
    """`data`, or where it opens with an XML declaration in EBCDIC, that declaration in ASCII."""
    return PAGES[0].decode(data[:_DECLARATION_REACH]).encode() if data.startswith(_XML_OPENING) else data


@cache
def _printable() -> bytes:
    return bytes(byte for byte, c in enumerate(PAGES[0].table) if c.isascii() and c.isprintable())


def may_be_ebcdic(counts: Counts) -> bool:
    """Whether it is worth reading so: few ASCII spaces, and either its own or mostly letters and digits."""
    length = counts.size - counts.count(b"\0")
    if counts.count(b" \n") > numbers.MOST_ASCII_BLANKS * length:
        return False
    if (spaces := counts.count(b"\x40")) > numbers.LEAST_EBCDIC_SPACES * length:
        return counts.high_bytes > 0 or 2 * spaces < length  # Hebrew's letters are low bytes
    return 2 * counts.high_bytes > length and counts.count(_printable()) > numbers.LEAST_EBCDIC_PLAIN * length


@cache
def _view() -> bytes:
    """Turns each byte that all pages agree on into its ASCII, and each other into a high byte of its own."""
    view, disputed = bytearray(), 0x80
    for byte, characters in enumerate(zip(*(page.table for page in PAGES), strict=True)):
        if byte < _SPACE or len(set(characters)) == 1:
            view.append(min(ord(characters[0]), _ASCII_DELETE))
        else:
            view.append(disputed)
            disputed += 1
    view[_NEXT_LINE] = ord("\n")
    return bytes(view)


def view_of(records: bytes) -> bytes:
    return records.translate(_view())


def records_of(view: bytes) -> bytes:
    """The inverse, but for controls that look alike in a view."""
    return bytes(map(_view().rindex, view))


def view_codes(page: Encoding) -> "array[int]":
    """The trie that reads a view as this page reads the records."""
    codes = array("I", range(0x100))
    for byte, seen in enumerate(_view()):
        if seen > _ASCII_DELETE:
            codes[seen] = page.codes[byte]
    return codes


def without_packed_fields(records: bytes) -> bytes:
    """Blanks the bytes around controls: mainframe records mix binary numbers with their text."""
    blanked = bytearray(records)
    for field in re.finditer(_PACKED_FIELD, records):
        start, end = max(field.start() - _AROUND, 0), field.end()
        blanked[start:end] = b"\x40" * (end - start)
    return bytes(blanked)
