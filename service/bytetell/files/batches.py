"""Runs the work on a drop's files, here or on an executor, and gives the results in the inputs' order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from bytetell.encodings.catalogue import Encoding
from bytetell.errors import Error
from bytetell.files.listing import Found
from bytetell.files.places import as_error
from bytetell.files.reading import Watch
from bytetell.options import Options, parse_options

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from bytetell.files.history import History
    from bytetell.files.senders import Sender, Senders

# A batch should outlast the cost of sending it, about a millisecond, many times over.
_BATCH_FILES = 48
_BATCH_BYTES = 2 * 1024 * 1024
BATCHES_IN_FLIGHT = 32

Answer = TypeVar("Answer")  # what a work gives for each file


class Task(NamedTuple):
    found: Found
    output: str = ""  # below the output folder
    history: History | None = None
    senders: Senders | None = None

    def sender(self, member: str = "") -> Sender | None:
        """Of the file, or of this member of it. None where files are judged alone."""
        path = f"{self.found.relative}/{member}" if member else self.found.relative
        return self.senders and self.senders.of(path)


@dataclass(frozen=True)
class Work(ABC, Generic[Answer]):
    """What to do with each file. It holds the caller's keywords, since `Options` cannot cross processes."""

    keywords: Mapping[str, object]
    filename_encoding: str | None

    def parsed(self) -> tuple[Options, Encoding | None]:
        return parse_work(self.keywords, self.filename_encoding)

    @abstractmethod
    def results(self, tasks: Iterable[Task], watch: Watch | None = None) -> Iterator[Answer]:
        """At least one for each task, whatever goes wrong with it."""

    @abstractmethod
    def lost(self, task: Task, problem: Error) -> Answer:
        """For a task whose worker gave no answer."""


def parse_work(keywords: Mapping[str, object], filename_encoding: object) -> tuple[Options, Encoding | None]:
    """The options, and the encoding of the names in archives."""
    try:
        names = parse_options({"fallback": filename_encoding}).fallback
    except Error as problem:
        raise Error(problem.code, problem.detail.replace("fallback", "filename_encoding", 1)) from None
    return parse_options(keywords, converting=True), names


def portable(keywords: Mapping[str, object]) -> dict[str, object]:
    """The keywords that are set, with any iterable as a list, which can be sent and read again."""
    return {
        name: list(value) if isinstance(value, Iterable) and not isinstance(value, str) else value
        for name, value in keywords.items()
        if value is not None
    }


def bare_error(problem: Exception) -> Error:
    """The error for a result: without the traceback, which would keep the file's bytes alive."""
    error = as_error(problem, "unreadable" if isinstance(problem, OSError) else "internal_error")
    return Error(error.code, error.detail, verdict=error.verdict, offset=error.offset, line=error.line)


@dataclass(frozen=True)
class Runner:
    """With no executor the work is done here, and `watch` is told of the bytes as they are read.

    Once `is_stopping`, it starts nothing new, and still gives the result of all that it has done.
    """

    executor: Executor | None = None
    in_flight: int = BATCHES_IN_FLIGHT
    watch: Watch | None = None
    is_stopping: Callable[[], bool] = bool

    def run(self, work: Work[Answer], tasks: Iterable[Task]) -> Generator[Answer]:
        if self.executor is None:
            for result in work.results(tasks, self.watch):
                yield result
                if self.is_stopping():
                    break
            return
        pending: deque[tuple[list[Task], Future[list[Answer]]]] = deque()
        try:
            for batch in takewhile(lambda _: not self.is_stopping(), batches(tasks)):
                pending.append((batch, _submit(self.executor, work, batch)))
                while pending and (len(pending) >= self.in_flight or pending[0][1].done()):
                    yield from self._collect(work, *pending.popleft())
            while pending:
                yield from self._collect(work, *pending.popleft())
        finally:
            for _, future in pending:
                future.cancel()

    def _collect(self, work: Work[Answer], batch: list[Task], future: Future[list[Answer]]) -> list[Answer]:
        if self.watch:
            self.watch(sum(task.found.size for task in batch))
        try:
            return future.result()
        except Exception as problem:
            lost = Error("worker_lost", f"Its worker gave no answer. {as_error(problem, '').detail}")
            return [work.lost(task, lost) for task in batch]


def _submit(executor: Executor, work: Work[Answer], batch: list[Task]) -> Future[list[Answer]]:
    from concurrent.futures import Future

    try:
        return executor.submit(_run_batch, work, batch)
    except Exception as problem:  # the pool is broken, but the remaining inputs still get their results
        future: Future[list[Answer]] = Future()
        future.set_exception(problem)
        return future


def _run_batch(work: Work[Answer], batch: list[Task]) -> list[Answer]:
    return list(work.results(batch))


def batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """Each may hold one file more than the last, so that a small drop also spreads over the workers."""
    batch: list[Task] = []
    most, size = 1, 0
    for task in tasks:
        batch.append(task)
        size += task.found.size
        if len(batch) == most or size >= _BATCH_BYTES:
            yield batch
            batch, most, size = [], min(most + 1, _BATCH_FILES), 0
    if batch:
        yield batch
