"""chardet's interface: `import bytetell.compat as chardet`.

All of the input is scanned, and `encoding` is a Python codec that reads it as bytetell does. It is None
only for binary input, or where the caller's filters leave no codec.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import TypedDict, Unpack

from bytetell.compat.codec_names import Filter, Read, best_codec, rival_codec, spelt
from bytetell.detector import examine
from bytetell.encodings.catalogue import BY_NAME
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.streams import Data, chunks_of, split, write_all

__all__ = ["MINIMUM_THRESHOLD", "UniversalDetector", "__version__", "detect", "detect_all"]

# The release of chardet whose interface this is. Callers such as requests check it against chardet's numbers.
__version__ = "7.7.0"

MINIMUM_THRESHOLD = 0.2  # `detect_all` leaves out what is no likelier
_NO_EVIDENCE = 0.1  # chardet's confidence for empty input, and where nothing fits
_BINARY = "application/octet-stream"
_IN_MEMORY = 1024 * 1024  # bytes; a detector keeps more in a temporary file

_MIME_TYPES = {"html": "text/html", "xml": "text/xml", "coding": "text/x-python"}  # by what declares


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
        self._filter = Filter(include_encodings, exclude_encodings)
        self._options = Options(exclude=self._filter.rules_out(), scan="full")

    def answers(self, read: Read) -> Iterator[_Answer]:
        """Yields the readings of the input, the likeliest first. There is always one."""
        try:
            verdict = examine(read(), self._options)
        except Error:  # no allowed encoding can read it
            yield self._default(self._no_match)
            return
        if verdict.kind == "empty":
            yield self._default(self._empty)
        elif verdict.kind == "binary":
            yield self._answer(None, verdict.confidence, verdict.media_type or _BINARY)
        elif codec := best_codec(
            verdict, read, self._filter, superset=self._prefer_superset, as_chardet=self._compat_names
        ):
            mime_type = _MIME_TYPES.get(verdict.declared.source if verdict.declared else "", "text/plain")
            yield self._answer(codec, verdict.confidence, mime_type, verdict.language)
            for other in verdict.alternatives:
                if codec := rival_codec(BY_NAME[other.encoding], self._filter):
                    yield self._answer(codec, min(other.confidence, verdict.confidence), mime_type)
        else:
            yield self._default(self._no_match)

    def _default(self, codec: str) -> _Answer:
        """The answer where there is no evidence. As in chardet, the filters bind it too."""
        if self._filter.allows(codec):
            return self._answer(codec, _NO_EVIDENCE, "text/plain")
        return self._answer(None, 0.0, _BINARY)

    def _answer(
        self, codec: str | None, confidence: float, mime_type: str, language: str | None = None
    ) -> _Answer:
        name = codec and spelt(codec, as_chardet=self._compat_names)
        return _Answer(encoding=name, confidence=confidence, language=language, mime_type=mime_type)
