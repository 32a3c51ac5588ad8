"""Puts the evidence that decided into sentences."""

from collections.abc import Iterator

from bytetell.detector import ebcdic
from bytetell.detector.decide.decision import Decision
from bytetell.detector.facts import Facts, Place, place_in
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.kernel.scan import ERROR
from bytetell.options import Options
from bytetell.verdict import Declared

Reason = tuple[str, int | None]  # with its line

_QUOTED_WORDS, _QUOTED_RIVALS, _NAMED_EQUIVALENTS = 4, 2, 3


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _quoted(words: list[bytes], encoding: Encoding) -> str:
    texts = (encoding.read(word).strip("\t\r\n\x85 ,;|\"'<>") for word in words[:_QUOTED_WORDS])
    return ", ".join(f"“{text}”" for text in texts)


def _line_of(facts: Facts, word: bytes, encoding: Encoding) -> int | None:
    """The line of a word, if it is in the sample."""
    index = facts.sample.find(word.strip(b"\r\n"))
    view = ebcdic.view_of(facts.sample) if encoding.kind == "ebcdic" else facts.sample
    return None if index < 0 else place_in(view, Place(facts.start, 1), index).line


def _binary(facts: Facts, decision: Decision) -> Iterator[str]:
    if decision.format:
        yield f"It starts with the signature of the {decision.format} format."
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


def _readings(facts: Facts, decision: Decision, encoding: Encoding) -> Iterator[Reason]:
    words = list(decision.words)
    language = f" (language: {decision.language})" if decision.language else ""
    weighed = _counted(len(words), "distinct word")
    examples = _quoted(words, encoding)
    reason = f"Of {weighed} weighed, {encoding.name} makes the likeliest text{language}: {examples}."
    yield reason, _line_of(facts, words[0], encoding)
    for rival, chance in decision.alternatives[:_QUOTED_RIVALS]:
        differing = [
            word for word in words if rival.kind != "wide" and rival.read(word) != encoding.read(word)
        ]
        if differing:
            odds = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
            ours, theirs = _quoted(differing, encoding), _quoted(differing, rival)
            yield (
                f"{rival.name} ({odds}) would read {ours} as {theirs}.",
                _line_of(facts, differing[0], encoding),
            )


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
    facts: Facts, decision: Decision, declared: list[Declared], options: Options
) -> Iterator[Reason]:
    encoding = decision.encoding
    if options.encoding:
        yield f"The encoding option says {options.encoding.name}.", None
        return
    if marks := facts.marks:
        refuted = "" if marks.encoding is encoding else ", which the rest refutes"
        yield f"It starts with the byte order mark of {marks.encoding.name}{refuted}.", 1
    if not encoding:
        yield from ((reason, None) for reason in _binary(facts, decision))
        return
    for claim in declared:
        if claim.encoding:
            outcome = "the bytes agree" if claim.honoured else "the bytes refute it"
            yield f"Its {claim.source} declaration says {claim.encoding}, and {outcome}.", None
    has_line = facts.counts.high_bytes and encoding.kind not in ("wide", "ebcdic")
    line = facts.first_of(facts.counts.present(0x80)).line if has_line else None
    yield _structure(facts, decision, encoding), line
    if decision.words:
        yield from _readings(facts, decision, encoding)
    yield from ((reason, None) for reason in _leanings(facts, decision, options))
