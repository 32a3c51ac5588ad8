"""What the benchmarks share: processor time at its best, and Markdown tables."""

import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROUNDS = 3  # the best counts, since other work on the machine only ever adds time
SCRIPTS = Path(sys.executable).parent  # where this environment's commands are

Timed = Callable[[], float]  # does some work, and gives the seconds that it took


def _timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


# Reading this clock is a system call, which takes as long as a quick detector does on a short input.
_CLOCK_SECONDS = min(_timed(int) for _ in range(1000))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """The processor time of one call."""
    return _timed(work, *arguments) - _CLOCK_SECONDS


def command_seconds(*command: object) -> float:
    """The processor time of a whole command, the system's share included. Its output is thrown away."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def best_times(*rivals: Timed, rounds: int = ROUNDS) -> list[float]:
    """Each one's best. They take turns, so that a busy spell slows them all."""
    return [min(times) for times in zip(*([timed() for timed in rivals] for _ in range(rounds)), strict=True)]


def print_machine() -> None:
    from bytetell.kernel import COMPILED

    build = "compiled" if COMPILED else "uncompiled"
    machine = f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}; the kernel is {build}. Times are processor time.", flush=True)


def print_row(cells: Sequence[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]] = ()) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print_row(cells)


def met(holds: bool) -> str:
    return "yes" if holds else "NO"
