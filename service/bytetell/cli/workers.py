"""The executors behind `--jobs` and `--scheduler`."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bytetell.errors import Error
from bytetell.files.batches import BATCHES_IN_FLIGHT, Runner
from bytetell.files.reading import Watch

_BATCHES_A_WORKER = 4  # results come in order, so the others need work in hand while one is slow


@contextmanager
def runner_for(
    arguments: Namespace, watch: Watch, is_stopping: Callable[[], bool] = bool
) -> Iterator[Runner]:
    if arguments.scheduler:
        with _dask_client(arguments.scheduler) as client:
            yield Runner(
                client.get_executor(pure=False),
                _in_flight(sum(client.nthreads().values())),
                watch,
                is_stopping,
            )
    elif arguments.jobs > 1:
        from bytetell.cli.processes import Processes, processes

        with processes(arguments.jobs) as workers:
            yield Processes(None, _in_flight(arguments.jobs), watch, is_stopping, workers)
    else:
        yield Runner(watch=watch, is_stopping=is_stopping)


def _in_flight(workers: int) -> int:
    return max(BATCHES_IN_FLIGHT, workers * _BATCHES_A_WORKER)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        detail = "--scheduler needs the extra bytetell[dask]. Install it with pip."
        raise Error("missing_extra", detail) from None
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise Error("worker_lost", f"The scheduler at {address} cannot be reached: {problem}.") from None
