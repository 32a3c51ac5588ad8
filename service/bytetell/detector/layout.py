"""Whether the bytes are text at all, and in what units: bytes, UTF-16, UTF-32 or EBCDIC."""

import math

import numpy as np

from bytetell.detector.catalogue import ASCII, BY_NAME, Encoding
from bytetell.detector.decision import Decision
from bytetell.detector.evidence import SAMPLE_SIZE, Evidence
from bytetell.detector.fit import text_costs
from bytetell.detector.guess import guess_ebcdic_page
from bytetell.detector.priors import Priors

MOST_CONTROLS = 1 / 50
MOST_CONTROLS_AFTER_MARK = 1 / 10
COUNTED_CONTROLS = [byte for byte in range(32) if byte not in b"\t\n\f\r\x1a\x1b"]
_DELIMITERS = b"\x01\x02\x03\x1c\x1d\x1e\x1f"

# Prior odds against bytewise text, in nats.
_WIDE = {
    BY_NAME[name]: cost for name, cost in [("UTF-16LE", 4), ("UTF-16BE", 5), ("UTF-32LE", 6), ("UTF-32BE", 7)]
}
_EBCDIC_COST, _NOISE_COST = 6.0, 1.0
_MARK_NATS, _HINT_NATS = 30.0, 4.0
_WINDOW = 96  # bytes, at the start and in the middle
_TEMPERATURE = 1.5
# Noise costs the entropy of its own bytes, and this much more for each byte and each new value.
_NOISE_MARGIN, _NOISE_NEW_VALUE = 0.8, 3.0


def control_share(evidence: Evidence) -> float:
    """The share of NULs and controls, leaving out padding and regular delimiters."""
    controls = evidence.count_of(COUNTED_CONTROLS)
    if not controls:
        return 0.0
    length, zeros = evidence.size - evidence.start, evidence.count_list[0]
    if 2 * zeros > length:
        return 1.0
    tally = evidence.tally(ASCII)
    zeros -= tally.trailing_zeros
    length -= tally.trailing_zeros + tally.trailing_eof_marks
    delimiters = evidence.count_of(_DELIMITERS)
    is_regular = 1 < delimiters < 0.7 * length or (delimiters == 1 and controls == 1)
    # Records have a few bytes each, and none is empty; UTF-16 and arrays of numbers fail one or the other.
    between_records = zeros and 3 * zeros < length and (zeros > 1 or tally.trailing_zeros == 1)
    between_records = between_records and b"\0\0" not in evidence.body.rstrip(b"\0")
    counted = controls - tally.trailing_zeros - delimiters * is_regular - zeros * bool(between_records)
    return counted / length if length else 1.0


def _windows(evidence: Evidence) -> list[bytes]:
    sample = evidence.body[: SAMPLE_SIZE - evidence.start]
    length = min(len(sample), -(-len(sample.rstrip(b"\0\x1a")) // 4) * 4)
    if length <= 2 * _WINDOW:
        return [sample[:length]]
    middle = length // 8 * 4
    return [sample[:_WINDOW], sample[middle : middle + _WINDOW]]


def _noise_cost(data: bytes) -> float:
    counts = np.bincount(np.frombuffer(data, np.uint8))
    counts = counts[counts > 0]
    entropy = float(counts.dot(np.log(len(data) / counts)))
    return min(
        entropy + _NOISE_MARGIN * len(data) + _NOISE_NEW_VALUE * len(counts), math.log(256) * len(data)
    )


def _reads_cleanly(encoding: Encoding, evidence: Evidence, is_marked: bool) -> bool:
    if not evidence.can_tally(encoding):
        return False
    tally = evidence.tally(encoding)
    most = (MOST_CONTROLS_AFTER_MARK if is_marked else MOST_CONTROLS) * tally.characters + is_marked
    return evidence.errors(encoding) <= most


def contest(
    evidence: Evidence, priors: Priors, bytewise: Decision | None, is_bytewise: bool, with_ebcdic: bool
) -> Decision:
    """Reads the same few bytes in each layout. `bytewise` is the best reading byte by byte, if any."""
    marked = evidence.marks and evidence.marks.encoding
    windows = _windows(evidence)
    entries = [(bytewise, 0.0)] if bytewise else []
    if (
        with_ebcdic
        and evidence.can_tally(BY_NAME["IBM037"])
        and (page := guess_ebcdic_page(evidence, priors))
    ):
        entries.append((page, _EBCDIC_COST))
    has_zeros = 4 * evidence.counts[0] >= evidence.size - evidence.start
    for encoding, cost in _WIDE.items():
        if encoding is marked or (encoding.unit <= len(windows[0]) and (encoding.unit == 2 or has_zeros)):
            entries.append((Decision(encoding, 1.0, "structure", [encoding]), cost))
    texts = []
    for decision, _ in entries:
        assert decision.encoding
        texts.append(
            [decision.encoding.decode(window).rstrip("\0\x1a").replace("\x85", "\n") for window in windows]
        )
    costs = [
        nats / _TEMPERATURE
        + prior
        - _MARK_NATS * (decision.encoding is marked)
        - _HINT_NATS * (decision.encoding in priors.preferred)
        for (decision, prior), nats in zip(entries, text_costs(texts), strict=True)
    ]
    ranked = sorted(zip(costs, (decision for decision, _ in entries), strict=True), key=lambda pair: pair[0])
    if not is_bytewise:
        ranked.append(
            (_noise_cost(b"".join(windows)) / _TEMPERATURE + _NOISE_COST, Decision(None, 1.0, "structure"))
        )
        ranked.sort(key=lambda pair: pair[0])
    while ranked and (leader := ranked[0][1].encoding) and leader.kind == "wide":
        if _reads_cleanly(leader, evidence, leader is marked):
            break
        del ranked[0]
    return _settled(ranked)


def _settled(ranked: list[tuple[float, Decision]]) -> Decision:
    odds = [math.exp(ranked[0][0] - cost) for cost, _ in ranked]
    total, winner = sum(odds), ranked[0][1]
    rivals = [
        (d.encoding, d.confidence * odd / total)
        for (_, d), odd in zip(ranked, odds, strict=True)
        if d.encoding and d is not winner
    ]
    rivals += [(encoding, chance / total) for encoding, chance in winner.alternatives]
    winner.confidence /= total
    winner.alternatives = sorted(rivals, key=lambda rival: -rival[1])
    winner.contested = True
    return winner
