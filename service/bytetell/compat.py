"""chardet's interface: `import bytetell.compat as chardet`.

All of the input is scanned, and `encoding` is a Python codec that reads it as bytetell does. It is None
only for binary input.
"""

import codecs
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import NoReturn, TypedDict, Unpack

from bytetell.detector import examine
from bytetell.encodings.catalogue import ASCII, BY_NAME, Encoding
from bytetell.errors import Error
from bytetell.options import parse_options
from bytetell.streams import Data, chunks_of, split, write_all
from bytetell.verdict import Verdict

__all__ = ["MINIMUM_THRESHOLD", "UniversalDetector", "detect", "detect_all"]

MINIMUM_THRESHOLD = 0.2  # `detect_all` leaves out what is no likelier
_NO_EVIDENCE = 0.1  # chardet's confidence for empty input, and where nothing fits
_IN_MEMORY = 1024 * 1024  # bytes; a detector keeps more in a temporary file

# Other names of the same codec, by the name that `codecs.lookup` gives.
_CHARDET_SPELLINGS = {
    codecs.lookup(name).name: name
    for name in (
        *("UTF-8-SIG", "UTF-16", "UTF-32", "KOI8-R", "TIS-620", "KZ1048", "IBM855", "IBM866", "CP874"),
        *("MacRoman", "MacCyrillic", "MacGreek", "MacIceland", "MacLatin2", "MacTurkish"),
        *("CP932", "CP949", "GB18030", "EUC-JP", "Johab", "HZ-GB-2312", "ISO-2022-JP", "ISO-2022-KR"),
        *(f"Windows-{number}" for number in range(1250, 1258)),
        *(f"ISO-8859-{number}" for number in (1, 2, 5, 6, 7, 8, 9, 13)),
    )
}
# chardet's usual name for these is another codec, which reads some of their characters wrongly or not at all.
_CHARDET_RELATIVES = {
    "cp932": "SHIFT_JIS",
    "cp949": "EUC-KR",
    "cp950": "Big5",
    "big5hkscs": "Big5",
    "gbk": "GB18030",
}

_Read = Callable[[], Iterator[bytes]]


class _Answer(TypedDict):
    encoding: str | None
    confidence: float
    language: str | None
    mime_type: str | None


class _Keywords(TypedDict, total=False):
    prefer_superset: bool
    compat_names: bool
    include_encodings: Iterable[str] | None
    exclude_encodings: Iterable[str] | None
    no_match_encoding: str
    empty_input_encoding: str


def detect(
    byte_str: Data,
    should_rename_legacy: bool = False,
    encoding_era: object = None,
    chunk_size: object = None,
    max_bytes: object = None,
    **keywords: Unpack[_Keywords],
) -> _Answer:
    """The likeliest encoding. `encoding_era`, `chunk_size` and `max_bytes` have no effect."""
    return next(_Settings(should_rename_legacy, **keywords).answers(partial(split, byte_str)))


def detect_all(
    byte_str: Data,
    ignore_threshold: bool = False,
    should_rename_legacy: bool = False,
    encoding_era: object = None,
    chunk_size: object = None,
    max_bytes: object = None,
    **keywords: Unpack[_Keywords],
) -> list[_Answer]:
    """The readings that give different texts, the likeliest first. There is always one."""
    best, *others = _Settings(should_rename_legacy, **keywords).answers(partial(split, byte_str))
    return [best, *(other for other in others if ignore_threshold or other["confidence"] > MINIMUM_THRESHOLD)]


class UniversalDetector:
    """Takes the input in pieces. Any later byte may change the answer, so it is `done` only once closed."""

    MINIMUM_THRESHOLD = MINIMUM_THRESHOLD

    def __init__(
        self,
        lang_filter: object = None,
        should_rename_legacy: bool = False,
        encoding_era: object = None,
        max_bytes: object = None,
        **keywords: Unpack[_Keywords],
    ) -> None:
        self._fed: SpooledTemporaryFile[bytes] | None = None
        self._settings = _Settings(should_rename_legacy, **keywords)
        self.reset()

    def reset(self) -> None:
        self._forget()
        self.done = False
        self.result = _Answer(encoding=None, confidence=0.0, language=None, mime_type=None)

    def feed(self, byte_str: Data) -> None:
        if self.done:
            raise ValueError("feed() called after close() without reset()")
        self._fed = self._fed or SpooledTemporaryFile(_IN_MEMORY, prefix="bytetell-")  # noqa: SIM115
        write_all(self._fed, split(byte_str))

    def close(self) -> _Answer:
        if not self.done:
            self.result, self.done = next(self._settings.answers(self._read)), True
            self._forget()
        return self.result

    def _read(self) -> Iterator[bytes]:
        if self._fed:
            self._fed.seek(0)
            yield from chunks_of(self._fed)

    def _forget(self) -> None:
        if self._fed:
            self._fed.close()
        self._fed = None

    __del__ = _forget


