"""A verdict, for a person to read."""

import math
from collections.abc import Iterator

from bytetell.options import Options
from bytetell.verdict import Explanation, Note, Preview, Verdict

_BASES = {
    "bom": "by its byte order mark",
    "structure": "by its structure",
    "declaration": "as declared",
    "statistics": "a guess",
    "default": "by default",
}


def summary(verdict: Verdict) -> str:
    """One line: the encoding, how sure and on what ground, and the codes of any warnings."""
    if verdict.kind != "text":
        return f"{verdict.kind} ({verdict.format})" if verdict.format else verdict.kind
    facts = [f"confidence {rounded_down(verdict.confidence)}", _BASES[verdict.basis]]
    if verdict.weak:
        facts.append("weak")
    if verdict.language:
        facts.append(f"language {verdict.language}")
    if not verdict.sample.complete:
        facts.append(f"first {verdict.sample.bytes // 1024} KB only")
    warnings = ", ".join(note.code for note in verdict.notes if note.severity == "warning")
    return f"{verdict.encoding} ({', '.join(facts)})" + (f" warnings: {warnings}" if warnings else "")


def describe_note(note: Note) -> str:
    return f"{note.severity} {note.code}{_place(note.line)}: {note.message}"


def worth_telling(verdict: Verdict) -> Iterator[str]:
    """A conversion's warnings, and what it mended."""
    for note in verdict.notes:
        if note.severity == "warning" or note.code in ("repaired", "ungarbled"):
            yield describe_note(note)


def changed_bytes(count: int, verdict: Verdict, options: Options) -> list[str]:
    others = " and ".join(part.encoding for part in verdict.parts[1:]) if options.errors == "repair" else ""
    treatment = f"repaired as {others}" if others else "replaced by U+FFFD"
    return [f"bytes {treatment}: {count:,}"] if count else []


def details(verdict: Verdict, explanation: Explanation) -> Iterator[str]:
    """The reasons, notes, parts and garbled words, and each leading candidate's reading."""
    for reason, line in zip(explanation.reasons, explanation.reason_lines, strict=True):
        yield f"reason{_place(line)}: {reason}"
    yield from map(describe_note, verdict.notes)
    for part, own in zip(verdict.parts, explanation.parts, strict=True):
        yield f"part in {part.encoding} ({rounded_down(part.confidence)}), {part.bytes:,} bytes:"
        yield from _passages(own)
    if explanation.changes:
        yield "garbled words:"
    for change in explanation.changes:
        yield f"  line {change.line}: {change.before} -> {change.after or '(too much is lost)'}"
    for preview in explanation.previews:
        scope = "all as" if verdict.parts else "as"
        yield f"{scope} {preview.encoding} ({rounded_down(preview.confidence)}):"
        characters = (
            f"{row.byte}={c}" for row in explanation.bytes if (c := row.characters[preview.encoding])
        )
        if table := " ".join(characters):
            yield f"  bytes: {table}"
        yield from _passages(preview)


def _passages(preview: Preview) -> Iterator[str]:
    return (f"  line {passage.line}: {passage.text}" for passage in preview.passages)


def _place(line: int | None) -> str:
    return f" (line {line})" if line else ""


def rounded_down(confidence: float) -> str:
    """So that a guess never looks certain, or seems to pass a threshold that it fails."""
    return f"{math.floor(round(confidence * 1000, 6)) / 1000:.3f}"
