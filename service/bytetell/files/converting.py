"""Converts a drop. Every input ends in one way: converted, held or failed."""

import posixpath
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from bytetell.conversion import prepare_conversion
from bytetell.errors import Error
from bytetell.files import custody
from bytetell.files.batches import Runner, Task, Work, bare_error
from bytetell.files.decisions import DECISIONS, read_decisions
from bytetell.files.destinations import Claims, Folders, output_path
from bytetell.files.history import Histories, Past
from bytetell.files.listing import Found, expand, files_under
from bytetell.files.members import Member
from bytetell.files.places import PathLike, Place, failing_as
from bytetell.files.quarantine import (
    DEFAULTS,
    REASON_SUFFIX,
    Copy,
    Origin,
    encode_reason,
    family,
    has_bytes,
    read_reason,
)
from bytetell.files.reading import Watch, members_of, text_of
from bytetell.files.roster import roster_at
from bytetell.files.senders import Sender
from bytetell.files.snapshots import snapshot
from bytetell.files.survey import run_by_sender
from bytetell.options import Options, parse_options
from bytetell.results import REFUSALS, Result

_HELD = REFUSALS | {"internal_error", "worker_lost"}


class _Input(NamedTuple):
    """A file, or a member of an archive."""

    name: str
    path: str  # below the input
    output: str  # below the output folder
    found: Found
    member: Member
    past: Past | None
    sender: Sender | None

    @classmethod
    def of(cls, task: Task, member: Member, output: str) -> Self:
        name, path = member.name_under(task.found.place.name), member.name_under(task.found.relative)
        past = task.history.get(family(path)) if task.history else None
        return cls(name, path, output, task.found, member, past, task.sender(member.name))

    @property
    def sender_name(self) -> str | None:
        return self.sender and self.sender.name


