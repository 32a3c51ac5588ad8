"""The results for the files of a batch or an archive. With a profile, they are judged together."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from flask import Response

from bytetell.conversion.spool import Spool
from bytetell.detector import SAMPLE_SIZE, examine
from bytetell.detector.siblings import Siblings, clue_in
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.results import Result
from bytetell.server.capacity import Job
from bytetell.server.downloads import results_response
from bytetell.server.sources.transfer import Transfer, TransferError
from bytetell.streams import take_head


class File(NamedTuple):
    """One file, whose content must be read before the next file is asked for."""

    name: str | None
    content: Generator[bytes]
    options: Options


def batch_response(
    files: Iterable[File], options: Options, job: Job, transfer: Transfer, **others: object
) -> Response:
    """`others` stand beside the results."""
    if options.profile:
        spool, siblings = job.held.enter_context(closing(Spool(None, job.reserve))), Siblings()
        files = [_kept(file, spool, siblings, transfer) for file in files]
        outlook = siblings.outlook(options.profile, options)
        files = [file._replace(options=replace(file.options, outlook=outlook)) for file in files]
        others["profile"] = outlook.learned
    return results_response(map(_result, files), job, transfer, **others)


def _result(file: File) -> Result:
    try:
        with closing(file.content):
            return Result.of(file.name, examine(file.content, file.options))
    except TransferError:
        raise
    except Error as error:
        return Result.of(file.name, error=error)


def _kept(file: File, spool: Spool, siblings: Siblings, transfer: Transfer) -> File:
    """Spools as much of a file as its verdict needs, and hears its clue."""
    start, problems = spool.size, list[Error]()

    def needed() -> Iterator[bytes]:
        with _noting(problems), closing(file.content):
            if file.options.scan == "full":
                yield from file.content
            else:
                yield take_head(file.content, SAMPLE_SIZE + 1)[: SAMPLE_SIZE + 1]

    def again() -> Generator[bytes]:
        if problems:
            raise problems[0]
        yield from spool.blocks(start, end, transfer.pause)

    end = start + sum(map(len, spool.record(needed())))
    siblings.add(None if problems else clue_in(again(), file.options))
    transfer.pause()
    return file._replace(content=again())


@contextmanager
def _noting(problems: list[Error]) -> Iterator[None]:
    """Keeps a file's own error for its result, without the traceback that would keep its bytes alive."""
    try:
        yield
    except TransferError:
        raise
    except Error as error:
        problems.append(Error(error.code, error.detail))
