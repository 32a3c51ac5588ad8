"""The speed targets of `make bench`, each as a ratio to a peer in the same run.

python -m benchmarks.speed cases      # this table alone
"""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from benchmarks.detectors import Detector, detector
from benchmarks.prose import CHUNK, RUSSIAN, prose
from benchmarks.timing import SCRIPTS, best_times, command_seconds, met, print_machine, print_table, seconds
from tests.cases import JUDGED_BYTES, case_files, load

RIVALS = "bytetell", "chardet"
# How many times as fast as chardet a verdict should be.
SET_TARGETS = {"snippets": 8, "tables": 12, "wild": 12}
PLAIN_TARGETS = {"UTF-8": 1.5, "ASCII": 2}
PLAIN_ROUNDS = 200  # a verdict takes microseconds, so its best needs many
COMMAND_ROUNDS = 10


def _row(work: str, peer: str, ours: float, theirs: float, target: float) -> list[str]:
    times = f"{ours * 1e6:,.0f}", f"{theirs * 1e6:,.0f}"
    return [work, peer, *times, f"{theirs / ours:.2f}×", f"{target}×", met(theirs >= target * ours)]


def _set_rows(mean_seconds: Mapping[str, Mapping[str, float]]) -> Iterator[list[str]]:
    for title, times in mean_seconds.items():
        if title in SET_TARGETS and "chardet" in times:
            yield _row(title, "chardet", times["bytetell"], times["chardet"], SET_TARGETS[title])


def _plain_rows() -> Iterator[list[str]]:
    for kind, target in PLAIN_TARGETS.items():
        data = next(prose(kind, CHUNK)).rpartition(b"\n")[0].ljust(CHUNK, b"\n")  # with no cut character
        rivals = (partial(seconds, detector(name), data) for name in RIVALS)
        yield _row(f"64 KB of {kind}", "chardet", *best_times(*rivals, rounds=PLAIN_ROUNDS), target)


def _command_row() -> list[str]:
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(RUSSIAN.encode("cp1251"))
        ours, theirs = best_times(
            partial(command_seconds, SCRIPTS / "bytetell", "detect", file.name),
            partial(command_seconds, SCRIPTS / "chardetect", file.name),
            rounds=COMMAND_ROUNDS,
        )
    return _row("`bytetell detect` on a small file", "chardetect", ours, theirs, 1)


def print_targets(mean_seconds: Mapping[str, Mapping[str, float]]) -> None:
    """`mean_seconds` is by set, and then by detector."""
    header = ["Work", "Peer", "bytetell, µs", "Peer, µs", "Times as fast", "Target", "Met"]
    print_table("Speed targets", header, [*_set_rows(mean_seconds), *_plain_rows(), _command_row()])


def _mean_seconds(path: Path) -> dict[str, float]:
    samples = [case.data[: JUDGED_BYTES + 1] for case in load(path)]

    def detect_all(detect: Detector) -> None:
        for sample in samples:
            detect(sample)

    rivals = (partial(seconds, detect_all, detector(name)) for name in RIVALS)
    return {name: time / len(samples) for name, time in zip(RIVALS, best_times(*rivals), strict=True)}


if __name__ == "__main__":
    print_machine()
    paths = {path.name.partition(".")[0]: path for path in case_files(list(map(Path, sys.argv[1:])))}
    print_targets({title: _mean_seconds(path) for title, path in paths.items() if title in SET_TARGETS})
