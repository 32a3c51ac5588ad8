"""Whether the bytes are text at all, and in what units: bytes, UTF-16, UTF-32 or EBCDIC."""

import math
from operator import itemgetter

import numpy as np

from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.ebcdic import PAGES
from bytetell.detector.decide.fit import text_costs
from bytetell.detector.decide.guess import guess_ebcdic_page
from bytetell.detector.decide.priors import Priors
from bytetell.detector.evidence import SAMPLE_SIZE, Evidence
from bytetell.encodings.catalogue import ASCII, BY_NAME, Encoding

MOST_CONTROLS = 1 / 50
MOST_CONTROLS_AFTER_MARK = 1 / 10
_COUNTED_CONTROLS = itemgetter(*(byte for byte in range(32) if byte not in b"\t\n\f\r\x1a\x1b"))
_DELIMITERS = b"\x01\x02\x03\x1c\x1d\x1e\x1f"
_MOST_DELIMITERS = 0.7  # of the bytes; this many only where most fields are empty

# Prior odds against bytewise text, in nats.
_WIDE: dict[Encoding, float] = {
    BY_NAME[name]: cost for name, cost in [("UTF-16LE", 4), ("UTF-16BE", 5), ("UTF-32LE", 6), ("UTF-32BE", 7)]
}
_EBCDIC_COST, _NOISE_COST = 6.0, 1.0
_MARK_NATS, _HINT_NATS = 30.0, 4.0
_WINDOW = 96  # bytes, at the start, in the middle and near the end
_MOST_WIDE_CONTROLS = 0.3  # lenient, since these counts take in delimiters and escapes
_LEAST_PLAIN_ASCII = 0.06  # the spaces of a language with long words
_TEMPERATURE = 1.5
# Noise costs the entropy of its own bytes, and this much more for each byte and each new value.
_NOISE_MARGIN, _NOISE_NEW_VALUE = 0.8, 3.0
_RANDOM_BYTE = math.log(256)
_CHANCE_WITH_GIBBERISH = 0.5
_NOISE_ZERO = 0.7  # binary files are full of zeros


def count_controls(evidence: Evidence) -> tuple[int, float]:
    """How many NULs and controls there are, and their share without padding and regular delimiters."""
    controls = sum(_COUNTED_CONTROLS(evidence.count_list))
    if not controls:
        return 0, 0.0
    length, zeros = evidence.size - evidence.start, evidence.count_list[0]
    if 2 * zeros > length:
        return controls, 1.0
    tally = evidence.tally(ASCII)
    zeros -= tally.trailing_zeros
    length -= tally.trailing_zeros + tally.trailing_eof_marks
    delimiters = evidence.count_of(_DELIMITERS)
    is_regular = 1 < delimiters < _MOST_DELIMITERS * length or (delimiters == 1 and controls == 1)
    # Records have a few bytes each, and none is empty; UTF-16 and arrays of numbers fail one or the other.
    between_records = zeros and 3 * zeros < length and (zeros > 1 or tally.trailing_zeros == 1)
    between_records = between_records and not evidence.has_crowded_zeros()
    counted = controls - tally.trailing_zeros - delimiters * is_regular - zeros * bool(between_records)
    return controls, counted / length if length else 1.0


