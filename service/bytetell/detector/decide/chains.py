"""Readings by name: an encoding, and the misreadings to undo after decoding it."""

from array import array
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.encodings.catalogue import BY_NAME, UTF8, WINDOWS_1252, Encoding
from bytetell.kernel import reading as kernel

MACINTOSH = BY_NAME["macintosh"]
UTF16LE = BY_NAME["UTF-16LE"]
# The common characters whose UTF-8 ends in A0, which misreading programs often turn into a space. For any
# other, a space in that place is likelier to follow or stand for a byte that was lost.
FLATTENED = "\xa0àŠΠРנภ"
_FLATTENED = array("H", map(ord, FLATTENED))


class Misreading(NamedTuple):
    """Text in one encoding was read as another. If it lost bytes or case too, it is told but not undone."""

    written_in: Encoding
    read_as: Encoding
    is_lossy: bool = False


class Chain(NamedTuple):
    """`misreadings` has the latest first. `strays` is a page for the bytes that are not UTF-8."""

    encoding: Encoding
    misreadings: tuple[Misreading, ...]
    strays: Encoding | None
    reading: kernel.Reading

    @property
    def part(self) -> Encoding:
        """The encoding that its words count for in a mixed file."""
        return self.strays or self.encoding

    @property
    def written_in(self) -> Encoding:
        return self.misreadings[-1].written_in if self.misreadings else self.part

    @property
    def is_lossy(self) -> bool:
        return any(misreading.is_lossy for misreading in self.misreadings)

    def as_it_is(self) -> "Chain":
        return chain_of(self.encoding, (), self.strays)

    def undoing(self, *misreadings: Misreading) -> "Chain":
        return chain_of(self.encoding, self.misreadings + misreadings, self.strays)


@cache
def inverse(page: Encoding, is_lossy: bool = False) -> "array[int]":
    """The bytes that a misreading program made each character from."""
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
        for control in range(0x80, 0xA0):
            codes[control] = control
        if is_lossy:  # the garbled text was put into small letters
            for byte, character in enumerate(page.table):
                if byte > 0x7F and character.isupper() and (byte <= 0xDF):
                    codes[ord(character.lower())] = byte
    return codes


LEFT_CONTROLS = Misreading(WINDOWS_1252, WINDOWS_1252)  # read as Latin-1, so its quotes became controls


def _in_kernel(misreading: Misreading) -> kernel.Misreading:
    written_in, read_as, is_lossy = misreading
    is_by_character = written_in is UTF8 and read_as.has_table
    return kernel.Misreading(
        inverse(read_as, is_lossy and read_as.has_table),
        written_in.decoding,
        is_by_character,
        is_lossy,
        _FLATTENED,
    )


_numbers = count()


@lru_cache(maxsize=4096)
def _chain(encoding: Encoding, misreadings: tuple[Misreading, ...], strays: Encoding | None) -> Chain:
    if encoding.kind == "ebcdic":
        decoding = ebcdic.view_decoding(encoding)
    else:  # UTF-16, UTF-32 and escapes are turned into UTF-8 before their words are read
        decoding = UTF8.decoding if encoding.kind in ("wide", "escape") else encoding.decoding
    undone = tuple(map(_in_kernel, misreadings))
    reading = kernel.Reading(next(_numbers), decoding, undone, strays.decoding if strays else None)
    return Chain(encoding, misreadings, strays, reading)


def chain_of(
    encoding: Encoding, misreadings: tuple[Misreading, ...] = (), strays: Encoding | None = None
) -> Chain:
    return _chain(encoding, misreadings, strays)


def through_a_mac(chain: Chain, read_as: Encoding | None = None) -> Chain:
    """Excel for Mac read UTF-8 as windows-1252 and saved it as Mac Roman, which may be misread again.

    No single layer of that is text, so they are proposed together.
    """
    as_western = Misreading(UTF8, WINDOWS_1252)
    return chain.undoing(Misreading(MACINTOSH, read_as), as_western) if read_as else chain.undoing(as_western)
