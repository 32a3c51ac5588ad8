"""Converts held files, as a person decides, and takes them out of the quarantine."""

import os
import posixpath
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from bytetell.conversion import Conversion, prepare_conversion
from bytetell.detector.sender import vote_for
from bytetell.errors import Error
from bytetell.files import custody
from bytetell.files.batches import bare_error, parse_work
from bytetell.files.decisions import DECISIONS, Decision, read_decisions, record
from bytetell.files.destinations import Folders, output_path
from bytetell.files.listing import Found
from bytetell.files.members import Member
from bytetell.files.places import Place, failing_as
from bytetell.files.quarantine import REASON_SUFFIX, Copy, copies_in, digest
from bytetell.files.reading import members_of, text_of
from bytetell.files.roster import Roster
from bytetell.files.senders import Sender
from bytetell.files.snapshots import snapshot
from bytetell.options import parse_options
from bytetell.profiles import Outlook, Vote
from bytetell.results import GATE, PASSING, REFUSALS, Result, valid_text
from bytetell.streams import chunks_of
from bytetell.verdict import Verdict

Keywords = dict[str, Any]

_RECORDED_TOGETHER = 200  # files; the decisions are written whole each time
_NO_GATE = {"min_confidence": 0, "fail_on": ""}
_ON_THE_READING = ("encoding", "fallback", "include", "exclude", "language")


@dataclass(frozen=True)
class Ruling:
    """What a person says of held files: options on top of the drop's, and whether to lift the whole gate."""

    keywords: Mapping[str, object]
    accept: bool = False
    roster: Roster | None = None

    def sender(self, copy: Copy) -> Sender | None:
        if not self.roster:
            return None
        return self.roster.sender(self.roster.routes.sender(copy.origin.path, copy.origin.sender))

    def on_top_of(self, copy: Copy) -> Keywords:
        entry = sender.keywords if (sender := self.sender(copy)) else {}
        return {**GATE, **copy.origin.options, **entry, "unpack": True, **self.keywords, "scan": "full"}

    def teaches(self) -> bool:
        """Whether the person says what the reading is. Otherwise the profile itself may have chosen it."""
        return self.accept or not self.keywords.keys().isdisjoint(_ON_THE_READING)

    def members(self, copy: Copy) -> Iterator[Member]:
        keywords = self.on_top_of(copy)
        filename_encoding = keywords.pop("filename_encoding", None)
        return members_of(Found(copy.place, copy.origin.path), *parse_work(keywords, filename_encoding), None)

    @contextmanager
    def conversion(self, copy: Copy, member: Member) -> Iterator[tuple[Conversion, Keywords]]:
        """The conversion and the options that gave it, or the refusal that still stands."""
        keywords = self.on_top_of(copy)
        for name in ("filename_encoding", "member"):  # those have done their work
            keywords.pop(name, None)
        sure, sender = None, self.sender(copy)
        if self.accept:
            keywords |= _NO_GATE
            keywords |= _past_bad_bytes(member, keywords) if "errors" not in self.keywords else {}
        elif "encoding" in self.keywords:
            sure = _sure_reading(member, keywords)
            keywords["min_confidence"] = self.keywords.get("min_confidence", 0)
        elif sender:
            sender.check_pin(member, parse_options(keywords, converting=True))
        with _prepare(member, keywords, sender and sender.outlook) as conversion:
            if sure and sure.sha256 != digest(conversion.chunks()):
                detail = (
                    f"It reads as {sure.verdict.encoding} with confidence {sure.verdict.confidence:g}, "
                    f"and {conversion.verdict.encoding} gives other text. Use --accept to overrule that."
                )
                raise Error("other_reading", detail, verdict=sure.verdict)
            yield conversion, keywords


@contextmanager
def _prepare(member: Member, keywords: Keywords, outlook: Outlook | None = None) -> Iterator[Conversion]:
    options = replace(parse_options(keywords, converting=True), outlook=outlook)
    with prepare_conversion(text_of(member, options), options) as conversion:
        yield conversion


class _Reading(NamedTuple):
    verdict: Verdict
    sha256: str


