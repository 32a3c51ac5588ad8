"""The order of the rules, for a sample and for a whole input."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide import layout as layouts
from bytetell.detector.decide.controls import count_controls, is_mostly_padding
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.layout import BYTEWISE, Layout
from bytetell.detector.decide.opening import Opening
from bytetell.detector.decide.pieces import Piece
from bytetell.detector.decide.reader import Reader, Record
from bytetell.detector.decide.rules import decide
from bytetell.detector.facts import SAMPLE_SIZE, Facts
from bytetell.detector.model import numbers
from bytetell.errors import Error

BLOCK_SIZE = SAMPLE_SIZE


class Scan(NamedTuple):
    facts: Facts
    decision: Decision
    layout: Layout
    reader: Reader | None  # None for binary input


def _ignore(record: Record) -> None:
    """Only a conversion wants to know how each piece was read."""


def scan_sample(opening: Opening, complete: bool, record: Callable[[Record], object] | None) -> Scan:
    records: list[Record] = []
    scan = _first_scan(opening, complete, records)
    for each in records if record else ():
        (record or _ignore)(each)
    return scan


def _first_scan(opening: Opening, complete: bool, records: list[Record]) -> Scan:
    priors, body = opening.priors, opening.body
    facts = Facts(body, opening.marks, complete)
    facts.take(body, is_last=True)
    if opening.format:
        return Scan(facts, Decision(None, 1.0, "structure", format=opening.format), Layout(False), None)

    def read(layout: Layout, *, only_if_cut: bool = False) -> Reader | None:
        """A reader that has read the sample. It starts the facts anew if the sample is in several pieces."""
        records.clear()
        reader = Reader(facts, priors, layout.encoding, records.append)
        if (found := reader.cut(body) if body else []) not in ([], [Piece(body, layout.encoding)]):
            reader = Reader(Facts(body, opening.marks, complete), priors, layout.encoding, records.append)
            reader.read_pieces(found, is_last=True)
        elif only_if_cut:
            return None
        else:
            reader.read_piece(Piece(body, layout.encoding))
        return reader

    def decided(reader: Reader | None, layout: Layout) -> Scan:
        assert reader
        return Scan(reader.facts, decide(reader, layout), layout, reader)

    marked, zeros = priors.hints.marked, facts.counts.count(b"\0")
    marked_wide = marked if marked and marked.kind == "wide" else None
    if known := priors.options.encoding or (marked if not body else None):
        layout = Layout(True, None if known.kind in ("utf8", "single", "multi") else known)
        return decided(read(layout), layout)
    if zeros or marked_wide:
        if wide := layouts.plainly_wide(facts, marked_wide):
            return decided(read(wide), wide)
        # UTF-16 and bytewise text may have been appended to one another.
        reader = read(Layout(True, marked_wide), only_if_cut=True)
        if (
            reader
            and len(reader.finders) > 1
            and any(unit and unit.kind == "wide" for unit in reader.finders)
        ):
            return decided(reader, Layout(True, marked_wide))

    controls, share = count_controls(facts)
    limit = _control_limit(opening)
    has_escapes = (
        not zeros and not facts.counts.high_bytes and b"\x1b$" in body
    )  # ISO-2022-KR is full of controls
    reader = read(BYTEWISE) if share < limit or has_escapes else None
    if reader and any(reader.finders):
        return decided(reader, BYTEWISE)
    bytewise = None
    if share < limit:
        try:
            bytewise = decided(reader, BYTEWISE)
        except Error:
            if not priors.hints_at_layout:
                raise
    is_utf8 = (
        bytewise and bytewise.decision.basis != "statistics" and facts.counts.high_bytes and not controls
    )
    with_ebcdic = not is_utf8 and (priors.hints_at_layout or ebcdic.may_be_ebcdic(facts.counts))
    is_suspicious = controls > numbers.SUSPICIOUS_CONTROLS * facts.size or marked_wide
    if bytewise and not (with_ebcdic or is_suspicious or bytewise.decision.fits_poorly):
        return bytewise

    facts.layout = None
    best = (
        (bytewise.decision.encoding if bytewise else reader.last_encoding)
        if reader and share < limit
        else None
    )
    layout = layouts.contest(facts, priors, best, with_ebcdic)
    if not layout.is_text:
        return Scan(facts, _binary(facts, opening, layout), layout, None)
    if layout.encoding:
        return decided(read(layout), layout)
    return decided(reader, layout)


def _control_limit(opening: Opening) -> float:
    is_marked = opening.marks and opening.marks.encoding.kind != "wide"
    return numbers.MOST_CONTROLS_AFTER_MARK if is_marked else numbers.MOST_CONTROLS


def _binary(facts: Facts, opening: Opening, layout: Layout) -> Decision:
    controls, share = count_controls(facts)
    # Just past the limit on controls, it may well be text after all.
    confidence = layout.chance * (
        1 - numbers.DOUBT_AT_CONTROL_LIMIT * min(_control_limit(opening) / (share or 1), 1) ** 3
    )
    padded = None
    if is_mostly_padding(facts) and (text := opening.body.rstrip(b"\0")):
        try:
            padded = (
                _first_scan(opening._replace(body=text), True, []).decision.encoding
                if not text.endswith(b"\0") and len(text) < facts.counts.size
                else None
            )
        except Error:
            padded = None
    return Decision(
        None,
        numbers.PADDED_CONFIDENCE if padded else confidence,
        "structure",
        alternatives=() if padded else layout.rivals,
        controls=controls,
        padded_text=padded,
        is_ebcdic_like=layouts.has_ebcdic_text(opening.body),
    )


def scan_all(
    opening: Opening,
    head: bytes,
    rest: Iterator[bytes],
    early: Scan | None,
    record: Callable[[Record], object] | None,
) -> Scan:
    """Blocks end where the bytes alone say, so that chunking cannot change the verdict."""
    facts = Facts(opening.body, opening.marks, complete=True)
    chunks = chain([head[facts.start :]], rest)
    if early and opening.format:
        facts.size += sum(map(len, chunks))
        return early._replace(facts=facts)
    layout = early.layout if early and early.layout.is_text else BYTEWISE
    expected = early.decision.encoding if early else None
    reader = Reader(facts, opening.priors, layout.encoding, record or _ignore)
    waiting = bytearray()
    for chunk in chunks:
        waiting += chunk
        while len(waiting) > BLOCK_SIZE:
            del waiting[: reader.read_block(bytes(waiting[:BLOCK_SIZE]), is_last=False, expected=expected)]
    reader.read_block(bytes(waiting), is_last=True)
    is_bytewise = not any(reader.finders) and not opening.priors.options.encoding
    if is_bytewise and count_controls(facts)[1] >= _control_limit(opening):
        return Scan(facts, _binary(facts, opening, Layout(False)), layout, None)
    if early and not early.layout.is_text and not is_bytewise and not early.decision.padded_text:
        return Scan(facts, early.decision, early.layout, None)
    return Scan(facts, decide(reader, layout), layout, reader)
