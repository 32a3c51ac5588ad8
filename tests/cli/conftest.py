import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from bytetell.cli import main


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capfdbinary):
    """Runs the command in this process, which saves loading the model for each test."""

    def call(*arguments):
        handlers = {
            number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
        }
        try:
            code = main(arguments)
        except SystemExit as stop:
            code = stop.code
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        out, err = capfdbinary.readouterr()
        return SimpleNamespace(code=code, out=out.decode(), err=err.decode())

    return call


@pytest.fixture
def spawn():
    """Starts the command as a process, with pipes unless told otherwise."""
    started = []

    def start(*arguments, **streams):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, "-Bm", "bytetell", *arguments], **pipes | streams))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
