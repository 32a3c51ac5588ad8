"""The processes of `--jobs`. Each sends a result as soon as it has it, and none outlives the command."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Generic

from bytetell.cli.stopping import Stopping
from bytetell.errors import Error
from bytetell.files.batches import Answer, Runner, Task, Work, batches

_GRACE_SECONDS = 1  # less than the command's, so that it still hears what its workers did
_POLL_SECONDS = 0.05  # how soon the command passes a signal on
_LOST = Error("worker_lost", "Its worker ended without an answer.")


def _serve(command: Connection) -> None:
    """A worker. It answers a batch with each task's results, and None after each task."""
    threading.Thread(target=_end_with_the_command, daemon=True).start()

    def announced(batch: list[Task]) -> Iterator[Task]:
        for task in batch:
            yield task
            command.send(None)

    with Stopping(_GRACE_SECONDS) as stopping, suppress(EOFError, ConnectionError):
        while not stopping.is_asked():
            if command.poll(_POLL_SECONDS):
                if not (job := command.recv()):
                    return
                for result in job[0].results(announced(job[1]), stopping.check):
                    command.send(result)
                    stopping.check()


def _end_with_the_command() -> None:
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)


@dataclass
class _Batch(Generic[Answer]):
    tasks: deque[Task]  # those that are not done
    results: deque[Answer] = field(default_factory=deque)  # those that are not reported


@dataclass(frozen=True)
class Processes(Runner):
    workers: dict[Connection, multiprocessing.Process] = field(default_factory=dict)

    def run(self, work: Work[Answer], tasks: Iterable[Task]) -> Generator[Answer]:
        waiting, idle = batches(tasks), [each for each in self.workers if not each.closed]
        busy: dict[Connection, _Batch[Answer]] = {}
        pending: deque[_Batch[Answer]] = deque()
        orphans: deque[_Batch[Answer]] = deque()  # what was left of a batch when its worker died
        while True:
            while idle and not self.is_stopping():
                if orphans:
                    batch = orphans.popleft()
                elif len(pending) < self.in_flight and (fresh := next(waiting, None)):
                    pending.append(batch := _Batch(deque(fresh)))
                else:
                    break
                busy[worker := idle.pop()] = batch
                with suppress(OSError):  # reading from it finds that it has ended
                    worker.send((work, list(batch.tasks)))
            while orphans and not busy:  # the run is stopping, or no worker is left
                batch = orphans.popleft()
                batch.results += [work.lost(task, _LOST) for task in batch.tasks if not self.is_stopping()]
                batch.tasks.clear()
            if not pending:
                break
            if self.is_stopping():
                for worker in busy:
                    self.workers[worker].terminate()
            ready = wait(list(busy), _POLL_SECONDS)
            for worker in [worker for worker in busy if worker in ready]:
                if not self._receive(work, worker, batch := busy[worker]):
                    del busy[worker]
                    orphans += [batch] if batch.tasks else []
                elif not batch.tasks:
                    del busy[worker]
                    idle.append(worker)
            while pending and (pending[0].results or not pending[0].tasks):
                if pending[0].results:
                    yield pending[0].results.popleft()
                else:
                    pending.popleft()
        for left in waiting if not self.is_stopping() else ():  # no worker is left
            yield from (work.lost(task, _LOST) for task in left)

    def _receive(self, work: Work[Answer], worker: Connection, batch: _Batch[Answer]) -> bool:
        """Takes one message, and tells whether the worker is still there."""
        try:
            result = worker.recv()
        except (EOFError, OSError):
            worker.close()  # so that a later pass gives it nothing
            in_hand = batch.tasks.popleft()
            if not self.is_stopping():
                batch.results.append(work.lost(in_hand, _LOST))
            return False
        if result:
            batch.results.append(result)
        else:
            done = batch.tasks.popleft()
            if self.watch:
                self.watch(done.found.size)
        return True


@contextmanager
def processes(count: int) -> Iterator[dict[Connection, multiprocessing.Process]]:
    """Starts them now, before fsspec or the progress bar has started a thread that a fork would break."""
    workers = {}
    try:
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                process = multiprocessing.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
            workers[ours] = process
        yield workers
        for worker in workers:
            with suppress(OSError):
                worker.send(None)
    except BaseException:
        for process in workers.values():
            process.terminate()
        raise
    finally:
        for worker, process in workers.items():
            process.join(2 * _GRACE_SECONDS)
            process.kill()
            worker.close()