def _sure_reading(member: Member, keywords: Keywords) -> _Reading | None:
    """What the bytes say with no encoding named, if they are sure. Raises `not_text` if they are binary."""
    errors = "repair" if keywords.get("errors") == "repair" else "replace"
    unnamed = keywords | _NO_GATE | dict.fromkeys(("encoding", "include", "exclude", "profile"))
    with _prepare(member, unnamed | {"errors": errors}) as conversion:
        is_sure = conversion.verdict.confidence >= max(PASSING, keywords["min_confidence"])
        return _Reading(conversion.verdict, digest(conversion.chunks())) if is_sure else None


def _past_bad_bytes(member: Member, keywords: Keywords) -> Keywords:
    """The option that lets mixed or damaged bytes through, if they need one."""
    try:
        with _prepare(member, keywords):
            return {}
    except Error as problem:
        if problem.code not in ("undecodable", "mixed_encodings"):
            raise
    return {"errors": "replace" if keywords.get("encoding") else "repair"}


def _lasting(keywords: Keywords, verdict: Verdict) -> Keywords:
    """The options for a decision. A plain reading is named, so that no later guess can change it."""
    options = {name: value for name, value in keywords.items() if name not in ("scan", "explain")}
    if verdict.encoding and not any(note.code in ("repaired", "ungarbled") for note in verdict.notes):
        options |= {"encoding": verdict.encoding, "errors": "replace", "ungarble": False, **_NO_GATE}
    return options


class _Outcome(NamedTuple):
    copy: Copy
    sha256: str
    results: list[Result]
    decisions: list[Decision]


def release(
    folders: Folders, names: Sequence[str], ruling: Ruling, is_stopping: Callable[[], bool] = bool
) -> Generator[Result]:
    """A result for each held file, or for each member of a held archive. Raises Error before any work.

    With a roster, the senders learn from the ruling, and those of their other files that then pass follow.
    """
    quarantine = folders.quarantine
    assert quarantine
    keywords = dict(ruling.keywords)
    parse_work(keywords, keywords.pop("filename_encoding", None))
    if ruling.accept and not names:
        raise Error(
            "invalid_option", "--accept lifts the whole gate, so it needs the name of what to release."
        )
    read_decisions(quarantine)
    held = list(copies_in(quarantine, [folders.target.identity()]))
    copies = _named(quarantine, held, names)
    lessons: dict[str, list[Vote]] = {}
    try:
        for result in _release(folders, copies, ruling, is_stopping):
            if result.sender and ruling.teaches() and (vote := _vote(result, ruling)):
                votes = lessons.setdefault(result.sender, [])
                votes += [vote] * (vote not in votes)
            yield result
    finally:
        if ruling.roster:
            ruling.roster.teach(lessons)
    # What else the person allowed was meant for the named files alone.
    plain, named = Ruling({}, roster=ruling.roster), {copy.name for copy in copies}
    others = [copy for copy in held if (sender := plain.sender(copy)) and sender.name in lessons]
    for result in _release(folders, [each for each in others if each.name not in named], plain, is_stopping):
        if result.status != "held":
            yield result


def _vote(result: Result, ruling: Ruling) -> Vote | None:
    """What a released file teaches. ASCII teaches nothing."""
    verdict = result.verdict
    if result.error or not verdict or not verdict.encoding:
        return None
    if any(note.code == "ascii_only" for note in verdict.notes):
        return None
    pages = [part.encoding for part in verdict.parts if part.encoding != "UTF-8"]  # the parts in doubt
    is_named = pages or "encoding" in ruling.keywords
    return {[*pages, verdict.encoding][0]: 1.0} if is_named else vote_for(verdict)


def _release(
    folders: Folders, copies: list[Copy], ruling: Ruling, is_stopping: Callable[[], bool]
) -> Generator[Result]:
    quarantine = folders.quarantine
    assert quarantine
    for start in range(0, len(copies), _RECORDED_TOGETHER):
        group = []
        try:
            for copy in takewhile(lambda _: not is_stopping(), copies[start : start + _RECORDED_TOGETHER]):
                group.append(_convert(folders, copy, ruling))
        finally:  # also when a signal ends the run, since these outputs are on disk
            yield from _conclude(quarantine, group)


