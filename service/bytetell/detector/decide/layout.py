"""Whether the bytes are text at all, and in what units: bytes, UTF-16, UTF-32 or EBCDIC."""

import math
import re
from collections import Counter
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.segmentation import segment
from bytetell.detector.decide.text_cost import text_cost
from bytetell.detector.facts import Facts
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE, UTF8, Encoding
from bytetell.kernel import scan
from bytetell.kernel.counts import count_high, high_values, skip_ascii
from bytetell.kernel.words import Words

_WIDE = [BY_NAME[name] for name in ("UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")]
_EBCDIC_SCRIPTS = [BY_NAME[name] for name in ("IBM037", "IBM870", "IBM1025", "IBM875", "IBM424")]
_WITHOUT_DELIMITERS = {0x14: None}  # that of legal load files; `split` knows FS to US
_WINDOW = 96  # bytes, at the start, in the middle and near the end
_GLANCE = 128  # bytes
_SHIFTED_WORDS = 12
_DOUBLE_BYTE_EBCDIC = [encoding for encoding in CATALOGUE if encoding.is_ebcdic and encoding.kind == "escape"]
_RANDOM_BYTE = math.log(256)


class Layout(NamedTuple):
    """`encoding` is None for bytewise text, and any EBCDIC page for them all."""

    is_text: bool
    encoding: Encoding | None = None
    chance: float = 1.0
    rivals: tuple[tuple[Encoding, float], ...] = ()
    twins: tuple[Encoding, ...] = ()  # pages that read the sample alike, but may differ on the rest


BYTEWISE = Layout(True)


