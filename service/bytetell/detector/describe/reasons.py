"""Puts the evidence that decided into sentences."""

from collections.abc import Iterator

from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.layout import count_controls
from bytetell.detector.evidence import Evidence
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.options import Options
from bytetell.verdict import Declared

Reason = tuple[str, int | None]  # with its line

_QUOTED_WORDS, _QUOTED_RIVALS, _NAMED_EQUIVALENTS = 4, 2, 3


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _quoted(words: list[bytes], encoding: Encoding) -> str:
    texts = (encoding.read(word).strip("\t\r\n\x85 ,;|\"'<>") for word in words[:_QUOTED_WORDS])
    return ", ".join(f"“{text}”" for text in texts)


def _binary(evidence: Evidence, decision: Decision) -> Iterator[str]:
    if decision.format:
        yield f"It starts with the signature of the {decision.format} format."
        return
    controls, _ = count_controls(evidence)
    yield f"{controls:,} of its {evidence.size:,} bytes are NULs or controls, too many for a code page."
    yield "It does not read as text in UTF-16, UTF-32 or EBCDIC either."


def _structure(evidence: Evidence, decision: Decision, encoding: Encoding) -> str:
    counts, beyond_ascii = evidence.count_list, evidence.tally(encoding).beyond_ascii
    if encoding.kind == "wide":
        return f"It has {_counted(counts[0], 'NUL byte')}, and reads as real text in {encoding.name}."
    if encoding.kind == "ebcdic":
        return f"It reads as text in EBCDIC, where byte 40 is the space ({counts[0x40]:,} here)."
    if encoding.kind == "escape" and beyond_ascii:
        return f"Its escapes give {_counted(beyond_ascii, 'character')} of real text in {encoding.name}."
    if not evidence.high_bytes or decision.basis == "default":
        unseen = "" if evidence.complete else " Nothing is known of the rest."
        return f"All {evidence.size - evidence.start:,} bytes examined are ASCII.{unseen}"
    if encoding is UTF8:
        bad = evidence.errors(UTF8)
        return (
            f"It has {_counted(beyond_ascii - bad, 'valid multi-byte UTF-8 sequence')}, and {bad:,} invalid."
        )
    return f"It has {_counted(evidence.high_bytes, 'byte')} above 7F, and does not read as UTF-8."


def _readings(evidence: Evidence, decision: Decision, encoding: Encoding) -> Iterator[Reason]:
    words = decision.words.split(b"\0")[:-1]
    language = f" (language: {decision.language})" if decision.language else ""
    weighed = _counted(len(words), "distinct word")
    examples = _quoted(words, encoding)
    reason = f"Of {weighed} weighed, {encoding.name} makes the likeliest text{language}: {examples}."
    yield reason, evidence.line_of(words[0], encoding)
    for rival, chance in decision.alternatives[:_QUOTED_RIVALS]:
        differing = [
            word for word in words if rival.kind != "wide" and rival.read(word) != encoding.read(word)
        ]
        if differing:
            odds = f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"
            ours, theirs = _quoted(differing, encoding), _quoted(differing, rival)
            yield (
                f"{rival.name} ({odds}) would read {ours} as {theirs}.",
                evidence.line_of(differing[0], encoding),
            )


def _leanings(evidence: Evidence, decision: Decision, options: Options) -> Iterator[str]:
    if decision.fits_poorly:
        yield "Even this reading fits every known language badly, which lowers the confidence."
    if evidence.count_list[13] and not evidence.count_list[10] and decision.basis == "statistics":
        yield "Lines end in CR alone, which favours the Mac code pages."
    if options.fallback is decision.encoding:
        yield "The fallback option favours this reading."
    if decision.words and decision.language in options.language:
        yield "The language option favours this reading."
    if others := [other.name for other in decision.equivalents if other is not decision.encoding]:
        yield f"Others give the same text, such as {', '.join(others[:_NAMED_EQUIVALENTS])}."


def reasons_for(
    evidence: Evidence, decision: Decision, declared: list[Declared], options: Options
) -> Iterator[Reason]:
    encoding = decision.encoding
    if options.encoding:
        yield f"The encoding option says {options.encoding.name}.", None
        return
    if marks := evidence.marks:
        refuted = "" if marks.encoding is encoding else ", which the rest refutes"
        yield f"It starts with the byte order mark of {marks.encoding.name}{refuted}.", 1
    if not encoding:
        yield from ((reason, None) for reason in _binary(evidence, decision))
        return
    for claim in declared:
        if claim.encoding:
            outcome = "the bytes agree" if claim.honoured else "the bytes refute it"
            yield f"Its {claim.source} declaration says {claim.encoding}, and {outcome}.", None
    has_line = evidence.high_values and encoding.kind not in ("wide", "ebcdic")
    line = evidence.first_of(evidence.high_values, ASCII).line if has_line else None
    yield _structure(evidence, decision, encoding), line
    if decision.words:
        yield from _readings(evidence, decision, encoding)
    yield from ((reason, None) for reason in _leanings(evidence, decision, options))
