"""A verdict on every file of a drop."""

from collections.abc import Generator, Iterable, Iterator

from bytetell.detector import examine
from bytetell.errors import Error
from bytetell.files.batches import Runner, Task, Work, bare_error
from bytetell.files.listing import Found, expand, files_under
from bytetell.files.places import PathLike, Place
from bytetell.files.reading import Watch, members_of
from bytetell.options import Options
from bytetell.results import Result
from bytetell.verdict import Verdict


class Detecting(Work):
    """With the keywords `min_confidence` or `fail_on`, a verdict may also have an error."""

    def run(self, paths: Iterable[PathLike | Place], runner: Runner) -> Generator[Result]:
        """Raises Error, before any work, if the options cannot be used."""
        self.parsed()
        roots = (
            root
            for path in paths
            for root in ([Found(path, "")] if isinstance(path, Place) else expand(path))
        )
        return runner.run(self, (Task(found) for root in roots for found in files_under(root)))

    def results(self, tasks: Iterable[Task], watch: Watch | None = None) -> Iterator[Result]:
        options, filename_encoding = self.parsed()
        for found, *_ in tasks:
            for member in members_of(found, options, filename_encoding, watch):
                name = member.name_under(found.place.name)
                try:
                    result = Result.of(name, self._gated(examine(member.content(), options), options))
                except Exception as problem:
                    result = _failure(name, bare_error(problem))
                yield result

    def lost(self, task: Task, problem: Error) -> Result:
        return _failure(task.found.place.name, problem)

    def _gated(self, verdict: Verdict, options: Options) -> Verdict:
        if "min_confidence" in self.keywords or options.fail_on:
            from bytetell.conversion import refuse_notes, require_sure_text

            if "min_confidence" in self.keywords:
                require_sure_text(verdict, options.min_confidence)
            refuse_notes(verdict.notes, options.fail_on, verdict)
        return verdict


def _failure(name: str, problem: Error) -> Result:
    return Result.of(name, problem.verdict, problem)
