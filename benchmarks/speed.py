"""The speed targets of `make bench`, each as a ratio to a peer in the same run."""

import tempfile
from collections.abc import Iterator, Mapping
from functools import partial

from benchmarks.detectors import detector
from benchmarks.prose import CHUNK, RUSSIAN, prose
from benchmarks.timing import SCRIPTS, best_times, command_seconds, met, print_table, seconds

COMPILED_PEERS = ("cchardet", "chardetng")
# By set: how many times as fast as the fastest of some peers a verdict should be.
SET_TARGETS = {
    "snippets": {("chardet",): 10},
    "tables": {("chardet",): 20, ("chardetng",): 1},
    "wild": {("chardet",): 25, COMPILED_PEERS: 8},
    "breadth": {("chardet",): 6, COMPILED_PEERS: 1},
}
PLAIN_TARGET = 1.5
PLAIN_ROUNDS = 200  # a verdict takes microseconds, so its best needs many
COMMAND_ROUNDS = 10


def _row(work: str, peer: str, ours: float, theirs: float, target: float) -> list[str]:
    times = f"{ours * 1e6:,.0f}", f"{theirs * 1e6:,.0f}"
    return [work, peer, *times, f"{theirs / ours:.2f}×", f"{target}×", met(theirs >= target * ours)]


def _set_rows(mean_seconds: Mapping[str, Mapping[str, float]]) -> Iterator[list[str]]:
    for title, times in mean_seconds.items():
        for peers, target in SET_TARGETS.get(title, {}).items():
            if set(peers) <= set(times):
                fastest = min(peers, key=times.get)
                yield _row(title, fastest, times["bytetell"], times[fastest], target)


def _plain_rows() -> Iterator[list[str]]:
    for kind in ("ASCII", "UTF-8"):
        data = next(prose(kind, CHUNK)).rpartition(b"\n")[0].ljust(CHUNK, b"\n")  # with no cut character
        rivals = (partial(seconds, detector(name), data) for name in ("bytetell", "chardet"))
        yield _row(f"64 KB of {kind}", "chardet", *best_times(*rivals, rounds=PLAIN_ROUNDS), PLAIN_TARGET)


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


if __name__ == "__main__":  # only the rows that need no cases
    print_targets({})
