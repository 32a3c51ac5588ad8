"""A bounded stand-in for an input, so that it can be judged again after it has streamed by."""

from collections.abc import Iterable, Iterator

from bytetell.detector.facts import SAMPLE_SIZE
from bytetell.encodings.catalogue import BY_NAME
from bytetell.kernel.words import Words
from bytetell.options import Scan

# No double-byte encoding has a trail byte below 30, so a cut after such a byte splits no character.
_IN_A_WORD = bytes(range(0x30, 0x100))
_LONGEST_WORD = 256  # bytes
_LATER_WORDS = 256  # kept from beyond the sample: several times what a sure guess needs
# A clue has room for a declaration, and for enough words to be sure of any text that is not all alike.
_CLUE_OPENING = 256
_CLUE_WORDS = 32
_WORDS_LOOKED_AT = 4 * _CLUE_WORDS
_RAW_CLUE = 4096


class Witness:
    """An input's first 64 KB and, for a full scan, the first distinct words beyond ASCII that follow."""

    def __init__(self, scan: Scan) -> None:
        self.head = b""
        self._most_later = _LATER_WORDS if scan == "full" else 0
        self._cut: bytes | None = None  # the start of a word that the next chunk goes on with
        self._later: dict[bytes, None] = {}

    def watch(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Passes the chunks on."""
        for chunk in chunks:
            room = SAMPLE_SIZE - len(self.head)
            self.head += chunk[:room]
            if len(chunk) > room and self._cut is None:
                self._cut = _split(self.head)[1]
            if len(chunk) > room and len(self._later) < self._most_later:
                self._add_later(chunk[room:])
            yield chunk

    def _add_later(self, data: bytes) -> None:
        block, self._cut = _split((self._cut or b"") + data)
        if not block.isascii():
            words = Words(block)
            for span in range(min(words.count, _LATER_WORDS - len(self._later))):
                self._later[words.excerpt(span)] = None

    def is_telling(self) -> bool:
        """Whether what was seen says anything of an encoding. Plain ASCII does not."""
        return bool(self._later) or not self.head.isascii() or _has_shifts_or_units(self.head)

    def data(self) -> bytes:
        """The stand-in. It is the input itself, if that has at most 64 KB."""
        if self._cut is None or not has_words(self.head):
            return self.head
        return b"\n".join([_split(self.head)[0], *self._later])

    def clue(self) -> bytes:
        """A much smaller stand-in: the opening, and distinct words from all over the rest."""
        data = self.data()
        if len(data) <= 2 * _CLUE_OPENING or not has_words(data):
            return data[:_RAW_CLUE]
        opening = _split(data[:_CLUE_OPENING])[0]
        ending = b"\r" if b"\r" in data and b"\n" not in data else b"\n"  # CR alone speaks for a Mac
        return ending.join([opening, *words_of(data[len(opening) :]), b""])

    def reads_alike(self, one: str, other: str) -> bool:
        """Whether these two encodings give the same text."""
        data = self.data()
        return one == other or BY_NAME[one].decode(data) == BY_NAME[other].decode(data)


def has_words(data: bytes) -> bool:
    """Whether it is laid out in ASCII, so that its words can be taken out. EBCDIC has no ASCII space."""
    return not _has_shifts_or_units(data) and (b" " in data or b"\n" in data or data.count(b"@") < 2)


def words_of(data: bytes) -> list[bytes]:
    """A few of the distinct words beyond ASCII, evenly spread and in order."""
    words = Words(data)
    spans = range(0, words.count, words.count // _WORDS_LOOKED_AT + 1)
    distinct = list(dict.fromkeys([words.excerpt(span) for span in spans]))
    return distinct[:: len(distinct) // _CLUE_WORDS + 1]


def _has_shifts_or_units(data: bytes) -> bool:
    return b"\0" in data or (b"\x1b" in data and b"\x1b$" in data) or data[:2] in (b"\xff\xfe", b"\xfe\xff")


def _split(data: bytes) -> tuple[bytes, bytes]:
    """Parts the data before its last word, which may be cut."""
    end = data[-_LONGEST_WORD:]
    at = len(data) - len(end) + len(end.rstrip(_IN_A_WORD))
    return data[:at], data[at:]
