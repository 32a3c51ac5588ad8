"""Incremental decoders over our own tables."""

import codecs
import re

from bytetell.kernel.decode import Decoding

UNASSIGNED = "\ufffe"  # how a charmap table marks a byte with no character
SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_CODE = 6  # a surrogate pair in CESU-8
_WINDOW = 256  # bytes read at a time among errors, so that each error costs a bounded time


class Decoder(codecs.IncrementalDecoder):
    """Holds back an unfinished character, and keeps count of the bytes that are no character.

    `first_error` is an offset from the first byte given. It is set before "strict" raises.
    """

    def __init__(self, name: str, errors: str) -> None:
        super().__init__(errors)
        self.name = name
        self.reset()

    def reset(self) -> None:
        self.bad_bytes = 0
        self.first_error: int | None = None
        self._held = b""
        self._offset = 0  # of the first byte that is not used yet
        self._mode = 0  # what the escapes so far have chosen

    def getstate(self) -> tuple[bytes, int]:
        return self._held, self._mode

    def setstate(self, state: tuple[bytes, int]) -> None:
        self._held, self._mode = state

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        data = self._held + input
        text, used = self._read(data, final)
        self._held = data[used:]
        self._offset += used
        return text

    def _read(self, data: bytes, final: bool) -> tuple[str, int]:
        """The text, and how many bytes it used."""
        raise NotImplementedError

    def _count(self, at: int, bad_bytes: int) -> None:
        self.bad_bytes += bad_bytes
        if self.first_error is None:
            self.first_error = self._offset + at

    def _replacement(self, data: bytes, at: int, bad: bytes) -> str:
        """What `errors` makes of the bytes `bad`, whose place in `data` is `at`."""
        self._count(at, len(bad))
        if self.errors == "replace":
            return "\ufffd"
        if self.errors == "strict":
            raise UnicodeDecodeError(self.name, data, at, at + len(bad), "not a character")
        problem = UnicodeDecodeError(self.name, bad, 0, len(bad), "not a character")
        return str(codecs.lookup_error(self.errors)(problem)[0])


class TableDecoder(codecs.IncrementalDecoder):
    def __init__(self, table: str, errors: str) -> None:
        super().__init__(errors)
        self.table = table

    def decode(self, input: bytes, final: bool = False) -> str:  # type: ignore[override]
        return codecs.charmap_decode(input, self.errors, self.table)[0]


class KernelDecoder(Decoder):
    """For the multi-byte encodings and CESU-8."""

    def __init__(self, name: str, decoding: Decoding, errors: str) -> None:
        super().__init__(name, errors)
        self._transcode = decoding.transcode

    def _read(self, data: bytes, final: bool) -> tuple[str, int]:
        whole = self._transcode(data, final)
        if whole.bad_places:
            if self.errors != "replace":
                return self._read_among_errors(data, whole.used), whole.used
            self._count(whole.first_bad, whole.bad_bytes)
        return whole.utf8.decode(), whole.used

    def _read_among_errors(self, data: bytes, end: int) -> str:
        texts, at = [], 0
        while at < end:
            window = self._transcode(data[at : min(at + _WINDOW, end)], at + _WINDOW >= end)
            good = window.first_bad if window.bad_places else window.used
            texts.append(self._transcode(data[at : at + good]).utf8.decode())
            at += good
            if window.bad_places:
                bad = self._bad_place(data[at : at + _LONGEST_CODE])
                texts.append(self._replacement(data, at, bad))
                at += len(bad)
        return "".join(texts)

    def _bad_place(self, data: bytes) -> bytes:
        """The bytes that the first U+FFFD stands for: without them, the rest reads as before."""
        whole = self._transcode(data)
        for length in range(1, len(data)):
            rest = self._transcode(data[length:])
            if (
                rest.utf8 == whole.utf8[len("\ufffd".encode()) :]
                and rest.bad_bytes + length == whole.bad_bytes
            ):
                return data[:length]
        return data
