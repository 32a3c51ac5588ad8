"""Puts the evidence that decided into sentences."""

from collections.abc import Iterable, Iterator, Sequence

from bytetell.detector.decide.decision import Decision, Garbling, PartFound
from bytetell.detector.describe.previews import own_spots
from bytetell.detector.describe.windows import Window
from bytetell.detector.describe.words import Word, bare, changes, widened, word_at
from bytetell.detector.facts import Facts, Place
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.kernel.scan import ERROR
from bytetell.options import Options
from bytetell.verdict import Declared

Reason = tuple[str, Place | None]

_QUOTED_WORDS, _QUOTED_RIVALS, _NAMED_EQUIVALENTS, _NAMED_RANGES = 4, 2, 3, 3
_WIDENED_WORDS = 3 * _QUOTED_WORDS  # several may turn out to be parts of one


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


def _whole_words(weighed: Sequence[bytes], encoding: Encoding, windows: Sequence[Window]) -> list[Word]:
    """A few to quote, in the order of the input. Those without a place come last."""
    words = {
        word.text: word for word in (widened(each, encoding, windows) for each in weighed[:_WIDENED_WORDS])
    }
    return sorted(words.values(), key=lambda word: (not word.place, word.place or ()))[:_QUOTED_WORDS]


def _binary(facts: Facts, decision: Decision) -> Iterator[str]:
    if decision.format:
        yield f"It starts with the signature of the {decision.format} format."
        return
    if decision.padded_text:
        yield f"More than half of it is padding. The rest reads as text in {decision.padded_text.name}."
        return
    yield f"{decision.controls:,} of its {facts.size:,} bytes are NULs or controls, too many for a code page."
    yield "It does not read as text in UTF-16, UTF-32 or EBCDIC either."


def _structure(facts: Facts, decision: Decision, encoding: Encoding) -> str:
    counts, beyond_ascii = facts.counts, facts.total(encoding).beyond_ascii
    zeros, spaces = counts.count(b"\0"), counts.count(b"\x40")
    if encoding.kind == "wide":
        return f"It has {_counted(zeros, 'NUL byte')}, and reads as real text in {encoding.name}."
    if encoding.kind == "ebcdic":
        return f"It reads as text in EBCDIC, where byte 40 is the space ({spaces:,} here)."
    if encoding.kind == "escape" and beyond_ascii:
        return f"Its escapes give {_counted(beyond_ascii, 'character')} of real text in {encoding.name}."
    if not facts.counts.high_bytes or decision.basis == "default":
        unseen = "" if facts.complete else " Nothing is known of the rest."
        return f"All {facts.size - facts.start:,} bytes examined are ASCII.{unseen}"
    if encoding is UTF8:
        bad = facts.total(UTF8).count(ERROR)
        return (
            f"It has {_counted(beyond_ascii - bad, 'valid multi-byte UTF-8 sequence')}, and {bad:,} invalid."
        )
    return f"It has {_counted(facts.counts.high_bytes, 'byte')} above 7F, and does not read as UTF-8."


def _readings(decision: Decision, encoding: Encoding, windows: Sequence[Window]) -> Iterator[Reason]:
    language = f" (language: {decision.language})" if decision.language else ""
    weighed = _counted(len(decision.words), "distinct word")
    words = _whole_words(decision.words, encoding, windows)
    examples = _quoted(word.text for word in words)
    yield (
        f"Of {weighed} weighed, {encoding.name} makes the likeliest text{language}: {examples}.",
        words[0].place,
    )
    for rival, chance in decision.alternatives[:_QUOTED_RIVALS]:
        differing = [
            word for word in decision.words if rival.unit == 1 and rival.read(word) != encoding.read(word)
        ]
        if words := _whole_words(differing, encoding, windows):
            odds = f"{int(chance * 1000) / 1000:.1%}" if chance >= 0.001 else "under 0.1%"
            ours = _quoted(word.text for word in words)
            theirs = _quoted(
                rival.read(word.data) if word.place else bare(word.data, rival) for word in words
            )
            yield f"{rival.name} ({odds}) would read {ours} as {theirs}.", words[0].place


def _part(part: PartFound, windows: Sequence[Window]) -> Reason:
    ranges = [f"{a:,}" if a == b else f"{a:,}–{b:,}" for a, b in part.lines[:_NAMED_RANGES]]
    more = " and more" if len(part.lines) > _NAMED_RANGES else ""
    noun = "line" if len(part.lines) == 1 and part.lines[0][0] == part.lines[0][1] else "lines"
    where = f", on {noun} {', '.join(ranges)}{more}" if ranges else ""
    spots = own_spots(windows, part.encoding)
    words = [word.text for word in map(word_at, spots) if word]
    words = words or [bare(word, part.encoding) for word in part.words]
    examples = f": {_quoted(dict.fromkeys(words))}" if words else ""
    return f"One part is in {part.encoding.name}{where}{examples}.", min(
        [part.first, *(spot.place for spot in spots)]
    )


def _garbling(garbling: Garbling) -> Reason:
    layers = " and then as ".join(encoding.name for encoding in garbling.read_as)
    found = f"{garbling.written_in.name} was misread as {layers}, in {_counted(garbling.words, 'word')}"
    change = next(changes(garbling), None)
    if not change:
        return f"{found}.", garbling.first
    mended = f"was “{change.after}”" if change.after else "has lost too much to be mended"
    return f"{found}: “{change.before}” {mended}.", garbling.first


def _leanings(facts: Facts, decision: Decision, options: Options) -> Iterator[str]:
    if decision.fits_poorly:
        yield "Even this reading fits every known language badly, which lowers the confidence."
    if facts.counts.count(b"\r") and not facts.counts.count(b"\n") and decision.basis == "statistics":
        yield "Lines end in CR alone, which favours the Mac code pages."
    if options.fallback is decision.encoding:
        yield "The fallback option favours this reading."
    if decision.words and decision.language in options.language:
        yield "The language option favours this reading."
    if others := [other.name for other in decision.equivalents if other is not decision.encoding]:
        yield f"Others give the same text, such as {', '.join(others[:_NAMED_EQUIVALENTS])}."


def reasons_for(
    facts: Facts, decision: Decision, declared: list[Declared], options: Options, windows: Sequence[Window]
) -> Iterator[Reason]:
    encoding = decision.encoding
    if options.encoding:
        yield f"The encoding option says {options.encoding.name}.", None
        yield from map(_garbling, decision.garblings)
        return
    if marks := facts.marks:
        refuted = "" if marks.encoding is encoding else ", which the rest refutes"
        yield f"It starts with the byte order mark of {marks.encoding.name}{refuted}.", Place(0, 1)
    if not encoding:
        yield from ((reason, None) for reason in _binary(facts, decision))
        return
    for claim in declared:
        if claim.encoding:
            outcome = "the bytes agree" if claim.honoured else "the bytes refute it"
            yield f"Its {claim.source} declaration says {claim.encoding}, and {outcome}.", None
    if len(decision.parts) > 1:
        yield from (_part(part, windows) for part in sorted(decision.parts, key=lambda part: part.offset))
    else:
        has_place = facts.counts.high_bytes and encoding.kind not in ("wide", "ebcdic")
        place = facts.first_of(facts.counts.high_values) if has_place else None
        yield _structure(facts, decision, encoding), place
    if decision.words:
        yield from _readings(decision, encoding, windows)
    yield from map(_garbling, decision.garblings)
    yield from ((reason, None) for reason in _leanings(facts, decision, options))
