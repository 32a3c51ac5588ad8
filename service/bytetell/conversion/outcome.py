"""What a conversion does to the text, as the confidence and the notes of its verdict."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from bytetell.conversion.decode import Losses
from bytetell.conversion.relabel import Stale
from bytetell.detector.decide.decision import Decision, rounded
from bytetell.detector.describe.note_texts import as_mended, note
from bytetell.detector.describe.notes import garbling_notes
from bytetell.detector.describe.verdict import WEAK_BELOW
from bytetell.options import Options
from bytetell.verdict import Note, NoteCode, Verdict

_REPLACEMENT = "\ufffd".encode()
# Notes on the input's bytes that say nothing of the output, once each part is read in its own encoding.
_MENDED_BY_REPAIR: frozenset[NoteCode] = frozenset(
    {
        "mixed_encodings", "mostly_utf8", "partly_utf8", "bom_mismatch",
        "invalid_sequences", "unassigned_bytes", "cut_character",  # what remains of these is `lost`
    }
)  # fmt: skip
_MENDED_BY_UNGARBLING: frozenset[NoteCode] = frozenset({"garbled", "double_encoded"})


class Outcome(NamedTuple):
    losses: Losses
    replacements: int  # all the U+FFFD in the output; 0 where no dry run was needed

    @property
    def lost(self) -> int:
        return self.losses.places


def survey_output(texts: Callable[[Losses], Iterator[bytes]]) -> Outcome:
    losses = Losses()
    return Outcome(losses, sum(text.count(_REPLACEMENT) for text in texts(losses)))


def converted_verdict(
    verdict: Verdict,
    decision: Decision,
    outcome: Outcome,
    stale: Stale | None,
    *,
    repaired: bool,
    mended: bool,
    asked: Options,
) -> tuple[Verdict, list[Note]]:
    """The verdict of a conversion, and those of its notes that hold for the output."""
    added: list[Note] = []
    outdated: frozenset[NoteCode] = frozenset()
    if repaired:
        others = [part for part in decision.parts if part.encoding is not decision.encoding]
        size = sum(
            part.size if part.encoding.kind in ("wide", "escape") else part.high_bytes or part.size
            for part in others
        )
        names = ", ".join(part.encoding.name for part in others)
        added.append(note("repaired", names, count=size, place=min(part.first for part in others)))
        outdated |= _MENDED_BY_REPAIR
    lasting: list[Note] = []
    if mended:
        undone = [garbling for garbling in decision.garblings if not garbling.reading.is_beyond_mending]
        first = min(garbling.first for garbling in undone)
        added.append(note("ungarbled", count=sum(garbling.words for garbling in undone), place=first))
        outdated |= _MENDED_BY_UNGARBLING
        lasting += garbling_notes(
            decision._replace(garblings=tuple(g for g in decision.garblings if g.reading.is_beyond_mending))
        )
    if outcome.losses.first:
        added.append(note("lost", count=outcome.lost, place=outcome.losses.first))
    is_noted = any(each.code == "replacement_characters" for each in verdict.notes)
    if (written := outcome.replacements - outcome.lost) > 0 and not is_noted:
        added.append(note("replacement_characters", count=written))  # they were garbled too
    if stale:
        added.append(stale.note())

    confidence = decision.repair_confidence if repaired else verdict.confidence
    confidence = rounded(confidence * (decision.mending_confidence if asked.ungarble else 1))
    is_weak = confidence < WEAK_BELOW or (verdict.weak and (not repaired or verdict.confidence >= WEAK_BELOW))
    of_output = [each for each in verdict.notes if each.code not in outdated] + lasting + added
    kept = [each for each in verdict.notes if each.code != "garbled" or not lasting]
    kept = [as_mended(each) if each.code in outdated else each for each in kept]
    notes = (*kept, *(each for each in lasting if each.code == "garbled"), *added)
    alternatives = verdict.alternatives if confidence <= verdict.confidence else ()
    return replace(
        verdict, confidence=confidence, weak=is_weak, notes=notes, alternatives=alternatives
    ), of_output
