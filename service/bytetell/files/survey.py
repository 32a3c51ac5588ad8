"""A first, light pass over a drop, which hears each sender's files together and learns from them."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import NamedTuple

from bytetell.detector.siblings import Clue, Siblings, clue_in
from bytetell.errors import Error
from bytetell.files.batches import Runner, Task, Work
from bytetell.files.listing import Found
from bytetell.files.places import LocalPlace
from bytetell.files.reading import Watch, members_of
from bytetell.files.roster import Roster
from bytetell.files.senders import Routes, Sender, Senders
from bytetell.options import parse_options
from bytetell.profiles import Outlook
from bytetell.results import Result, valid_text


class _Heard(NamedTuple):
    sender: str
    clue: Clue | None


@dataclass(frozen=True)
class _Surveying(Work[_Heard]):
    routes: Routes | None  # None where all files are one sender's

    def results(self, tasks: Iterable[Task], watch: Watch | None = None) -> Iterator[_Heard]:
        options, filename_encoding = self.parsed()
        for found, *_ in tasks:
            for member in members_of(found, options, filename_encoding, watch):
                clue, path = None, member.name_under(found.relative)
                with suppress(Exception):  # the second pass reports it
                    clue = clue_in(member.content(), options)
                yield _Heard(self.routes.sender(path, found.sender()) if self.routes else "", clue)

    def lost(self, task: Task, problem: Error) -> _Heard:
        return _Heard(
            self.routes.sender(task.found.relative, task.found.sender()) if self.routes else "", None
        )


def run_by_sender(
    work: Work[Result], files: Iterable[Found], tasks: Iterable[Task], roster: Roster | None, runner: Runner
) -> Generator[Result]:
    """Surveys `files`, and then runs `tasks`, which are for the same files.

    With no roster, they all have the one sender of the option `profile`.
    """
    own = roster and roster.place.path  # it may lie in the input
    senders_of = _survey(work, (found for found in files if found.place.path != own), roster, runner)
    if not runner.is_stopping():
        tasks = (task for task in tasks if task.found.place.path != own)
        yield from runner.run(work, (task._replace(senders=senders_of(task.found)) for task in tasks))


def _survey(
    work: Work[Result], files: Iterable[Found], roster: Roster | None, runner: Runner
) -> Callable[[Found], Senders | None]:
    """What is learned is saved at once, so a senders file that cannot be written stops the run early."""
    surveying = _Surveying(work.keywords, work.filename_encoding, roster.routes if roster else None)
    heard: dict[str, Siblings] = defaultdict(Siblings)
    with closing(runner.run(surveying, map(Task, filter(_can_be_reread, files)))) as results:
        for name, clue in results:
            heard[roster.named(name) if roster else name].add(clue)
    if not roster:
        options, _ = work.parsed()
        assert options.profile
        everyone = Senders(Sender(None, {}, heard[""].outlook(options.profile, options)))
        return lambda found: everyone if _can_be_reread(found) else None
    known = {} if runner.is_stopping() else _learn(roster, heard, work.keywords)

    def sender(name: str) -> Sender:
        """One whose files came after the survey has only its past."""
        return known.get(roster.named(name)) or roster.sender(name)

    routed = {name: sender(name) for _, name in roster.routes.globs}
    return lambda found: Senders(sender(valid_text(found.sender())), roster.routes, routed)


def _can_be_reread(found: Found) -> bool:
    """The survey would use up a pipe or standard input."""
    is_stream = isinstance(found.place, LocalPlace) and not os.path.isfile(found.place.path)
    return bool(found.relative) and not found.problem and not is_stream


def _learn(
    roster: Roster, heard: Mapping[str, Siblings], keywords: Mapping[str, object]
) -> dict[str, Sender]:
    drops = {}
    for name, siblings in heard.items():
        # A named encoding says nothing of tonight's bytes, which may refute it.
        options = parse_options({**keywords, **roster.keywords(name), "encoding": None}, converting=True)
        drops[name] = siblings.digest(), siblings.votes(options)
    return {
        name: Sender(name, roster.keywords(name), Outlook(past, past.prior(drops[name][1])))
        for name, past in roster.learn(drops).items()
    }
