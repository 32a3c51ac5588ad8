"""Runs the service under gunicorn."""

import gc
import os
import resource
import shutil
import tempfile
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from bytetell.errors import Error
from bytetell.kernel import COMPILED
from bytetell.server.logs import JsonLogger
from bytetell.server.readiness import check_detector
from bytetell.server.settings import Settings, load_settings
from bytetell.server.spools import SpoolBudget
from bytetell.server.worker import MOST_CONNECTIONS, Worker, hold_signals_while_booting, note_status

# An idle connection's life, which gunicorn also takes as the time for a request's headers to arrive.
KEEP_ALIVE_SECONDS = 5
# Metrics and heartbeats are kept in memory, so that a spool disk that fills up cannot crash a worker.
_SHARED_MEMORY = Path("/dev/shm")


def _allow_open_files() -> None:
    """The usual soft limit of 1,024 is less than a worker's connections, spools and origins need."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * MOST_CONNECTIONS, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._state = tempfile.mkdtemp(
            prefix="bytetell-", dir=_SHARED_MEMORY if _SHARED_MEMORY.is_dir() else None
        )
        self._spools = SpoolBudget(settings.spool_budget)
        self._listening = False
        super().__init__()

    def load_config(self) -> None:
        config = {
            "bind": self.settings.bind,
            "workers": self.settings.workers,
            "worker_class": Worker,
            "worker_tmp_dir": self._state,
            "keepalive": KEEP_ALIVE_SECONDS,
            "graceful_timeout": self.settings.longest_request,
            "control_socket_disable": True,  # it would write under the home folder
            "logger_class": JsonLogger,
            "when_ready": self._when_ready,
            "pre_fork": self._open_account,
            "child_exit": lambda _, worker: self._spools.close_account(worker.spool_account),
            "post_request": note_status,
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def _when_ready(self, master: Any) -> None:
        self._listening = True
        if not COMPILED:
            master.log.warning(
                "The kernel is uncompiled, so verdicts are the same but far slower. "
                "Install a C compiler and Python's headers, and then install bytetell again."
            )

    def _open_account(self, master: Any, worker: Worker) -> None:
        taken = {other.spool_account for other in master.WORKERS.values()}
        worker.spool_account = self._spools.open_account(taken)

    def load(self) -> WSGIApplication:
        # Each worker imports the application after gevent has patched its sockets and locks.
        from bytetell.server.app import create_app

        return create_app(self.settings, self._spools)

    def run(self) -> None:
        master = os.getpid()
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = self._state
        try:
            check_detector()  # loads the model once, for every worker to share
            gc.freeze()  # or a worker's collections would copy the shared pages
            _allow_open_files()
            hold_signals_while_booting()
            super().run()
        except SystemExit as leaving:
            if os.getpid() != master:
                # Workers leave through here too. Python's teardown would trip over gevent's patched locks.
                os._exit(int(leaving.code or 0))
            if not self._listening:  # gunicorn has logged the cause
                detail = f"BYTETELL_BIND: Cannot listen on {self.settings.bind}."
                raise Error("invalid_option", detail) from None
            raise
        finally:
            if os.getpid() == master:
                shutil.rmtree(self._state)


def serve() -> None:
    """Serves until stopped. Raises `Error` for a bad setting."""
    Server(load_settings()).run()