class _Settings:
    """chardet's keywords, with its defaults."""

    def __init__(
        self,
        should_rename_legacy: bool,
        *,
        prefer_superset: bool = False,
        compat_names: bool = True,
        include_encodings: Iterable[str] | None = None,
        exclude_encodings: Iterable[str] | None = None,
        no_match_encoding: str = "cp1252",
        empty_input_encoding: str = "utf-8",
    ) -> None:
        self._prefer_superset = prefer_superset or should_rename_legacy
        self._compat_names = compat_names
        self._no_match = no_match_encoding
        self._empty = empty_input_encoding
        try:
            self._options = parse_options(
                {"include": include_encodings, "exclude": exclude_encodings, "scan": "full"}
            )
        except Error as problem:
            raise ValueError(problem.detail) from None

    def answers(self, read: _Read) -> Iterator[_Answer]:
        def answer(codec: str, confidence: float, language: str | None = None) -> _Answer:
            name = codecs.lookup(codec).name
            name = _CHARDET_SPELLINGS.get(name, codec) if self._compat_names else name
            return _Answer(encoding=name, confidence=confidence, language=language, mime_type="text/plain")

        try:
            verdict = examine(read(), self._options)
        except Error:  # no allowed encoding can read it
            yield answer(self._no_match, _NO_EVIDENCE)
            return
        if verdict.kind == "empty":
            yield answer(self._empty, _NO_EVIDENCE)
        elif verdict.encoding is None:
            media_type = verdict.media_type or "application/octet-stream"
            yield _Answer(encoding=None, confidence=verdict.confidence, language=None, mime_type=media_type)
        else:
            yield answer(
                self._codec(verdict, BY_NAME[verdict.encoding], read), verdict.confidence, verdict.language
            )
            for other in verdict.alternatives:
                encoding = BY_NAME[other.encoding]
                yield answer(
                    encoding.names.python or _own_codec(encoding), min(other.confidence, verdict.confidence)
                )

    def _codec(self, verdict: Verdict, encoding: Encoding, read: _Read) -> str:
        """The name that chardet would use if it gives the right text, else one that does."""
        same_text = [encoding, *(BY_NAME[name] for name in verdict.equivalents)]
        if ASCII in same_text and not verdict.bom and self._options.allows(ASCII):
            return "cp1252" if self._prefer_superset else "ascii"
        usual = verdict.names and verdict.names.python
        if not usual or any(note.code == "vendor_characters" for note in verdict.notes):
            known = (each.names.python for each in same_text if each.names.python)
            return next((codec for codec in known if _agrees(codec, encoding, read)), "") or _own_codec(
                encoding
            )
        if self._prefer_superset:
            windows = (each.names.python for each in same_text if each.name.startswith("windows-"))
            return (encoding.has_table and next(windows, None)) or usual
        relative = self._compat_names and _CHARDET_RELATIVES.get(usual)
        return relative if relative and _agrees(relative, encoding, read) else usual


def _agrees(codec: str, encoding: Encoding, read: _Read) -> bool:
    """Whether Python's codec reads the input, and as the same text as bytetell's decoder."""
    try:
        return _digest(codecs.getincrementaldecoder(codec)(), read) == _digest(
            encoding.decoder("strict"), read
        )
    except UnicodeError:
        return False


def _digest(decoder: codecs.IncrementalDecoder, read: _Read) -> bytes:
    """Stands for the text, which may be too long to keep."""
    digest = sha256()
    for chunk in read():
        digest.update(decoder.decode(chunk).encode())
    digest.update(decoder.decode(b"", True).encode())
    return digest.digest()


@cache
def _own_codec(encoding: Encoding) -> str:
    """Registers bytetell's decoder as a codec, for text that none of Python's reads rightly."""
    name = f"bytetell_{encoding.name.lower().replace('-', '_')}"

    def decode(data: Data, errors: str = "strict") -> tuple[str, int]:
        return encoding.decoder(errors).decode(bytes(data), True), len(data)

    def encode(text: str, errors: str = "strict") -> NoReturn:
        raise UnicodeError(f"{name} only decodes")

    def decoder(errors: str = "strict") -> codecs.IncrementalDecoder:
        return encoding.decoder(errors)

    codec = codecs.CodecInfo(encode, decode, None, None, codecs.IncrementalEncoder, decoder, name)  # type: ignore[arg-type]
    codecs.register(lambda wanted: codec if wanted == name else None)
    return name
