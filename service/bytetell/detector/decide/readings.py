"""The table of readings: every way in which bytewise text may have come from the text that was written."""

from array import array
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from bytetell.detector import ebcdic
from bytetell.encodings import trie
from bytetell.encodings.catalogue import ASCII, BY_NAME, CATALOGUE, CESU8, UTF8, WINDOWS_1252, Encoding
from bytetell.kernel import decode, priors
from bytetell.kernel import reading as kernel

PAGES = [encoding for encoding in CATALOGUE if encoding.kind in ("single", "multi") and encoding.use]
LATIN_1, MACINTOSH, UTF16LE = BY_NAME["ISO-8859-1"], BY_NAME["macintosh"], BY_NAME["UTF-16LE"]


def _named(names: str) -> list[Encoding]:
    return [BY_NAME[name] for name in names.split()]


# What programs misread text as: the pages of Windows, the Mac and DOS consoles.
OFTEN_READ_AS = _named("macintosh IBM437 IBM850 windows-1251 windows-1250")
_SELDOM_READ_AS = _named(
    "IBM866 GBK Shift_JIS windows-1256 KOI8-R EUC-KR Big5 windows-1254 windows-1253 IBM852 windows-1257"
    " windows-1255 windows-874 ISO-8859-2 ISO-8859-15"
)
# The pages in widest use, whose bytes stray into UTF-8. The first few are also misread as others.
_COMMON = _named(
    "windows-1252 windows-1251 windows-1250 GBK Shift_JIS IBM866 IBM850 KOI8-R windows-1253 EUC-KR Big5"
    " macintosh IBM437 IBM852 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 windows-874"
    " ISO-8859-2 ISO-8859-15 ISO-8859-5 ISO-8859-7 ISO-8859-4 KOI8-U EUC-JP"
)
_COMMONEST = 11
_MISREADING_PAGES = OFTEN_READ_AS + _SELDOM_READ_AS[:5]

Loss = Literal["", "gaps", "collapsed", "case", "accents"]
Fault = Literal["", "damaged", "strays", "unknown"]


class Misreading(NamedTuple):
    """Text in one encoding was read as another, and then perhaps lost something."""

    written_in: Encoding
    read_as: Encoding
    loss: Loss = ""

    @property
    def is_by_character(self) -> bool:
        return self.written_in is UTF8 and self.read_as.has_table

    @property
    def is_beyond_mending(self) -> bool:
        """Whether undoing it only shows that the text is garbled, and does not give it back."""
        return self.loss in ("case", "accents") or (self.loss == "gaps" and not self.is_by_character)


class Reading(NamedTuple):
    """One row: decode as `encoding`, and then undo each misreading, the latest first.

    With the fault `damaged`, it reads words of UTF-8 that have junk or a cut letter. With `strays`, it reads
    words of UTF-8 that have bytes of `encoding` too. With `unknown`, it stands for all that we lack.
    """

    encoding: Encoding
    misreadings: tuple[Misreading, ...] = ()
    fault: Fault = ""
    delimiter: str = ""  # a character that parts the fields, and so is scored as a separator

    @property
    def written_in(self) -> Encoding:
        return self.misreadings[-1].written_in if self.misreadings else self.encoding

    @property
    def is_beyond_mending(self) -> bool:
        return any(misreading.is_beyond_mending for misreading in self.misreadings)

    @property
    def is_in_own_page(self) -> bool:
        """Whether it was misread, and yet there is no page to guess."""
        return any(
            each.written_in in (each.read_as, self.encoding)
            for each in self.misreadings
            if each.written_in is not UTF8
        )

    @property
    def as_it_is(self) -> "Reading":
        return self._replace(misreadings=())

    def text(self, data: bytes) -> str | None:
        """The text of a few words, or None if this reading cannot have them."""
        return text_for(len(data)).of(NUMBERS[self], data)


def _garbled_utf8() -> Iterator[Reading]:
    western, by_mac = Misreading(UTF8, WINDOWS_1252), Misreading(UTF8, MACINTOSH)
    for page in [WINDOWS_1252, *OFTEN_READ_AS, *_SELDOM_READ_AS]:
        once = Misreading(UTF8, page)
        yield Reading(UTF8, (once,))
        if page.name.startswith("windows") or page.kind == "multi":  # these have bytes with no character
            yield Reading(UTF8, (once._replace(loss="gaps"),))
    layers = [Misreading(UTF8, page) for page in [WINDOWS_1252, *OFTEN_READ_AS]]
    yield from (Reading(UTF8, (later, earlier)) for later in layers for earlier in layers)
    losses: list[Loss] = ["collapsed", "case", "accents"]
    yield from (Reading(UTF8, (western._replace(loss=loss),)) for loss in losses)
    yield Reading(UTF8, (western, western._replace(loss="gaps")))
    yield Reading(UTF8, (western,) * 3)
    yield Reading(UTF8, (western,) * 4)
    yield Reading(UTF8, (Misreading(UTF8, UTF16LE),))
    # Excel for Mac reads UTF-8 as windows-1252 and saves it as Mac Roman, which may be misread again.
    yield Reading(MACINTOSH, (western,))
    yield from (Reading(UTF8, (Misreading(MACINTOSH, again), western)) for again in (WINDOWS_1252, UTF8))
    yield Reading(WINDOWS_1252, (by_mac,))