def _conclude(quarantine: Place, group: list[_Outcome]) -> list[Result]:
    """A copy goes last, so that a release that is cut short can be run again."""
    try:
        if decisions := [decision for outcome in group for decision in outcome.decisions]:
            record(quarantine, decisions)
    except Error as problem:
        return [_kept(result, problem) for outcome in group for result in outcome.results]
    return [result for outcome in group for result in _finish(quarantine, outcome)]


def _finish(quarantine: Place, outcome: _Outcome) -> list[Result]:
    try:
        if all(result.status == "converted" for result in outcome.results):
            with failing_as("unwritable"):
                custody.discard(quarantine, outcome.copy, outcome.copy.origin.path, outcome.sha256)
    except Error as problem:
        return [_kept(result, problem) for result in outcome.results]
    return outcome.results


def _kept(result: Result, problem: Error) -> Result:
    """For a file whose output is written, but which could not leave the quarantine."""
    detail = f"Its output is written, but the quarantine cannot be changed: {problem.detail}"
    return result if result.error else replace(result, status="failed", error=Error(problem.code, detail))


def _convert(folders: Folders, copy: Copy, ruling: Ruling) -> _Outcome:
    try:
        with failing_as("unreadable"), copy.place.open() as file:
            outcome = _Outcome(copy, digest(chunks_of(file)), [], [])
        for member in ruling.members(copy):
            outcome.results.append(_convert_member(folders, member, ruling, outcome))
    except Error as problem:
        outcome = _Outcome(copy, "", [Result.of(copy.place.name, None, bare_error(problem), "failed")], [])
    if sender := ruling.sender(copy):
        outcome.results[:] = [replace(result, sender=sender.name) for result in outcome.results]
    return outcome


def _convert_member(folders: Folders, member: Member, ruling: Ruling, outcome: _Outcome) -> Result:
    copy, output = outcome.copy, None
    name, path = member.name_under(copy.place.name), member.name_under(copy.origin.path)
    try:
        if member.problem:
            raise member.problem
        output = output_path(path, unpack=ruling.on_top_of(copy)["unpack"])
        sha256 = digest(member.read()) if member.name else outcome.sha256
        with ruling.conversion(copy, member) as (conversion, keywords), snapshot(conversion.chunks()) as text:
            with failing_as("unwritable"):
                written = custody.add_output(folders, output, text, member.access)
            outcome.decisions.append(Decision(path, sha256, _lasting(keywords, conversion.verdict)))
            return Result.of(name, conversion.verdict, None, "converted", written.name)
    except Exception as problem:
        error, earlier = bare_error(problem), None
    with suppress(Exception):
        earlier = folders.earlier_output(output) if output else None
    if error.code in REFUSALS:
        return Result.of(name, error.verdict, error, "held", copy.place.name, earlier)
    return Result.of(name, error.verdict, error, "failed", None, earlier)


def _named(quarantine: Place, copies: list[Copy], names: Sequence[str]) -> list[Copy]:
    """The copies that these files, folders and globs stand for. With no name, all."""
    below: dict[str, list[str]] = {".": [copy.name for copy in copies]}
    for copy in copies:
        above = copy.name
        while above.strip("/"):
            below.setdefault(above, []).append(copy.name)
            above = posixpath.dirname(above)

    def matching(name: str) -> list[str]:
        if held := below.get(posixpath.normpath(name)):
            return held
        with failing_as("unreadable"):
            matches = () if os.path.isabs(name) else quarantine.matches(name)
            return [held for match, _, _ in matches for held in below.get(match, ())]

    # A shell completes a name from the working folder, and its `*` takes in the quarantine's own records.
    records = {DECISIONS, *(copy.name + REASON_SUFFIX for copy in copies)}
    chosen: set[str] = set()
    unheld = []
    for name in names:
        inside = name and posixpath.relpath(name, quarantine.name)
        chosen.update(found := name and (matching(name) or matching(inside)))
        unheld += [name] if not found and inside not in records else []
    if unheld or (names and not chosen):
        name = valid_text((unheld or names)[0])
        raise Error("no_files", f"No file is held as {name!r} in {valid_text(quarantine.name)}.")
    return [copy for copy in copies if not names or copy.name in chosen]
