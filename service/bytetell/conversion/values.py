"""Mends short texts with one origin, such as a column. They share evidence, and each is judged alone."""

import gc
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from bytetell.conversion import prepare_conversion
from bytetell.conversion.column import PADDING, edited, judge_column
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
_BYTES, _TEXTS = (bytes, bytearray, memoryview), (str, bytes)
# A mark of UTF-16 or UTF-32, the high bytes that their letters share, or an escape of ISO 2022.
_NOT_BYTEWISE = re.compile(
    rb"\A(?:\xff\xfe|\xfe\xff)|[\0-\x06\x0e\x1b](?:[^\0][\0-\x06\x0e][^\0]|\0\0[^\0]\0|(?<=\x1b)\$)|\A[^\0][\0-\x06][^\0][\0-\x06]"
)
# Text has none of these. The other controls part lines or fields.
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_MARK, _REPLACEMENT = "\ufeff", "\ufffd"


def mend_values(values: Iterable[object], options: Options, pause: Pause | None = None) -> list[Value]:
    """One result for each value, in order. `pause` is called between steps."""
    items = _items(values)
    known: dict[object, Value] = dict(_mend_strings(items, options, pause))
    if any(issubclass(kind, _BYTES) for kind in set(map(type, items))):
        items = [bytes(each) if isinstance(each, _BYTES) else each for each in items]
        datas = dict.fromkeys(each for each in items if isinstance(each, bytes))
        known.update(_mend_escapes(_decode_bytes(datas, options, pause), options, pause).items())
    find, new = known.get, tuple.__new__  # in half the time of `Value(...)`
    with _no_collections():
        return [
            (isinstance(each, _TEXTS) and find(each)) or new(Value, ("clean", each, each, 1.0, 0))
            for each in items
        ]


@contextmanager
def _no_collections() -> Iterator[None]:
    """Results form no cycles. The collector would go over them again and again, and double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _items(values: Any) -> list[object]:
    """The columns of Arrow, Polars, pandas and NumPy each have a quick way to give Python's own objects."""
    if isinstance(values, (str, *_BYTES, Mapping)) or len(getattr(values, "shape", ())) > 1:
        raise TypeError(f"mend_values takes the values of one column, not a {type(values).__name__}")
    for name in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, name):
            return list(getattr(values, name)())
    return list(values)


def _value(
    source: str | bytes, guess: str, confidence: float, is_mended: bool, options: Options, lost: int = 0
) -> Value:
    """`lost` letters are escaped in `guess`. The others show as U+FFFD. A `str` is mended if it changed."""
    confidence, lost = rounded(confidence), lost + guess.count(_REPLACEMENT)
    if not (isinstance(source, str) and source.startswith(_MARK)):
        guess = guess.lstrip(_MARK)
    is_mended = guess != source if isinstance(source, str) else is_mended
    if lost or confidence < options.min_confidence:
        return Value("unsure", source if isinstance(source, str) else None, guess, confidence, lost)
    return Value("mended" if is_mended else "clean", guess, guess, confidence, 0)


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # a lone surrogate is what is left of a letter
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _mend_strings(
    items: Iterable[object], options: Options, pause: Pause | None
) -> Iterator[tuple[object, Value]]:
    """Leaves out what is no `str`, or surely clean. Of two results for one string, the later stands."""
    strings = {
        each: None
        for each in items
        if isinstance(each, str) and (not each.isascii() or "&" in each or "\\u" in each)
    }
    escaped: dict[str, Unescaped] = {}
    unusual = [each for each in strings if "&" in each or "\\u" in each or len(each) > _LONGEST]
    for text in pausing(unusual, pause):
        if len(text) > _LONGEST and len(text.strip(PADDING.decode())) > _LONGEST:
            del strings[text]
            yield text, _mend_alone(text, options, pause)
        elif (unescaped := Unescaped(_utf8(text))).text.isascii():
            del strings[text]
        else:
            escaped[text] = unescaped
    short = list(strings)
    datas = [escaped[each].text if each in escaped else _utf8(each) for each in short]

    def result(text: str, guess: str, confidence: float) -> tuple[str, Value]:
        lost = Unescaped(guess.encode()).replacements()[0] if text in escaped else 0
        return text, _value(text, guess, confidence, False, options, lost)

    replacement = _REPLACEMENT.encode()
    for text, data in zip(short, datas, strict=True) if replacement in b"".join(datas) else ():
        if replacement in data:
            yield result(text, _utf8(text).decode(), 1.0)
    for number, edits, confidence, _ in judge_column(
        datas, priors_for(knowledge(), options, Hints(), UTF8), pause
    ):
        text = short[number]
        guess = escaped[text].edited(edits).decode() if text in escaped else edited(datas[number], edits)
        yield result(text, guess, confidence)


