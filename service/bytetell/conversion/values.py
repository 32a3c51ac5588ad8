"""Mends short texts with one origin, such as a column. They share evidence, and each is judged alone."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from bytetell.conversion import prepare_conversion
from bytetell.conversion.column import edited, judge_column
from bytetell.conversion.mend import Mending
from bytetell.detector.decide.decision import rounded
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.model import knowledge
from bytetell.encodings.catalogue import CATALOGUE, UTF8
from bytetell.encodings.notation import Unescaped
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.results import Value
from bytetell.streams import Pause, pausing, split

_LONGEST = 32 * 1024  # characters or bytes. A longer value is judged alone, in bounded memory.
_BYTES = bytes, bytearray, memoryview
# A mark of UTF-16 or UTF-32, the high bytes that their letters share, or an escape of ISO 2022.
_NOT_BYTEWISE = re.compile(
    rb"\A(?:\xff\xfe|\xfe\xff)|[\0-\x06\x0e\x1b](?:[^\0][\0-\x06\x0e][^\0]|\0\0[^\0]\0|(?<=\x1b)\$)|\A[^\0][\0-\x06][^\0][\0-\x06]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARK, _REPLACEMENT = "\ufeff", "\ufffd"


def mend_values(values: Iterable[object], options: Options, pause: Pause | None = None) -> list[Value]:
    """One result for each value, in order. `pause` is called between steps."""
    items = _items(values)
    strings = [
        each
        for each in items
        if isinstance(each, str) and (not each.isascii() or "&" in each or "\\u" in each)
    ]
    known: dict[object, Value] = dict(_mend_strings(list(dict.fromkeys(strings)), options, pause))
    if any(issubclass(kind, _BYTES) for kind in set(map(type, items))):
        items = [bytes(each) if isinstance(each, _BYTES) else each for each in items]
        datas = dict.fromkeys(each for each in items if isinstance(each, bytes))
        known.update(_decode_bytes(list(datas), options, pause))
    find, new = known.get, tuple.__new__  # in half the time of `Value(...)`
    return [
        (isinstance(each, (str, bytes)) and find(each)) or new(Value, ("clean", each, each, 1.0, 0))
        for each in items
    ]


def _items(values: Any) -> list[object]:
    """The columns of Arrow, Polars, pandas and NumPy each have a quick way to give Python's own objects."""
    if isinstance(values, (str, *_BYTES, Mapping)) or hasattr(values, "columns"):
        raise TypeError(f"mend_values takes the values of one column, not a {type(values).__name__}")
    for name in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, name):
            return list(getattr(values, name)())
    return list(values)


def _value(
    source: str | bytes, guess: str, confidence: float, is_mended: bool, options: Options, lost: int = 0
) -> Value:
    """`lost` letters are escaped in `guess`. The others show as U+FFFD."""
    confidence, lost = rounded(confidence), lost + guess.count(_REPLACEMENT)
    if not (isinstance(source, str) and source.startswith(_MARK)):
        guess = guess.lstrip(_MARK)
    if lost or confidence < options.min_confidence:
        return Value("unsure", source if isinstance(source, str) else None, guess, confidence, lost)
    return Value("mended" if is_mended else "clean", guess, guess, confidence, 0)


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # a lone surrogate is what is left of a letter
        return _SURROGATE.sub(_REPLACEMENT, text).encode()


def _mend_strings(
    strings: list[str], options: Options, pause: Pause | None
) -> Iterator[tuple[object, Value]]:
    """Leaves out those that are surely clean. Of two results for one string, the later stands."""
    for text in [each for each in strings if len(each) > _LONGEST]:
        yield text, _mend_alone(text, options, pause)
    short = [each for each in strings if len(each) <= _LONGEST]
    may_have_escapes = [each for each in short if "&" in each or "\\u" in each]
    escaped = {each: Unescaped(_utf8(each)) for each in pausing(may_have_escapes, pause)}
    if escaped:
        short = [each for each in short if each not in escaped or not escaped[each].text.isascii()]
    datas = [escaped[each].text if each in escaped else _utf8(each) for each in short]

    def result(text: str, guess: str, confidence: float, is_mended: bool) -> tuple[str, Value]:
        lost = Unescaped(guess.encode()).replacements()[0] if text in escaped else 0
        return text, _value(text, guess, confidence, is_mended, options, lost)

    replacement = _REPLACEMENT.encode()
    for text, data in zip(short, datas, strict=True) if replacement in b"".join(datas) else ():
        if replacement in data:
            yield result(text, _utf8(text).decode(), 1.0, False)
    for number, edits, confidence, is_mended in judge_column(
        datas, priors_for(knowledge(), options, Hints(), UTF8), pause
    ):
        text = short[number]
        guess = escaped[text].edited(edits).decode() if text in escaped else edited(datas[number], edits)
        yield result(text, guess, confidence, is_mended)


def _mend_alone(text: str, options: Options, pause: Pause | None) -> Value:
    """As a text of its own."""
    mending = Mending(lambda _: pausing(split(_utf8(text)), pause), options, with_json=True)
    guess = b"".join(mending.texts()).decode()
    escaped = mending.replacements - guess.count(_REPLACEMENT)
    return _value(text, guess, mending.confidence, mending.is_needed, options, escaped)


def _decode_bytes(
    datas: list[bytes], options: Options, pause: Pause | None
) -> Iterator[tuple[object, Value]]:
    may_be_bytewise = any(
        options.allows(each) for each in CATALOGUE if each.kind in ("utf8", "single", "multi")
    )
    shared = []
    for data in datas:
        if len(data) > _LONGEST or not may_be_bytewise or _NOT_BYTEWISE.search(data):
            yield data, _decode_alone(data, options, pause)
        elif data.isascii():
            yield data, _value(data, data.decode(), 1.0, False, options)
        else:
            shared.append(data)
    found = {
        each.number: each for each in judge_column(shared, priors_for(knowledge(), options, Hints()), pause)
    }
    for number, data in enumerate(shared):
        _, edits, confidence, is_mended = found.get(number) or (number, [], 1.0, False)
        yield data, _value(data, edited(data, edits), confidence, is_mended, options)


def _decode_alone(data: bytes, options: Options, pause: Pause | None) -> Value:
    """As a file of its own."""
    as_a_file = replace(options, errors="repair", ungarble=True, min_confidence=0.0, line_endings="keep")
    try:
        with prepare_conversion(split(data), as_a_file, pause=pause) as conversion:
            guess, verdict = b"".join(conversion.chunks()).decode(), conversion.verdict
    except Error as error:
        if error.code not in ("not_text", "no_candidate"):
            raise
        return Value(
            "unsure",
            None,
            data.decode(errors="replace"),
            0.0,
            data.decode(errors="replace").count(_REPLACEMENT),
        )
    is_mended = any(note.code == "ungarbled" for note in verdict.notes)
    return _value(
        data, guess, verdict.confidence if is_mended or not verdict.garbled else 0.0, is_mended, options
    )
