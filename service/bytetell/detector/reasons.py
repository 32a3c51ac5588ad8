"""Puts the evidence that decided into sentences."""

from collections.abc import Iterator

from bytetell.detector.catalogue import ASCII, UTF8, Encoding
from bytetell.detector.decision import Decision
from bytetell.detector.evidence import Evidence
from bytetell.detector.layout import count_controls
from bytetell.detector.notes import counted
from bytetell.detector.options import Options
from bytetell.verdict import Declared

Reason = tuple[str, int | None]  # with its line

_QUOTED_WORDS = 4


def _quoted(words: list[bytes], encoding: Encoding) -> str:
    texts = (encoding.decode(word + b"\0\0\0").strip("\0\t\r\n ,;|\"'<>") for word in words[:_QUOTED_WORDS])
    return ", ".join(f"“{text}”" for text in texts)


def _percent(chance: float) -> str:
    return f"{chance:.1%}" if chance >= 0.001 else "under 0.1%"


def _first_high_line(evidence: Evidence) -> int | None:
    return evidence.first_of(evidence.high_values, ASCII).line if evidence.high_values else None


def _binary(evidence: Evidence, decision: Decision) -> Iterator[Reason]:
    if decision.format:
        yield f"It starts with the signature of the {decision.format} format.", None
        return
    controls = count_controls(evidence)[0]
    yield f"{controls:,} of its {evidence.size:,} bytes are NULs or controls, too many for a code page.", None
    yield "Read as UTF-16, UTF-32 or EBCDIC, it looks more like noise than text.", None


def _guess(evidence: Evidence, decision: Decision, encoding: Encoding, options: Options) -> Iterator[Reason]:
    words, line = (
        decision.words.split(b"\0")[:-1],
        None if encoding.kind == "ebcdic" else _first_high_line(evidence),
    )
    language = f" (language: {decision.language})" if decision.language else ""
    yield (
        f"Of {counted(len(words), 'distinct word')} weighed, {encoding.name} makes the likeliest text{language}: {_quoted(words, encoding)}.",
        line,
    )
    for rival, chance in decision.alternatives[:2]:
        if rival.kind != "wide" and (
            differing := [w for w in words if rival.decode(w) != encoding.decode(w)]
        ):
            yield (
                f"{rival.name} ({_percent(chance)}) would read {_quoted(differing, encoding)} as {_quoted(differing, rival)}.",
                None,
            )
    if decision.fits_poorly:
        yield "Even this reading fits every known language badly, which lowers the confidence.", None
    if evidence.counts[13] and not evidence.counts[10] and encoding.kind == "single":
        yield "Lines end in CR alone, which favours the Mac code pages.", 1
    if options.fallback in decision.equivalents:
        yield "The fallback option favours this reading.", None
    if decision.language in options.language:
        yield "The language option favours this reading.", None


def _structure(evidence: Evidence, decision: Decision, encoding: Encoding) -> Iterator[Reason]:
    tally = evidence.tally(encoding)
    if encoding.kind == "wide":
        yield (
            f"In units of {encoding.unit} bytes, as {encoding.name}, it reads most like real text. It has {counted(int(evidence.counts[0]), 'NUL byte')}.",
            None,
        )
    elif encoding.kind == "ebcdic":
        yield (
            f"It reads as text in EBCDIC, where byte 40 is the space ({int(evidence.counts[0x40]):,} here).",
            None,
        )
    elif encoding.kind == "escape":
        yield (
            f"Its escapes give {counted(tally.beyond_ascii, 'character')} of real text in {encoding.name}.",
            None,
        )
    elif not evidence.high_bytes or decision.basis == "default":
        unseen = "" if evidence.complete else " Nothing is known of the rest."
        yield f"All {evidence.size - evidence.start:,} bytes examined are ASCII.{unseen}", None
    elif encoding is UTF8:
        bad = evidence.errors(UTF8)
        yield (
            f"It has {counted(tally.beyond_ascii - bad, 'valid multi-byte UTF-8 sequence')}, and {bad:,} invalid.",
            _first_high_line(evidence),
        )
    else:
        yield (
            f"It is not UTF-8, and {counted(evidence.high_bytes, 'byte')} above 7F must come from a code page.",
            _first_high_line(evidence),
        )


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
        yield from _binary(evidence, decision)
        return
    for claim in declared:
        if claim.encoding:
            outcome = "the bytes agree" if claim.honoured else "the bytes refute it"
            yield f"Its {claim.source} declaration says {claim.encoding}, and {outcome}.", None
    yield from _structure(evidence, decision, encoding)
    if decision.words:
        yield from _guess(evidence, decision, encoding, options)
    if others := [e.name for e in decision.equivalents if e is not encoding][:3]:
        yield f"Others give the same text, such as {', '.join(others)}.", None
