"""The caller's options. Each is declared once, as a field of `Options`.

The HTTP schemas and the command's flags are made from these declarations. The `TypedDict`s only give
the library's keywords their types.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, TypedDict, get_args

from bytetell.encodings.catalogue import Encoding, lookup
from bytetell.errors import Error
from bytetell.profiles import Outlook, Profile
from bytetell.verdict import DAMAGE, NoteCode

Scan = Literal["sample", "full"]
ErrorMode = Literal["strict", "replace", "repair"]
LineEndingMode = Literal["auto", "keep", "lf", "crlf"]

# Norwegian is written `no` as often as `nb`, and the other two are read with their neighbour's model.
_SAME_LANGUAGE = {"no": "nb", "nn": "nb", "bs": "hr", "iw": "he"}
_MORE_LIKELY_RIGHT = 0.5  # the least confidence of a conversion, unless the caller takes the risk
_SURE = 0.95  # the least confidence of a value, as of a file in an unattended drop
_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_][a-z0-9]{2,8})*")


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


def _count(value: object) -> int:
    if isinstance(value, int) and not isinstance(value, bool) and value > 0:
        return value
    raise ValueError(f"{value!r} is not a whole number above 0")


def _note_codes(value: object) -> frozenset[str]:
    codes = {item.lower() for item in _items(value)}
    for unknown in sorted(codes - {"damage", *get_args(NoteCode)}):
        raise ValueError(f"{unknown!r} is neither a note's code nor 'damage'")
    return frozenset(codes - {"damage"} | (DAMAGE if "damage" in codes else set()))


class Option(NamedTuple):
    """What the service and the command need to know to offer an option."""

    kind: Literal["string", "list", "flag", "choice", "probability", "count"]
    help: str
    parse: Callable[[object], object]
    default: object = None
    choices: tuple[str, ...] = ()
    convert_only: bool = False


def _declare(option: Option) -> Any:
    return field(default=option.default, metadata={"option": option})


def _string(parse: Callable[[object], object], help: str, *, convert_only: bool = False) -> Any:
    return _declare(Option("string", help, parse, convert_only=convert_only))


def _list(parse: Callable[[object], object], help: str, *, convert_only: bool = False) -> Any:
    return _declare(Option("list", help, parse, frozenset(), convert_only=convert_only))


def _flag(help: str, *, convert_only: bool = False) -> Any:
    return _declare(Option("flag", help, lambda value: _one_of(value, True, False), False, (), convert_only))


def _choice(literal: object, help: str, *, convert_only: bool = False) -> Any:
    """The first of the choices is the default."""
    choices = get_args(literal)
    return _declare(
        Option("choice", help, lambda value: _one_of(value, *choices), choices[0], choices, convert_only)
    )


@dataclass(frozen=True)
class Options:
    """The options, checked and resolved."""

    fallback: Encoding | None = _string(
        _encoding,
        "Your local code page: it wins where the bytes cannot decide, and is favoured.",
    )
    include: frozenset[Encoding] = _list(_encodings, "Consider only these encodings.")
    exclude: frozenset[Encoding] = _list(_encodings, "Never answer with these encodings.")
    language: frozenset[str] = _list(
        lambda value: frozenset(map(_language, _items(value))),
        "ISO 639-1 codes that the text is probably in. A prior, never a filter.",
    )
    charset: str | None = _string(_text, "The encoding that the sender or the transport declared.")
    profile: Profile | None = _string(
        Profile.parse, "What is known of the sender: `new`, or the `profile` of an earlier answer."
    )
    explain: bool = _flag("Add the reasons, and the text in each leading candidate.")
    scan: Scan = _choice(Scan, "Examine the first 64 KB, or every byte. A conversion always scans in full.")
    unpack: bool = _flag("Look inside gzip, bzip2, xz and Zstandard.")
    member: str | None = _string(_text, "The input is a zip or tar archive, and this member is the file.")
    encoding: Encoding | None = _string(_encoding, "Skip detection and decode as this.", convert_only=True)
    errors: ErrorMode = _choice(
        ErrorMode,
        "What to do with bytes that are not in the input's encoding: refuse the input, write U+FFFD, "
        "or read each part in its own encoding.",
        convert_only=True,
    )
    min_confidence: float = _declare(
        Option(
            "probability",
            "Refuse less certain output. The default is 0.5, or 0 with `encoding` or `errors=replace`.",
            _probability,
            0.0,
            convert_only=True,
        )
    )
    line_endings: LineEndingMode = _choice(
        LineEndingMode,
        "`auto` turns EBCDIC's NL into LF and keeps the rest. Or keep, or rewrite, them all.",
        convert_only=True,
    )
    record_length: int | None = _declare(
        Option(
            "count",
            "The input is records of this many bytes with no line endings. Each becomes a line.",
            _count,
            convert_only=True,
        )
    )
    ungarble: bool = _flag("Mend text that an earlier program misread, such as KÃ¶ln.", convert_only=True)
    fail_on: frozenset[str] = _list(
        _note_codes,
        "Refuse output that has any of these notes. `damage` stands for all that mean wrong or lost text.",
        convert_only=True,
    )
    outlook: Outlook | None = None  # no option: it stands in for `profile` where a file has siblings
    # No option: it is derived from a sender's profile. Each weight is added to its encoding's prior weight.
    # The heaviest comes first, and is preferred among equivalents.
    usual: tuple[tuple[Encoding, float], ...] = ()

    def allows(self, encoding: Encoding) -> bool:
        return encoding not in self.exclude and (not self.include or encoding in self.include)


CONVERT_OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Options) if each.metadata
}
DETECT_OPTIONS = {name: option for name, option in CONVERT_OPTIONS.items() if not option.convert_only}
VALUE_OPTIONS = {name: CONVERT_OPTIONS[name] for name in ("fallback", "include", "exclude", "language")} | {
    "min_confidence": CONVERT_OPTIONS["min_confidence"]._replace(
        help=f"A less certain value is `unsure`. The default is {_SURE}."
    )
}


class _HintKeywords(TypedDict, total=False):
    fallback: str | None
    include: str | Iterable[str] | None
    exclude: str | Iterable[str] | None
    language: str | Iterable[str] | None


class DetectKeywords(_HintKeywords, total=False):
    """The keywords of `detect` and `detect_stream`. Lists may also be comma-separated strings."""

    charset: str | None
    profile: str | None
    explain: bool
    scan: Scan
    unpack: bool
    member: str | None


class ConvertKeywords(DetectKeywords, total=False):
    """The keywords of `convert`."""

    encoding: str | None
    errors: ErrorMode
    min_confidence: float | None
    line_endings: LineEndingMode
    record_length: int | None
    ungarble: bool
    fail_on: str | Iterable[str] | None


class ValueKeywords(_HintKeywords, total=False):
    """The keywords of `mend_values`."""

    min_confidence: float | None


def parse_value_options(keywords: Mapping[str, object]) -> Options:
    """As `parse_options`, for `mend_values`."""
    parsed = _parsed(keywords, VALUE_OPTIONS)
    parsed.setdefault("min_confidence", _SURE)
    return Options(**parsed)


def parse_options(keywords: Mapping[str, object], *, converting: bool = False) -> Options:
    """Checks the keywords, raising `invalid_option` with the name of a bad one. None means unset."""
    parsed = _parsed(keywords, CONVERT_OPTIONS if converting else DETECT_OPTIONS)
    if converting and "encoding" not in parsed and parsed.get("errors") != "replace":
        parsed.setdefault("min_confidence", _MORE_LIKELY_RIGHT)
    return Options(**parsed)


def _parsed(keywords: Mapping[str, object], accepted: Mapping[str, Option]) -> dict[str, Any]:
    parsed: dict[str, Any] = {}
    for name, value in keywords.items():
        if name not in accepted:
            raise Error("invalid_option", f"Unknown option {name!r}. Known: {', '.join(sorted(accepted))}.")
        try:
            if value is not None:
                parsed[name] = accepted[name].parse(value)
        except ValueError as problem:
            raise Error("invalid_option", f"Option {name!r}: {problem}.") from None
    return parsed