def _windows(evidence: Evidence) -> list[bytes]:
    sample = evidence.body[: SAMPLE_SIZE - evidence.start]
    length = min(len(sample), -(-len(sample.rstrip(b"\0\x1a")) // 4) * 4)
    if length <= 3 * _WINDOW:
        return [sample[:length]]
    return [
        sample[start : start + _WINDOW] for start in (0, length // 8 * 4, (length - _WINDOW) // 4 * 4 - 4)
    ]


def _noise_cost(data: bytes, is_marked: bool) -> float:
    """What the bytes cost as anything but text. After a mark, even a dull pattern is taken for text."""
    counts = np.bincount(np.frombuffer(data, np.uint8), minlength=1)
    zeros, counts = int(counts[0]), counts[counts > 0]
    as_random = _NOISE_ZERO * zeros + _RANDOM_BYTE * (len(data) - zeros)
    entropy = float(counts.dot(np.log(len(data) / counts)))
    as_pattern = entropy + _NOISE_MARGIN * len(data) + _NOISE_NEW_VALUE * len(counts)
    return as_random if is_marked else min(as_random, as_pattern)


def _reads_cleanly(encoding: Encoding, evidence: Evidence, is_marked: bool) -> bool:
    if not evidence.can_tally(encoding):
        return False
    tally = evidence.tally(encoding)
    most = (MOST_CONTROLS_AFTER_MARK if is_marked else MOST_CONTROLS) * tally.characters + is_marked
    has_few_controls = tally.counts.get("control", 0) <= _MOST_WIDE_CONTROLS * tally.characters
    return (
        evidence.errors(encoding) <= most
        and has_few_controls
        and (is_marked or tally.characters + tally.ended_lines > 0)
    )


def _wide_candidates(evidence: Evidence, marked: Encoding | None) -> list[Encoding]:
    length = evidence.size - evidence.start
    has_zeros = 4 * evidence.count_list[0] >= length  # UTF-32 has one in every unit
    return [e for e in _WIDE if e is marked or (e.unit <= length and (e.unit == 2 or has_zeros))]


def _is_plain(text: str) -> bool:
    text = text[1:-1]  # the first and last characters may be cut
    has_ascii = len(text.encode("ascii", "ignore")) >= _LEAST_PLAIN_ASCII * len(text)
    return has_ascii and "".join(text.split()).isprintable() and "\ufffd" not in text


def plainly_wide(evidence: Evidence, marked: Encoding | None) -> Decision | None:
    """UTF-16 or UTF-32 that needs no weighing: at both ends printable, with blanks and some ASCII."""
    size = min(len(evidence.body), SAMPLE_SIZE)
    start, end = evidence.body[: 2 * _WINDOW], evidence.body[max(size - 2 * _WINDOW, 0) // 4 * 4 : size]
    for encoding in [marked] if marked else _wide_candidates(evidence, None):
        first, last = encoding.codec.decode(start, "replace")[0], encoding.codec.decode(end, "replace")[0]
        is_plain = len(first.split(None, 2)) > 2 and _is_plain(first) and _is_plain(last)
        if is_plain and _reads_cleanly(encoding, evidence, encoding is marked):
            return Decision(encoding, 1.0, "structure", [encoding])
    return None


def contest(evidence: Evidence, priors: Priors, bytewise: Decision | None, with_ebcdic: bool) -> Decision:
    """Reads the same few bytes in each layout. `bytewise` is the best reading byte by byte, if it is text."""
    marked = evidence.marks.encoding if evidence.marks else None
    entries = [(_WIDE[e], e, Decision(e, 1.0, "structure", [e])) for e in _wide_candidates(evidence, marked)]
    page = guess_ebcdic_page(evidence, priors) if with_ebcdic and evidence.can_tally(PAGES[0]) else None
    entries += [
        (cost, d.encoding, d) for cost, d in ((0.0, bytewise), (_EBCDIC_COST, page)) if d and d.encoding
    ]
    windows = _windows(evidence)
    padding = "\0\x1a" if len(windows) == 1 else ""  # only then does a window reach the end
    texts = [
        [e.decode(window).rstrip(padding).replace("\x85", "\n") for window in windows] for _, e, _ in entries
    ]
    noise = _noise_cost(b"".join(windows), marked in _WIDE)
    ranked = [] if bytewise else [(noise / _TEMPERATURE + _NOISE_COST, Decision(None, 1.0, "structure"))]
    for (prior, encoding, decision), nats in zip(entries, text_costs(texts), strict=True):
        # What cannot be read byte by byte may be in a code page that we lack, and is no worse than random.
        nats = min(nats, _RANDOM_BYTE * sum(map(len, windows))) if decision is bytewise else nats
        hints = _MARK_NATS * (encoding is marked) + _HINT_NATS * (encoding in priors.preferred)
        ranked.append((nats / _TEMPERATURE + prior - hints, decision))
    ranked.sort(key=itemgetter(0))
    while (leader := ranked[0][1].encoding) in _WIDE and not _reads_cleanly(
        leader, evidence, leader is marked
    ):
        del ranked[0]
    winner = _settled(ranked)
    if winner.encoding in _WIDE and _has_gibberish(windows, winner.encoding):
        winner.fits_poorly, winner.confidence = True, winner.confidence * _CHANCE_WITH_GIBBERISH
    return winner


def _has_gibberish(windows: list[bytes], encoding: Encoding) -> bool:
    """Whether a part is no better than random bytes, as where ASCII was appended to a UTF-16 file."""
    costs = text_costs([[encoding.decode(window).rstrip("\0\x1a")] for window in windows])
    return any(
        nats > _RANDOM_BYTE * max(len(window), _WINDOW) for nats, window in zip(costs, windows, strict=True)
    )


def _settled(ranked: list[tuple[float, Decision]]) -> Decision:
    (least, winner), *others = ranked
    odds = [(decision, math.exp(least - cost)) for cost, decision in others]
    total = 1 + sum(odd for _, odd in odds)
    rivals = [(d.encoding, d.confidence * odd) for d, odd in odds if d.encoding] + winner.alternatives
    winner.alternatives = sorted([(e, odd / total) for e, odd in rivals], key=itemgetter(1), reverse=True)
    winner.confidence /= total
    return winner