def _windows(sample: bytes) -> list[bytes]:
    lead = (len(sample) - len(sample.lstrip(b"\0"))) // 4 * 4
    sample = sample[lead if lead >= numbers.SHORTEST_NUL_RUN else 0 :]
    length = min(len(sample), -(-len(sample.rstrip(b"\0\x1a")) // 4) * 4)
    if length <= 3 * _WINDOW:
        return [sample[:length]]
    return [
        sample[start : start + _WINDOW] for start in (0, length // 8 * 4, (length - _WINDOW) // 4 * 4 - 4)
    ]


def _noise_cost(data: bytes, is_marked: bool) -> float:
    """What the bytes cost as anything but text. After a mark, even a dull pattern is taken for text."""
    counts = Counter(data)
    as_random = numbers.NOISE_ZERO * counts[0] + _RANDOM_BYTE * (len(data) - counts[0])
    entropy = sum(count * math.log(len(data) / count) for count in counts.values())
    as_pattern = entropy + numbers.NOISE_BYTE * len(data) + numbers.NOISE_VALUE * len(counts)
    return as_random if is_marked else min(as_random, as_pattern)


def _reads_cleanly(encoding: Encoding, facts: Facts, is_marked: bool) -> bool:
    tally = facts.total(encoding)
    most = (numbers.MOST_CONTROLS_AFTER_MARK if is_marked else numbers.MOST_CONTROLS) * tally.characters
    return (
        tally.count(scan.ERROR) <= most + is_marked
        and tally.count(scan.CONTROL) <= numbers.MOST_WIDE_CONTROLS * tally.characters
        and (is_marked or tally.characters + tally.ended_lines > 0)
    )


def _wide_candidates(facts: Facts, marked: Encoding | None) -> list[Encoding]:
    length = facts.counts.size
    has_zeros = 4 * facts.counts.count(b"\0") >= length  # UTF-32 has one in every unit
    return [e for e in _WIDE if e is marked or (e.unit <= length and (e.unit == 2 or has_zeros))]


def _is_plain(text: str, least_ascii: float, is_marked: bool) -> bool:
    """After a mark, accents and dull repeats count too: their zero bytes bear the mark out."""
    plain = text.encode("latin-1" if is_marked else "ascii", "ignore")
    has_ascii = len(plain) >= least_ascii * len(text) and len(set(plain)) > (not is_marked)
    return (
        has_ascii
        and "".join(text.translate(_WITHOUT_DELIMITERS).split()).isprintable()
        and "\ufffd" not in text
    )


def plainly_wide(facts: Facts, marked: Encoding | None) -> Layout | None:
    """UTF-16 or UTF-32 that needs no weighing: at both ends printable, with blanks or much ASCII."""
    start, end = facts.sample[: 2 * _WINDOW], facts.sample[max(len(facts.sample) - 2 * _WINDOW, 0) // 4 * 4 :]
    is_marked = marked is not None
    for encoding in [marked] if marked else _wide_candidates(facts, None):
        first = encoding.codec.decode(start, "replace")[0].removesuffix("\ufffd")  # it may be cut
        has_blanks = len(first.split(None, 2)) > 2
        least = numbers.LEAST_ASCII_WITH_BLANKS if has_blanks else numbers.LEAST_ASCII_WITHOUT
        if not _is_plain(first, least, is_marked):
            continue
        last = encoding.codec.decode(end, "replace")[0].strip("\ufffd")
        if _is_plain(last, numbers.LEAST_ASCII_WITH_BLANKS, is_marked) and _reads_cleanly(
            encoding, facts, is_marked
        ):
            return Layout(True, encoding)
    return None


def contest(facts: Facts, priors: Priors, bytewise: Encoding | None, with_ebcdic: bool) -> Layout:
    """Reads the same few bytes in each layout. `bytewise` is the best reading byte by byte, if it is text."""
    marked = priors.hints.marked
    if (
        with_ebcdic
        and has_double_byte_ebcdic(facts.sample)
        and (shifted := _with_shifts(facts.sample, priors))
    ):
        return shifted
    windows = _windows(facts.sample)
    padding = "\0\x1a" if len(windows) == 1 else ""  # only then does a window reach the end
    as_random = _RANDOM_BYTE * sum(map(len, windows))

    def nats(encoding: Encoding) -> float:
        texts = [encoding.decode(window).rstrip(padding).replace("\x85", "\n") for window in windows]
        return text_cost(texts, priors.knowledge)

    def hints(*encodings: Encoding) -> float:
        is_declared = any(encoding in priors.preferred for encoding in encodings)
        return numbers.LAYOUT_MARK * (marked in encodings) + numbers.LAYOUT_HINT * is_declared

    # Each layout with what its text costs, and the nats against it beforehand.
    entries: list[tuple[Layout, float, float]] = []
    if bytewise:
        # What cannot be read byte by byte may be in a code page that we lack, and is no worse than random.
        entries.append((BYTEWISE, min(nats(bytewise), as_random), -hints(bytewise)))
    else:
        entries.append((Layout(False), _noise_cost(b"".join(windows), marked in _WIDE), numbers.NOISE))
    for encoding in _wide_candidates(facts, marked):
        prior = (numbers.UTF16 if encoding.unit == 2 else numbers.UTF32) + numbers.BIG_ENDIAN * (
            "BE" in encoding.name
        )
        entries.append((Layout(True, encoding), nats(encoding), prior - hints(encoding)))
    if with_ebcdic and not has_double_byte_ebcdic(facts.sample):
        cost = min(map(nats, _EBCDIC_SCRIPTS))
        entries.append((Layout(True, ebcdic.PAGES[0]), cost, numbers.EBCDIC - hints(*ebcdic.PAGES)))

    ranked = sorted(entries, key=lambda entry: entry[1] / numbers.LAYOUT_TEMPERATURE + entry[2])
    while (wide := ranked[0][0].encoding) in _WIDE and not _reads_cleanly(wide, facts, wide is marked):
        del ranked[0]
    costs = [cost / numbers.LAYOUT_TEMPERATURE + prior for _, cost, prior in ranked]
    odds = [math.exp(costs[0] - cost) for cost in costs]
    rivals = [
        (layout.encoding or bytewise, odd / sum(odds))
        for (layout, _, _), odd in zip(ranked, odds, strict=True)
    ]
    winner = ranked[0][0]
    return winner._replace(chance=1 / sum(odds), rivals=tuple((e, chance) for e, chance in rivals[1:] if e))


def _with_shifts(sample: bytes, priors: Priors) -> Layout | None:
    """The double-byte EBCDIC page that reads the first words best, if it beats random bytes."""
    pages = list(filter(priors.options.allows, _DOUBLE_BYTE_EBCDIC))
    distinct = dict.fromkeys(re.findall(rb"\x0e[^\x0f]*\x0f|[^\0-\x40]+", sample))
    shifted = [word[: _WINDOW + 1] for word in distinct if word[0] == 0x0E][:_SHIFTED_WORDS]
    disputed = (word for word in distinct if word[0] != 0x0E and len({page.read(word) for page in pages}) > 1)
    words = [*shifted, *islice(disputed, _SHIFTED_WORDS)]
    by_text: dict[tuple[str, ...], list[Encoding]] = {}
    for page in sorted(pages, key=lambda page: page not in priors.preferred):
        by_text.setdefault(tuple(map(page.decode, words)), []).append(page)
    as_random = _RANDOM_BYTE * sum(len(word.strip(b"\x0e\x0f")) for word in words)
    entries = [(as_random / numbers.LAYOUT_TEMPERATURE + numbers.LAYOUT_HINT, [ebcdic.PAGES[0]])]
    for texts, same in by_text.items():
        cost = text_cost(texts, priors.knowledge) / numbers.LAYOUT_TEMPERATURE
        entries.append((cost - numbers.LAYOUT_HINT * (same[0] in priors.preferred), same))
    entries.sort(key=itemgetter(0))
    odds = [math.exp(entries[0][0] - cost) for cost, _ in entries]
    (best, *twins), rivals = (
        entries[0][1],
        [(same[0], odd / sum(odds)) for (_, same), odd in zip(entries, odds, strict=True)],
    )
    rivals = [rival for rival in rivals[1:] if rival[0] in pages]
    return Layout(True, best, 1 / sum(odds), tuple(rivals), tuple(twins)) if best in pages else None


def glance(sample: bytes, priors: Priors) -> Encoding:
    """A quick guess from the first few words, which is enough to tell bytewise text from other layouts."""
    start = max(skip_ascii(sample) - _GLANCE // 8, 0)
    data = sample[start : start + _GLANCE]
    words = Words(data, start + _GLANCE < len(sample))
    return (
        segment(words, priors, high_values(data), count_high(data)).readings[0].encoding
        if words.count
        else UTF8
    )


def has_double_byte_ebcdic(sample: bytes) -> bool:
    """Pairs of bytes between shift-out and shift-in: East Asian text on a mainframe."""
    shifted = re.findall(rb"\x0e(?:[\x40-\xfe]{2})+\x0f", sample) if b"\x0f" in sample else []
    return 2 * len(shifted) > sample.count(0x0E) and sum(map(len, shifted)) >= 6


def has_ebcdic_text(sample: bytes) -> bool:
    """Whether a quarter of some binary data is runs of EBCDIC's letters, digits and spaces."""
    runs = re.findall(
        rb"[\x40\x4b\x60\x81-\x89\x91-\x99\xa2-\xa9\xc1-\xc9\xd1-\xd9\xe2-\xe9\xf0-\xf9]{8,}", sample
    )
    return 4 * sum(map(len, runs)) > len(sample) and len(set(b"".join(runs))) > 4
