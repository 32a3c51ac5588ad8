"""The executors behind `--jobs` and `--scheduler`."""

import os
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from bytetell.cli.terminal import on_stop_signals
from bytetell.errors import Error
from bytetell.files.batches import BATCHES_IN_FLIGHT, Runner
from bytetell.files.reading import Watch

_BATCHES_A_WORKER = 4  # results come in order, so the others need work in hand while one is slow


@contextmanager
def runner_for(arguments: Namespace, watch: Watch) -> Iterator[Runner]:
    if not arguments.scheduler and arguments.jobs == 1:
        yield Runner(watch=watch)
        return
    with _cluster(arguments.scheduler) if arguments.scheduler else _processes(arguments.jobs) as runner:
        yield runner._replace(in_flight=max(runner.in_flight, BATCHES_IN_FLIGHT), watch=watch)


@contextmanager
def _processes(count: int) -> Iterator[Runner]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, initializer=_prepare_worker) as pool:
        try:
            pool.submit(int)  # forks now, before fsspec or the progress bar has started a thread
            yield Runner(pool, count * _BATCHES_A_WORKER)
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _prepare_worker() -> None:
    """A worker ends at once when it is told to, and also when the command has been killed."""
    import multiprocessing
    import threading

    from bytetell.files.drafts import discard_drafts

    def stop(*_: object) -> None:
        discard_drafts()
        os._exit(1)

    def stop_with_the_command() -> None:
        if command := multiprocessing.parent_process():
            command.join()
            stop()

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command too, which ends its workers
    signal.signal(signal.SIGTERM, stop)
    on_stop_signals(stop)
    threading.Thread(target=stop_with_the_command, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Runner]:
    try:
        from distributed import Client
    except ImportError:
        detail = "--scheduler needs the extra bytetell[dask]. Install it with pip."
        raise Error("missing_extra", detail) from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise Error("worker_lost", f"The scheduler at {address} cannot be reached: {problem}.") from None
    with client:
        yield Runner(client.get_executor(pure=False), sum(client.nthreads().values()) * _BATCHES_A_WORKER)
