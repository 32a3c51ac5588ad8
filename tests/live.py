"""The real service, started as a user starts it, on a free loopback port."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parent.parent
# `make test-lowest` runs the service from another environment than the tests.
PYTHON = os.environ.get("SERVICE_PYTHON", sys.executable)
SERVE = (PYTHON, "-m", "bytetell", "serve")


def wait_for(condition, seconds=30, pause=0.02):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def service_environment(**settings):
    """This process's environment, with only the given BYTETELL_* settings."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("BYTETELL_")}
    settings = {"bind": "127.0.0.1:0", "workers": 1} | settings
    return inherited | {f"BYTETELL_{name.upper()}": str(value) for name, value in settings.items()}


class LiveServer:
    """Keywords are settings: `token="x"` sets BYTETELL_TOKEN. Leaving the context stops the server."""

    def __init__(self, folder, *, command=SERVE, environment=None, **settings):
        self.log_path = folder / "server.log"
        self.spool = folder / "spool"
        self.spool.mkdir()
        variables = service_environment(**settings) | {"TMPDIR": str(self.spool)} | (environment or {})
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(command, cwd=ROOT, env=variables, stdout=log, stderr=log)
        try:
            self.port = int(wait_for(self._announced_port))
            self.url = f"http://127.0.0.1:{self.port}"
            self._wait_until_ready()
        except BaseException:
            self.stop()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def _announced_port(self):
        assert self.process.poll() is None, self.log
        return (match := re.search(r"Listening at: \S+:(\d+)", self.log)) and match[1]

    def _wait_until_ready(self):
        with self.connect() as connection:
            connection.sendall(b"GET /readyz HTTP/1.0\r\n\r\n")
            with suppress(ConnectionError):
                if b" 200 " in connection.makefile("rb").readline():
                    return
        raise AssertionError(self.log)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=30)

    @property
    def log(self):
        return self.log_path.read_text("utf-8")

    def events(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1]]

    def workers(self):
        """The process ids of every worker started so far."""
        return [int(pid) for pid in re.findall(r"Booting worker with pid: (\d+)", self.log)]

    def peak_worker_megabytes(self):
        """The most that any worker has had resident, the pages shared with the master included."""
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in self.workers())
        return max(map(int, re.findall(r"VmHWM:\s*(\d+)", statuses))) * 1024 / 10**6

    def spool_sizes(self):
        """The size of each temporary file that a worker has open. Linux only."""
        sizes = []
        for descriptor in (each for pid in self.workers() for each in Path(f"/proc/{pid}").glob("fd/*")):
            with suppress(OSError):  # it was closed meanwhile
                if descriptor.readlink().parent == self.spool:
                    sizes.append(descriptor.stat().st_size)
        return sizes

    def kill_worker(self, pid):
        assert pid in self.workers()
        os.kill(pid, signal.SIGKILL)

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # at once, where SIGTERM would wait for open requests
        self.process.wait(30)