def _misread_pages() -> Iterator[Reading]:
    yield Reading(UTF8, (Misreading(WINDOWS_1252, WINDOWS_1252),))  # as Latin-1, so its quotes are controls
    yield from (
        Reading(UTF8, (Misreading(page, WINDOWS_1252),))
        for page in PAGES
        if page not in (WINDOWS_1252, LATIN_1)
    )
    for read_as in _MISREADING_PAGES:
        pages = [page for page in _COMMON[:_COMMONEST] if page is not read_as]
        yield from (Reading(UTF8, (Misreading(page, read_as),)) for page in pages)
    yield Reading(MACINTOSH, (Misreading(MACINTOSH, WINDOWS_1252),))  # it came back from Windows


UNKNOWN, DAMAGED = Reading(LATIN_1, (), "unknown"), Reading(UTF8, (), "damaged")
READINGS = (
    *map(Reading, [UTF8, *PAGES, CESU8, ASCII, *ebcdic.PAGES]),  # the kernel knows UTF-8 by its place
    # By custom, in legal load files, advertising logs and the exports of data warehouses.
    *[Reading(encoding, delimiter=letter) for letter in "þÿçÇ§¦¬¢" for encoding in (WINDOWS_1252, UTF8)],
    UNKNOWN,
    DAMAGED,
    *[Reading(page, (), "strays") for page in _COMMON if page.has_table],
    *_garbled_utf8(),
    *_misread_pages(),
)
NUMBERS = {reading: number for number, reading in enumerate(READINGS)}


def traits(reading: Reading) -> int:
    """What the search needs to know of a row, as the kernel's bits."""
    is_plain = not reading.misreadings and not reading.fault
    is_guessed = reading.written_in.kind != "utf8" and reading.fault != "strays"
    is_guessed = is_guessed and not reading.is_in_own_page
    return (
        priors.GUESSED * is_guessed
        | priors.GARBLED * bool(reading.misreadings)
        | priors.NEEDS_UTF8 * (reading.encoding is UTF8 and not reading.fault)
        | priors.NOT_KNOWN * (reading.fault == "unknown")
        | priors.FAULTY * (reading.fault in ("damaged", "strays"))
        | priors.BYTEWISE * (is_plain and reading.encoding.has_table)
    )


def _inverse(page: Encoding, has_lost_case: bool) -> "array[int]":
    """For each character, the bytes that a program which read in this page made it from."""
    if page is UTF16LE:
        codes = array("H", range(0x10000))
        codes.byteswap()
        codes[:0x100] = array("H", [0]) * 0x100
        return codes
    if page is UTF8:  # by accident, so only in pairs
        pairs = (int.from_bytes(chr(point).encode()) for point in range(0x80, 0x800))
        return array("H", [0]) * 0x80 + array("H", pairs) + array("H", [0]) * (0x10000 - 0x800)
    codes = array("H", page.decoding.inverse())
    if page.has_table:
        # Programs keep a byte with no character as the control of that number, as Latin-1 does with all.
        codes[0x80:0xA0] = array("H", range(0x80, 0xA0))
    for byte, character in enumerate(page.table[:0xE0] if has_lost_case else ""):
        if byte > 0x7F and character.isupper():
            codes[ord(character.lower())] = byte
    return codes


@cache
def _arrays() -> tuple["array[int]", "array[int]", "array[int]"]:
    """The rows as the kernel reads them, then all their tries, then all their inverses."""
    rows, codes, inverses = array("i"), array("I"), array("H")

    @cache
    def decoding(encoding: Encoding) -> tuple[int, int]:
        if encoding.kind == "utf8":
            return decode.UTF_8 if encoding is UTF8 else decode.CESU_8, 0
        root = len(codes)
        codes.frombytes(bytes(ebcdic.view_codes(encoding) if encoding.kind == "ebcdic" else encoding.codes))
        return decode.TRIE, root

    @cache
    def inverse(page: Encoding, has_lost_case: bool) -> int:
        inverses.extend(_inverse(page, has_lost_case))
        return len(inverses) - 0x10000

    modes = {"": kernel.PLAIN, "unknown": kernel.UNKNOWN, "damaged": kernel.DAMAGED, "strays": kernel.STRAYS}
    flags = {"gaps": kernel.GAPS, "collapsed": kernel.COLLAPSED, "accents": kernel.UNACCENTED}
    for reading in READINGS:
        scheme, root = decoding(reading.encoding)
        row = [decode.UTF_8 if reading.fault == "strays" else scheme, root]
        row += modes[reading.fault], len(reading.misreadings)
        for each in reading.misreadings:
            row += decoding(each.written_in)
            row.append(flags.get(each.loss, 0) | kernel.BY_CHARACTER * each.is_by_character)
            row.append(inverse(each.read_as, each.loss == "case"))
        rows.fromlist(row + [0] * (kernel.DELIMITER - len(row)) + [ord(reading.delimiter or "\0")])
    return rows, codes, inverses


def text_for(longest: int) -> kernel.Text:
    """Working space in which to read words of up to so many bytes, in any row."""
    rows, codes, inverses = _arrays()
    return kernel.Text(rows, codes, trie.mapped("gb18030.ranges"), inverses, longest)
