"""The processes of `--jobs`, which stop promptly and never outlive the command.

A worker that is killed while it sends a result would leave the pool waiting for the rest. So a signal only
makes it give up its work, which also removes its draft, and the pool then ends it in the usual way.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from bytetell.cli.terminal import on_stop_signals

_GRACE_SECONDS = 2  # after which a worker that was told to stop ends by itself


class _Worker:
    """The state of this process, if it is one."""

    is_working = False
    must_stop = False

    @classmethod
    def start(cls) -> None:
        signal.signal(signal.SIGTERM, cls._stop)
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            signal.signal(signal.SIGINT, cls._stop)
        on_stop_signals(cls._stop)
        threading.Thread(target=cls._stop_with_the_command, daemon=True).start()

    @classmethod
    def run(cls, work: Callable[..., Any], *arguments: Any) -> Any:
        with suppress(SystemExit):
            try:
                cls.is_working = True
                if not cls.must_stop:
                    return work(*arguments)
            finally:
                cls.is_working = False
        raise InterruptedError("a signal stopped it")

    @classmethod
    def _stop(cls, *_: object) -> None:
        if cls.must_stop:  # a second signal must not interrupt the cleaning up
            return
        cls.must_stop = True
        if hasattr(signal, "alarm"):
            signal.alarm(_GRACE_SECONDS)
        if cls.is_working:
            raise SystemExit

    @staticmethod
    def _stop_with_the_command() -> None:
        if command := multiprocessing.parent_process():
            command.join()
            os.kill(os.getpid(), signal.SIGTERM)


class _Pool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return super().submit(_Worker.run, work, *arguments, **keywords)


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with _Pool(count, initializer=_Worker.start) as pool:
        try:
            pool.submit(int)  # forks now, before fsspec or the progress bar has started a thread
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise
