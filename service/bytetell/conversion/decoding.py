"""Decoding the whole input in one encoding: strictly, or with U+FFFD for bad bytes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from bytetell.encodings.catalogue import BY_NAME, Encoding
from bytetell.encodings.decoders import SURROGATE
from bytetell.errors import Error
from bytetell.verdict import Verdict

_UTF7 = BY_NAME["UTF-7"]


@dataclass(frozen=True)
class Body:
    """The stretch of the input that holds its text, to be read as often as needed."""

    read: Callable[[int, int], Iterator[bytes]]
    start: int
    end: int

    def blocks(self) -> Iterator[bytes]:
        return self.read(self.start, self.end)


@dataclass(frozen=True)
class Plan:
    """How to get the text, and how many bytes that replaces, or repairs by reading them as `repaired_as`."""

    texts: Callable[[], Iterable[str]]
    replaced: int = 0
    repaired_as: Encoding | None = None


def plan_strict(body: Body, encoding: Encoding, verdict: Verdict) -> Plan:
    offset = _first_bad_offset(body, encoding)
    if offset is None:
        return Plan(lambda: _decode(body, encoding, "strict"))
    line = _last_line(replace(body, end=offset), encoding)
    detail = (
        f"The byte at offset {offset}, on line {line}, is not valid {encoding.name}. "
        "Name the right encoding, or set errors to repair or replace."
    )
    raise Error("undecodable", detail, verdict=verdict, offset=offset, line=line)


def plan_replacing(body: Body, encoding: Encoding) -> Plan:
    if _first_bad_offset(body, encoding) is None:
        return Plan(lambda: _decode(body, encoding, "strict"))
    # One U+FFFD may stand for several bytes, but an escape such as \xe9 is four characters for each.
    escaped = sum(map(len, _decode(body, encoding, "backslashreplace")))
    kept = surrogates = 0
    for text in _decode(body, encoding, "ignore"):
        kept += len(text)
        surrogates += len(SURROGATE.findall(text))
    return Plan(
        lambda: (SURROGATE.sub("\ufffd", text) for text in _decode(body, encoding, "replace")),
        (escaped - kept) // 4 + 2 * surrogates,
    )


def _first_bad_offset(body: Body, encoding: Encoding) -> int | None:
    decoder = encoding.decoder("strict")
    end = body.start
    for block in chain(body.blocks(), [b""]):
        end += len(block)
        held = decoder.getstate()[0]
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as problem:
            return end - len(problem.object) + problem.start
        if encoding is _UTF7 and SURROGATE.search(text):
            return end - len(held + block) + _run_with_surrogate(held + block)
    return None


def _run_with_surrogate(utf7: bytes) -> int:
    runs = re.finditer(rb"\+[A-Za-z0-9+/]*.?", utf7, re.DOTALL)
    return next((run.start() for run in runs if SURROGATE.search(run[0].decode("utf-7", "ignore"))), 0)


def _decode(body: Body, encoding: Encoding, errors: str) -> Iterator[str]:
    decoder = encoding.decoder(errors)
    for block in chain(body.blocks(), [b""]):
        yield decoder.decode(block, final=not block)


def _last_line(body: Body, encoding: Encoding) -> int:
    """The number of the line that the next byte would be on."""
    line, previous = 1, ""
    for text in filter(None, _decode(body, encoding, "ignore")):
        line += text.count("\n") + text.count("\r") - (previous + text).count("\r\n")
        if encoding.kind == "ebcdic":
            line += text.count("\x85")
        previous = text[-1]
    return line