@dataclass(frozen=True)
class Converting(Work[Result]):
    folders: Folders

    @classmethod
    def into(
        cls,
        target: PathLike,
        quarantine: PathLike | None,
        keywords: Mapping[str, object],
        filename_encoding: str | None,
    ) -> Self:
        defaults = DEFAULTS if quarantine else {}
        return cls(
            {**defaults, **keywords, "scan": "full"}, filename_encoding, Folders.at(target, quarantine)
        )

    def run(
        self, paths: Iterable[PathLike], runner: Runner, senders: PathLike | None = None
    ) -> Generator[Result]:
        """Raises Error, before any work, if the options, the folders or what they store cannot be used."""
        options, _ = self.parsed()
        roster = roster_at(senders, self.keywords)
        inputs = [expand(path, self.folders.identities()) for path in paths]
        roots = [root for matches in inputs for root in matches]
        for root in roots:
            if root.problem and root.problem.code == "missing_extra":
                raise root.problem
        work = replace(self, folders=self.folders.sparing(roots))
        histories = Histories(
            self.folders.quarantine, {self.folders.target.identity(), *work.folders.sources}
        )
        tasks = work._tasks(inputs, options, histories)
        if not roster and not options.profile:
            return runner.run(work, tasks)
        files = (found for root in roots for found in files_under(root, self.folders.identities()))
        return run_by_sender(work, files, tasks, roster, runner)

    def _tasks(self, inputs: list[list[Found]], options: Options, histories: Histories) -> Iterator[Task]:
        skipped = self.folders.identities()
        with closing(Claims(self.folders, unpack=options.unpack)) as claims:
            for roots in inputs:
                found = None
                for found in (found for root in roots for found in files_under(root, skipped)):
                    yield _task(found, claims, histories)
                if found is None:
                    yield Task(roots[0]._replace(problem=Error("no_files", "No file was found in it.")))

    def results(self, tasks: Iterable[Task], watch: Watch | None = None) -> Iterator[Result]:
        options, filename_encoding = self.parsed()
        for task in tasks:
            with ExitStack() as stack:
                claims = None  # among an archive's members, which only its worker sees
                rereads = bool(self.folders.quarantine or task.senders)
                for member in members_of(task.found, options, filename_encoding, watch, rereads=rereads):
                    name, output = member.name_under(task.found.place.name), task.output
                    sender = task.sender(member.name)
                    try:
                        if member.name:
                            output = ""
                            claims = claims or stack.enter_context(
                                closing(Claims(self.folders, unpack=options.unpack))
                            )
                            with suppress(Error) if member.problem else ExitStack():
                                output = claims.take(
                                    task.found.place, name, member.name_under(task.found.relative)
                                )
                        own = sender.options(self.keywords) if sender else options
                        result = self._settle(_Input.of(task, member, output), own)
                    except Exception as problem:
                        result = self._failed(name, bare_error(problem), output, sender)
                    yield result

    def lost(self, task: Task, problem: Error) -> Result:
        """Nobody knows how far the worker came, so the whole file is held."""
        if self.folders.quarantine and not task.found.problem:
            with (
                suppress(Exception),
                closing(members_of(task.found, Options(scan="full"), None, None)) as whole,
            ):
                return self._hold(_Input.of(task, next(whole), task.output), problem)
        return self._failed(task.found.place.name, task.found.problem or problem, task.output, task.sender())

    def _settle(self, file: _Input, options: Options) -> Result:
        try:
            if file.member.problem:
                raise file.member.problem
            if not file.member.name and file.found.size and _is_quarantines_own(file.found.place):
                raise Error("quarantine_file", "It is a quarantine's own record. Use bytetell release.")
            return (
                self._convert_again(file, file.past, options) if file.past else self._convert(file, options)
            )
        except Exception as problem:
            error = bare_error(problem)
        if not self.folders.quarantine or error.code not in _HELD or not file.output:
            raise error
        return self._hold(file, error)

    def _convert(self, file: _Input, options: Options) -> Result:
        if file.sender:
            file.sender.check_pin(file.member, options)
        with prepare_conversion(text_of(file.member, options), options) as conversion:
            text = _blaming_bytetell(conversion.chunks())
            with failing_as("unwritable"):
                output = custody.write_output(self.folders, file.output, text, file.member.access)
            return Result.of(
                file.name, conversion.verdict, None, "converted", output.name, sender=file.sender_name
            )

    def _convert_again(self, file: _Input, past: Past, options: Options) -> Result:
        """Heeds a decision on these bytes, and then takes their held copy out of the quarantine."""
        quarantine = self.folders.quarantine
        assert quarantine
        with snapshot(file.member.read()) as data:
            file = file._replace(member=file.member._replace(read=data.chunks))
            if decision := past.decision(file.path, data.sha256):
                file = file._replace(sender=file.sender and file.sender._replace(keywords={}))
                decided = parse_options(decision.options, converting=True)
                options = replace(decided, explain=options.explain, outlook=options.outlook)
                if options.unpack and file.member.unpack is None:
                    file = file._replace(
                        output=output_path(file.path, unpack=True), member=file.member.unpacking()
                    )
            result = self._convert(file, options)
        with suppress(Exception):  # the output is there, and the next run tries again
            for copy in past.copies(quarantine, file.path):
                custody.discard(quarantine, copy, file.path, data.sha256)
        return result

    def _hold(self, file: _Input, refusal: Error) -> Result:
        assert self.folders.quarantine
        earlier = self._earlier(file.output)

        def result(copy: str) -> Result:
            return Result.of(
                file.name, refusal.verdict, refusal, "held", copy, earlier, sender=file.sender_name
            )

        options = {**self.keywords, "filename_encoding": self.filename_encoding}
        if file.member.name:
            options["member"] = None  # the copy is that member
        options = {name: value for name, value in options.items() if value is not None and name != "scan"}
        with snapshot(file.member.read()) as data, failing_as("unwritable"):
            copies: Iterable[Copy] = file.past.copies(self.folders.quarantine, file.path) if file.past else ()
            sender = file.sender_name or file.found.sender()
            origin = Origin(file.path, sender, options, self.folders.target_from_quarantine(), data.sha256)
            held = next(
                (copy.place for copy in copies if has_bytes(copy.place, data.sha256)), None
            ) or custody.hold(
                self.folders,
                origin,
                data,
                file.member.access,
                lambda copy: encode_reason(result(copy.name), origin),
            )
        return result(held.name)

    def _failed(self, name: str, problem: Error, output: str, sender: Sender | None) -> Result:
        earlier = None if problem.code == "same_output" else self._earlier(output)
        return Result.of(
            name, problem.verdict, problem, "failed", None, earlier, sender=sender and sender.name
        )

    def _earlier(self, output: str) -> str | None:
        with suppress(Exception):
            return self.folders.earlier_output(output) if output else None
        return None


def _task(found: Found, claims: Claims, histories: Histories) -> Task:
    if found.problem:
        return Task(found)
    try:
        return Task(
            found, claims.take(found.place, found.place.name, found.relative), histories.of(found.relative)
        )
    except Error as problem:
        return Task(found._replace(problem=problem))


def _blaming_bytetell(text: Iterator[bytes]) -> Iterator[bytes]:
    """The text is made while it is written, but a fault in making it is not the output's."""
    try:
        yield from text
    except Exception as problem:
        raise bare_error(problem) from None


def _is_quarantines_own(place: Place) -> bool:
    """A quarantine that is given as an input must not ship its reasons and decisions."""
    folder, last = place.parent(), posixpath.basename(place.path)
    held = last.removesuffix(REASON_SUFFIX)
    with suppress(Exception):  # then it is an input like any other
        if last == DECISIONS:
            return bool(read_decisions(folder))
        return held not in (last, "") and (folder / held).is_file() and bool(read_reason(folder, held))
    return False