def _mend_alone(text: str, options: Options, pause: Pause | None) -> Value:
    """As a text of its own."""
    mending = Mending(lambda _: pausing(split(_utf8(text)), pause), options, with_json=True)
    guess = b"".join(mending.texts()).decode()
    escaped = mending.replacements - guess.count(_REPLACEMENT)
    return _value(text, guess, mending.confidence, False, options, escaped)


def _decode_bytes(datas: Iterable[bytes], options: Options, pause: Pause | None) -> dict[bytes, Value]:
    may_be_bytewise = any(
        options.allows(each) for each in CATALOGUE if each.kind in ("utf8", "single", "multi")
    )
    found: dict[bytes, Value] = {}
    shared = []
    for data in datas:
        is_bytewise = may_be_bytewise and not _NOT_BYTEWISE.search(data)
        if is_bytewise and data.isascii():
            found[data] = _value(data, data.decode(), 1.0, False, options)
        elif is_bytewise and len(data.strip(PADDING)) <= _LONGEST and not _CONTROL.search(data):
            shared.append(data)
        else:
            found[data] = _decode_alone(data, options, pause)
    # In a column of hashes or other binary values, some have no control by chance.
    is_binary = sum(not each.confidence for each in found.values()) > len(shared)
    priors = priors_for(knowledge(), options, Hints())
    judged = {each.number: each for each in judge_column(shared, priors, pause)}
    for number, data in enumerate(shared):
        _, edits, confidence, is_mended = judged.get(number) or (number, [], 1.0, False)
        confidence = 0.0 if is_binary and edits else confidence
        found[data] = _value(data, edited(data, edits), confidence, is_mended, options)
    return found


def _mend_escapes(decoded: dict[bytes, Value], options: Options, pause: Pause | None) -> dict[bytes, Value]:
    """Garbling behind escapes shows only once the bytes are text."""
    escaped = {
        data: value
        for data, value in decoded.items()
        if ("&" in value.guess or "\\u" in value.guess) and Unescaped(value.guess.encode()).has_escapes
    }
    mended = dict(_mend_strings([value.guess for value in escaped.values()], options, pause))
    for data, first in escaped.items():
        if then := mended.get(first.guess):
            is_mended, lost = (
                "mended" in (first.status, then.status),
                then.lost - then.guess.count(_REPLACEMENT),
            )
            decoded[data] = _value(
                data, then.guess, first.confidence * then.confidence, is_mended, options, lost
            )
    return decoded


def _decode_alone(data: bytes, options: Options, pause: Pause | None) -> Value:
    """As a file of its own, but it keeps its declaration, as the other values do."""
    as_a_file = replace(options, errors="repair", ungarble=True, min_confidence=0.0, line_endings="keep")
    try:
        with prepare_conversion(split(data), as_a_file, pause=pause) as conversion:
            guess, verdict = b"".join(conversion.texts()).decode(), conversion.verdict
    except Error as error:
        if error.code not in ("not_text", "no_candidate"):
            raise
        guess = data.decode(errors="replace")
        return Value("unsure", None, guess, 0.0, guess.count(_REPLACEMENT))
    is_mended = any(note.code == "ungarbled" for note in verdict.notes)
    return _value(
        data, guess, verdict.confidence if is_mended or not verdict.garbled else 0.0, is_mended, options
    )
