"""The gate: why an input is not converted."""

from collections.abc import Iterable

from bytetell.conversion.decode import Losses
from bytetell.detector.decide.decision import Decision
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.verdict import Note, Verdict

_SURELY_MIXED = 0.95  # the contract's


def require_sure_text(verdict: Verdict, min_confidence: float) -> None:
    """Refuses binary input, and a guess that is less certain than asked. Empty input passes."""
    if verdict.kind == "binary":
        detail = f"The input is {verdict.format or 'binary'} data, not text."
        if verdict.format in ("gzip", "bzip2", "xz", "zstd"):
            detail += " The unpack option looks inside one layer of compression."
        raise Error("not_text", detail, verdict=verdict)
    if verdict.kind == "text" and verdict.confidence < min_confidence:
        detail = (
            f"The best guess, {verdict.encoding}, has confidence {verdict.confidence:g}, "
            f"below the min_confidence of {min_confidence:g}. {_rivals(verdict)}"
        )
        raise Error("low_confidence", detail, verdict=verdict)


def _rivals(verdict: Verdict) -> str:
    """The other readings of an unsure input, and how to choose."""
    if verdict.alternatives:
        others = " or ".join(f"{each.encoding} ({each.confidence:g})" for each in verdict.alternatives[:3])
        return f"It may be {others}. Name the encoding or a fallback, or lower min_confidence."
    if verdict.parts:
        names = " and ".join(part.encoding for part in verdict.parts)
        return f"It may have parts in {names}. Check the text, and lower min_confidence if it is right."
    return "It may be garbled, or in an unknown encoding. Check the text before you lower min_confidence."


def refuse_unless_plain(verdict: Verdict, decision: Decision, losses: Losses, options: Options) -> None:
    """`errors=strict`: all of the input must be in the one encoding."""
    is_mixed = decision.mixed_chance >= _SURELY_MIXED and not options.encoding
    if losses.first:
        offset, line = losses.first
        detail = (
            f"The byte at offset {offset}, on line {line}, is not valid {verdict.encoding}. "
            "Name the right encoding, or set errors to repair or replace."
            if losses.bytes
            else f"A letter on line {line} was lost in the garbling. Set errors to repair or replace."
        )
        raise Error("undecodable", detail, verdict=verdict, offset=offset, line=line)
    for note in verdict.notes if is_mixed else ():
        if note.code == "mixed_encodings":
            names = " and ".join(part.encoding for part in verdict.parts)
            detail = (
                f"The input has parts in {names}, and first changes on line {note.line}. "
                "Set errors to repair, to read each part in its own encoding."
            )
            raise Error("mixed_encodings", detail, verdict=verdict, offset=note.offset, line=note.line)


def refuse_notes(notes: Iterable[Note], fail_on: frozenset[str], verdict: Verdict) -> None:
    """Raises `has_note` for the first of `notes` that the caller does not accept."""
    for note in notes:
        if note.code in fail_on:
            detail = f"It has the note {note.code}. {note.message}"
            raise Error("has_note", detail, verdict=verdict, offset=note.offset, line=note.line)
