"""The caller's options, checked and resolved once."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from bytetell.detector.catalogue import Encoding, lookup
from bytetell.errors import Error

Scan = Literal["sample", "full"]
ErrorMode = Literal["strict", "replace", "repair"]

# Norwegian is written `no` as often as `nb`, and the other two are read with their neighbour's model.
_SAME_LANGUAGE = {"no": "nb", "nn": "nb", "bs": "hr", "iw": "he"}
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_][a-z0-9]{2,8})*")


class DetectKeywords(TypedDict, total=False):
    """The keywords of `detect` and `detect_stream`. Lists may also be comma-separated strings."""

    fallback: str | None
    include: str | Iterable[str] | None
    exclude: str | Iterable[str] | None
    language: str | Iterable[str] | None
    charset: str | None
    explain: bool
    scan: Scan
    unpack: bool


class ConvertKeywords(DetectKeywords, total=False):
    """The keywords of `convert`."""

    encoding: str | None
    errors: ErrorMode
    min_confidence: float | None


@dataclass(frozen=True)
class Options:
    fallback: Encoding | None = None
    include: frozenset[Encoding] = frozenset()
    exclude: frozenset[Encoding] = frozenset()
    language: frozenset[str] = frozenset()
    charset: str | None = None  # a label as the transport gave it, so perhaps an unknown one
    explain: bool = False
    scan: Scan = "sample"
    unpack: bool = False
    encoding: Encoding | None = None
    errors: ErrorMode = "strict"
    min_confidence: float = 0.0

    def allows(self, encoding: Encoding) -> bool:
        return encoding not in self.exclude and (not self.include or encoding in self.include)


def _encoding(name: object) -> Encoding:
    if isinstance(name, str) and (encoding := lookup(name)):
        return encoding
    raise ValueError(f"{name!r} is not an encoding that bytetell knows")


def _items(value: object) -> list[str]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [item.strip() for joined in values for item in _text(joined).split(",") if item.strip()]


def _encodings(value: object) -> frozenset[Encoding]:
    """`utf-16` and `utf-32` stand for both byte orders."""
    names = _items(value)
    big_endian = [f"{name}be" for name in names if re.fullmatch("(?i)utf[-_]?(16|32)", name)]
    return frozenset(map(_encoding, names + big_endian))


def _language(tag: str) -> str:
    if match := _LANGUAGE_TAG.fullmatch(tag.lower()):
        return _SAME_LANGUAGE.get(match[1], match[1])
    raise ValueError(f"{tag!r} is not a two-letter ISO 639-1 code")


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    raise ValueError(f"{value!r} is not a string")


def _one_of(value: object, *choices: object) -> object:
    if value in choices:
        return value
    raise ValueError(f"{value!r} is not one of {', '.join(map(str, choices))}")


def _probability(value: object) -> float:
    if isinstance(value, int | float) and 0 <= value <= 1:
        return float(value)
    raise ValueError(f"{value!r} is not a number from 0 to 1")


_PARSERS: dict[str, Any] = {
    "fallback": _encoding,
    "include": _encodings,
    "exclude": _encodings,
    "language": lambda value: frozenset(map(_language, _items(value))),
    "charset": _text,
    "explain": lambda value: _one_of(value, True, False),
    "scan": lambda value: _one_of(value, "sample", "full"),
    "unpack": lambda value: _one_of(value, True, False),
    "encoding": _encoding,
    "errors": lambda value: _one_of(value, "strict", "replace", "repair"),
    "min_confidence": _probability,
}


def parse_options(keywords: Mapping[str, object], *, converting: bool = False) -> Options:
    """Checks the keywords, raising `invalid_option` with the name of a bad one. None means unset."""
    accepted = (ConvertKeywords if converting else DetectKeywords).__optional_keys__
    parsed = {}
    for name, value in keywords.items():
        if name not in accepted:
            raise Error("invalid_option", f"Unknown option {name!r}. Known: {', '.join(sorted(accepted))}.")
        try:
            if value is not None:
                parsed[name] = _PARSERS[name](value)
        except ValueError as problem:
            raise Error("invalid_option", f"Option {name!r}: {problem}.") from None
    return Options(**parsed)
