"""A verdict on every file of a drop."""

from collections.abc import Generator, Iterable, Iterator

from bytetell.detector import examine
from bytetell.errors import Error
from bytetell.files.batches import Runner, Task, Work, bare_error
from bytetell.files.listing import Found, expand, files_under
from bytetell.files.places import PathLike, Place
from bytetell.files.reading import Watch, members_of
from bytetell.files.senders import Sender
from bytetell.options import Options
from bytetell.results import Result
from bytetell.verdict import Verdict


class Detecting(Work[Result]):
    """With the keywords `min_confidence` or `fail_on`, a verdict may also have an error."""

    def run(
        self, paths: Iterable[PathLike | Place], runner: Runner, senders: PathLike | None = None
    ) -> Generator[Result]:
        """Raises Error, before any work, if the options or the senders file cannot be used."""
        options, _ = self.parsed()
        if senders is None and not options.profile:
            return runner.run(self, map(Task, _files(paths)))
        from bytetell.files.roster import roster_at  # a plain run starts sooner without these
        from bytetell.files.survey import run_by_sender

        roster, paths = roster_at(senders, self.keywords), list(paths)
        return run_by_sender(self, _files(paths), map(Task, _files(paths)), roster, runner)

    def results(self, tasks: Iterable[Task], watch: Watch | None = None) -> Iterator[Result]:
        options, filename_encoding = self.parsed()
        for task in tasks:
            for member in members_of(
                task.found, options, filename_encoding, watch, rereads=bool(task.senders)
            ):
                name, sender = member.name_under(task.found.place.name), task.sender(member.name)
                try:
                    own = sender.options(self.keywords) if sender else options
                    if sender:
                        sender.check_pin(member, own)
                    verdict = examine(member.content(), own)
                    result = Result.of(name, self._gated(verdict, options), sender=sender and sender.name)
                except Exception as problem:
                    result = _failure(name, bare_error(problem), sender)
                yield result

    def lost(self, task: Task, problem: Error) -> Result:
        return _failure(task.found.place.name, problem, task.sender())

    def _gated(self, verdict: Verdict, options: Options) -> Verdict:
        if "min_confidence" in self.keywords or options.fail_on:
            from bytetell.conversion import refuse_notes, require_sure_text

            if "min_confidence" in self.keywords:
                require_sure_text(verdict, options.min_confidence)
            refuse_notes(verdict.notes, options.fail_on, verdict)
        return verdict


def _files(paths: Iterable[PathLike | Place]) -> Iterator[Found]:
    for path in paths:
        for root in [Found(path, "")] if isinstance(path, Place) else expand(path):
            yield from files_under(root)


def _failure(name: str, problem: Error, sender: Sender | None) -> Result:
    return Result.of(name, problem.verdict, problem, sender=sender and sender.name)
