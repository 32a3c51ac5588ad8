"""Converts a drop. Every input ends in one place: converted, held or failed."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Self

from bytetell.conversion import prepare_conversion
from bytetell.errors import Error
from bytetell.files.batches import Runner, Task, Work, bare_error
from bytetell.files.destinations import RESULT_SUFFIX, Claims, Destination, Folders
from bytetell.files.listing import Found, expand, files_under
from bytetell.files.members import Member
from bytetell.files.places import PathLike, failing_as, locate
from bytetell.files.reading import Watch, members_of
from bytetell.options import Options
from bytetell.results import REFUSALS, Result, encode_json

_WITH_A_QUARANTINE = {"unpack": True, "min_confidence": 0.95, "fail_on": "damage"}


@dataclass(frozen=True)
class Converting(Work):
    folders: Folders

    @classmethod
    def into(
        cls,
        target: PathLike,
        quarantine: PathLike | None,
        keywords: Mapping[str, object],
        filename_encoding: str | None,
    ) -> Self:
        if "" in (target, quarantine):
            raise Error("invalid_option", "A folder to write to needs a name.")
        defaults = _WITH_A_QUARANTINE if quarantine else {}
        folders = Folders(locate(target), locate(quarantine) if quarantine else None)
        return cls({**defaults, **keywords, "scan": "full"}, filename_encoding, folders)

    def run(self, paths: Iterable[PathLike], runner: Runner) -> Generator[Result]:
        """Raises Error, before any work, if the options or folders cannot be used."""
        options, _ = self.parsed()
        inputs = [expand(path, self.folders.identities()) for path in paths]
        roots = [root for matches in inputs for root in matches]
        for root in roots:
            if root.problem and root.problem.code == "missing_extra":
                raise root.problem
        work = type(self)(self.keywords, self.filename_encoding, self.folders.sparing(roots))
        return runner.run(work, work._tasks(inputs, options))

    def _tasks(self, inputs: list[list[Found]], options: Options) -> Iterator[Task]:
        skipped = self.folders.identities()
        with closing(Claims(self.folders, unpack=options.unpack)) as claims:
            for roots in inputs:
                found = None
                for found in (found for root in roots for found in files_under(root, skipped)):
                    yield _task(found, claims)
                if found is None:
                    yield Task(roots[0]._replace(problem=Error("no_files", "No file was found in it.")))

    def results(self, tasks: Iterable[Task], watch: Watch | None = None) -> Iterator[Result]:
        options, filename_encoding = self.parsed()
        for found, destination in tasks:
            with ExitStack() as stack:
                claims = None  # among an archive's members, which only its worker sees
                for member in members_of(found, options, filename_encoding, watch):
                    name, own = member.name_under(found.place.name), destination
                    try:
                        if member.problem:
                            raise member.problem
                        if member.name:
                            claims = claims or stack.enter_context(closing(Claims(self.folders, unpack=True)))
                            own = claims.take(found.place, name, member.name, destination)
                        assert own, "only a file with a problem has no destination"
                        result = self._convert(name, member, own, options)
                    except Exception as problem:
                        result = self.failure(name, bare_error(problem))
                    yield result

    def failure(self, name: str, problem: Error) -> Result:
        return Result.of(name, problem.verdict, problem, "failed")

    def _convert(self, name: str, member: Member, destination: Destination, options: Options) -> Result:
        """Also removes what an earlier run left of this input in the other folder."""
        output = self.folders.target / destination.output
        quarantine = self.folders.quarantine
        try:
            with prepare_conversion(member.content(), options) as conversion, failing_as("unwritable"):
                if quarantine and (quarantine / destination.held).remove():
                    (quarantine / (destination.held + RESULT_SUFFIX)).remove()
                output.write(conversion.chunks())
                return Result.of(name, conversion.verdict, None, "converted", output.name)
        except Error as problem:
            if not quarantine or problem.code not in REFUSALS:
                raise
            refusal = bare_error(problem)
        copy = quarantine / destination.held
        result = Result.of(name, refusal.verdict, refusal, "held", copy.name)
        with failing_as("unwritable"):
            copy.write(member.read())
            try:
                (quarantine / (destination.held + RESULT_SUFFIX)).write([encode_json(result), b"\n"])
                output.remove()
            except BaseException:
                copy.remove()
                raise
        return result


def _task(found: Found, claims: Claims) -> Task:
    if found.problem:
        return Task(found)
    try:
        return Task(found, claims.take(found.place, found.place.name, found.relative))
    except Error as problem:
        return Task(found._replace(problem=problem))
