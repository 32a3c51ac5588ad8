"""Judges an input with its sender's prior, and compares that with what the bytes say alone."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property

from bytetell.detector.describe.note_texts import note
from bytetell.detector.witness import Witness
from bytetell.encodings.catalogue import BY_NAME
from bytetell.encodings.languages import SHARE, iso_code
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.profiles import Outlook, Profile, Vote
from bytetell.results import PASSING
from bytetell.verdict import DAMAGE, Verdict

Examine = Callable[[Iterable[bytes], Options], Verdict]

# Stricter than the gate, since a wrong vote would mislead many files, and shield its own from the prior.
_SURE = 0.99
_LEAST_USE = 0.01  # per cent of a language's files, for an encoding that is not made for it


def without_sender(options: Options) -> Options:
    """The options for what the bytes say alone."""
    return replace(options, profile=None, outlook=None, usual=(), explain=False, scan="full")


def votes_of(verdict: Verdict, options: Options) -> list[Vote]:
    """What a verdict that was reached without a profile teaches: a vote for each encoding it is sure of."""
    sure = max(_SURE, options.min_confidence)
    if options.encoding:  # the caller's word counts, unless the bytes speak against it
        is_sound = verdict.encoding and not any(each.code in DAMAGE for each in verdict.notes)
        return [{str(verdict.encoding): 1.0}] if is_sound else []
    if verdict.parts:
        return [{part.encoding: 1.0} for part in verdict.parts if part.confidence >= sure]
    return [vote_for(verdict)] if verdict.encoding and verdict.confidence >= sure else []


def vote_for(verdict: Verdict) -> Vote:
    """The bytes cannot tell equivalents apart, so these share the vote by their use for its language."""
    uses = {name: _use(name, verdict.language) for name in verdict.equivalents}
    named = str(verdict.encoding)
    uses[named] = 1.25 * max([_use(named, verdict.language), *uses.values()])  # it stays the one to name
    total = sum(uses.values())
    return {name: use / total for name, use in uses.items()}


@cache
def _use(name: str, language: str | None) -> float:
    uses = BY_NAME[name].use.items()
    return _LEAST_USE + sum(use * SHARE[each] for each, use in uses if language in (None, iso_code(each)))


class Hearing:
    """One input of a sender. Pass it through `witness`, examine it with `options`, and then `conclude`."""

    def __init__(self, options: Options, examine: Examine) -> None:
        self._asked, self._examine = options, examine
        past = options.profile or Profile()
        self._outlook = options.outlook or Outlook(past, past.prior())
        usual = tuple((BY_NAME[name], weight) for name, weight in self._outlook.prior)
        self.options = replace(options, profile=None, outlook=None, usual=usual)
        self.witness = Witness(options.scan)

    def conclude(self, verdict: Verdict) -> Verdict:
        """Adds the profile, and any note and reason."""
        is_telling = bool(verdict.encoding) and self.witness.is_telling()
        learned = self._outlook.learned
        if not self._asked.outlook:
            votes = votes_of(self._alone, self._asked) if is_telling and self._alone else []
            learned = str(self._outlook.past.after(votes))
        verdict = replace(verdict, profile=learned)
        if is_telling and not self.options.encoding:
            verdict = self._explained(self._with_change(verdict))
        return verdict

    @cached_property
    def _alone(self) -> Verdict | None:
        try:
            return self._examine([self.witness.data()], without_sender(self._asked))
        except Error:  # only the rest of the input suits an allowed encoding
            return None

    def _with_change(self, verdict: Verdict) -> Verdict:
        usual, named = self._outlook.past.usual(), str(verdict.encoding)
        read_in = {named, *verdict.equivalents, *(part.encoding for part in verdict.parts)}
        if not usual or not read_in.isdisjoint(usual) or not self._alone:
            return verdict
        is_sure = any(not read_in.isdisjoint(vote) for vote in votes_of(self._alone, self._asked))
        if not is_sure or any(self.witness.reads_alike(named, name) for name in usual):
            return verdict
        return replace(verdict, notes=(*verdict.notes, note("sender_changed", usual[0], named)))

    def _explained(self, verdict: Verdict) -> Verdict:
        if not (verdict.explanation and self._outlook.prior and (alone := self._alone) and alone.encoding):
            return verdict
        named, usual = str(verdict.encoding), self._outlook.prior[0][0]
        is_alike = self.witness.reads_alike(named, alone.encoding)
        has_decided = not is_alike or alone.confidence < PASSING <= verdict.confidence
        reason = (
            f"The sender decided: its other files favour {named}."
            if has_decided
            else f"The sender's other files favour {usual}."
        ) + f" The bytes alone would say {alone.encoding}, with confidence {alone.confidence:g}."
        told = verdict.explanation
        told = replace(told, reasons=(*told.reasons, reason), reason_lines=(*told.reason_lines, None))
        return replace(verdict, explanation=told)
