"""Chooses the layout of a sample or of a whole input, has a `Reader` search its words, and then decides."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide import layout as layouts
from bytetell.detector.decide import pieces
from bytetell.detector.decide.conclusion import decide
from bytetell.detector.decide.controls import count_controls, is_mostly_padding
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.layout import BYTEWISE, Layout
from bytetell.detector.decide.opening import Opening
from bytetell.detector.decide.pieces import Piece
from bytetell.detector.decide.reader import Reader, Record, Recorder
from bytetell.detector.facts import SAMPLE_SIZE, Facts
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.errors import Error
from bytetell.kernel.scan import ERROR

BLOCK_SIZE = SAMPLE_SIZE


class Scan(NamedTuple):
    facts: Facts
    decision: Decision
    layout: Layout
    reader: Reader | None  # None for binary input


def scan_sample(opening: Opening, complete: bool, record: Recorder | None) -> Scan:
    sample = _Sample(opening, complete)
    scan = sample.scan()
    if record:
        for each in sample.records:
            record(each)
    return scan


class _Sample:
    """A sample is at hand as a whole, so it can be read again in another layout."""

    def __init__(self, opening: Opening, complete: bool) -> None:
        self._opening, self._priors = opening, opening.priors
        self._facts = Facts(opening.body, opening.marks, complete)
        self._facts.take(opening.body, is_last=True)
        self.records: list[Record] = []

    def scan(self) -> Scan:
        opening, facts, marked = self._opening, self._facts, self._priors.hints.marked
        if opening.format:
            return Scan(facts, Decision(None, 1.0, "structure", format=opening.format), Layout(False), None)
        if known := self._priors.options.encoding or (None if opening.body else marked):
            return self._in(Layout(True, None if known.kind in ("utf8", "single", "multi") else known))
        marked_wide = marked if marked and marked.kind == "wide" else None
        if (marked_wide or 0 in opening.body) and (wide := self._with_wide_text(marked_wide)):
            return wide

        controls, share = count_controls(facts)
        may_be_text = share < _control_limit(opening)
        high_bytes = facts.counts.high_bytes
        in_doubt = marked_wide or controls > numbers.SUSPICIOUS_CONTROLS * facts.size
        with_ebcdic = self._priors.hints_at_layout or ebcdic.may_be_ebcdic(facts.counts)
        if controls and high_bytes and not with_ebcdic:  # East Asian text may have no blank or Latin letter
            with_ebcdic = layouts.has_double_byte_ebcdic(opening.body)
        if with_ebcdic and high_bytes and not controls and not facts.tally(UTF8).count(ERROR):
            with_ebcdic = False  # it is valid UTF-8
        if may_be_text and not in_doubt and not with_ebcdic:
            scan = self._in(BYTEWISE)
            return (
                self._by_contest(scan.decision.encoding, False, scan) if scan.decision.fits_poorly else scan
            )
        # Escapes come first: ISO-2022-KR is full of controls.
        if pieces.has_jis_escape(opening.body) and 0 not in opening.body and (may_be_text or not high_bytes):
            reader = self._read(BYTEWISE)
            if any(reader.layouts):
                return Scan(reader.facts, decide(reader, BYTEWISE), BYTEWISE, reader)
        return self._by_contest(
            layouts.glance(opening.body, self._priors) if may_be_text else None, with_ebcdic, None
        )

    def _with_wide_text(self, marked: Encoding | None) -> Scan | None:
        """For UTF-16 or UTF-32 that needs no weighing, or UTF-16 joined to bytewise text."""
        if wide := layouts.plainly_wide(self._facts, marked):
            return self._in(wide)
        found = pieces.by_code_unit(self._opening.body, marked, self._priors)
        return self._in(Layout(True, marked)) if len({piece.unit for piece in found}) > 1 else None

    def _by_contest(self, bytewise: Encoding | None, with_ebcdic: bool, as_bytes: Scan | None) -> Scan:
        self._facts.layout = None
        layout = layouts.contest(self._facts, self._priors, bytewise, with_ebcdic)
        if not layout.is_text:
            return Scan(self._facts, _binary(self._facts, self._opening, layout), layout, None)
        if as_bytes and as_bytes.reader and not layout.encoding:
            return as_bytes._replace(decision=decide(as_bytes.reader, layout), layout=layout)
        return self._in(layout)

    def _in(self, layout: Layout) -> Scan:
        reader = self._read(layout)
        return Scan(reader.facts, decide(reader, layout), layout, reader)

    def _read(self, layout: Layout) -> Reader:
        body, facts = self._opening.body, self._facts
        self.records = []
        reader = Reader(facts, self._priors, layout, self.records.append)
        found = reader.cut(body) if body else []
        if found in ([], [(body, layout.encoding, None)]):
            reader.read_piece(Piece(body, layout.encoding), is_whole=True)
        else:  # the facts start anew, piece by piece
            reader.facts = Facts(body, facts.marks, facts.complete)
            reader.read_pieces(found, is_last=True)
        return reader


def _control_limit(opening: Opening) -> float:
    is_marked = opening.marks and opening.marks.encoding.kind != "wide"
    return numbers.MOST_CONTROLS_AFTER_MARK if is_marked else numbers.MOST_CONTROLS


def _binary(facts: Facts, opening: Opening, layout: Layout) -> Decision:
    controls, share = count_controls(facts)
    # Just past the limit on controls, it may well be text. At twice the limit, little doubt is left.
    confidence = layout.chance * (
        1 - numbers.DOUBT_AT_CONTROL_LIMIT * min(_control_limit(opening) / (share or 1), 1) ** 3
    )
    padded = None
    if is_mostly_padding(facts) and 0 < len(text := opening.body.rstrip(b"\0")) < facts.counts.size:
        with suppress(Error):
            padded = scan_sample(opening._replace(body=text), True, None).decision.encoding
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
    record: Recorder | None,
) -> Scan:
    """Blocks end where the bytes alone say, so that chunking cannot change the verdict."""
    facts = Facts(opening.body, opening.marks, complete=True)
    chunks = chain([head[facts.start :]], rest)
    if early and opening.format:
        facts.size += sum(map(len, chunks))
        return early._replace(facts=facts)
    layout = early.layout if early and early.layout.is_text else BYTEWISE
    expected = early.decision.encoding if early else None
    reader = Reader(facts, opening.priors, layout, record or (lambda _: None))
    waiting = bytearray()
    for chunk in chunks:
        waiting += chunk
        while len(waiting) > BLOCK_SIZE:
            del waiting[: reader.read_block(bytes(waiting[:BLOCK_SIZE]), is_last=False, expected=expected)]
    reader.read_block(bytes(waiting), is_last=True)
    is_bytewise = not any(reader.layouts) and not opening.priors.options.encoding
    if is_bytewise and count_controls(facts)[1] >= _control_limit(opening):
        return Scan(facts, _binary(facts, opening, Layout(False)), layout, None)
    if early and not early.layout.is_text and not is_bytewise and not early.decision.padded_text:
        return Scan(facts, early.decision, early.layout, None)
    return Scan(facts, decide(reader, layout), layout, reader)
