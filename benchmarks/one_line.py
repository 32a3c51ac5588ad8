"""`python -m benchmarks.one_line`: `explain` and conversion on input with no line end, at two sizes."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import bytetell
from benchmarks.timing import best_times, met, print_machine, print_row, print_table, seconds

RECORD = '{"name":"Jürgen Müller","city":"Köln"},'
JAPANESE = "本日の会議は東京本社で行います。"
# Each is an opening, a piece that repeats, and what stands once in the middle.
KINDS = {
    "JSON in UTF-8, one stray byte": (b"[", RECORD.encode(), b'"caf\xe9",'),
    "JSON in windows-1252": (b"[", RECORD.encode("cp1252"), b""),
    "ASCII": (b"", b"12;plain words;", b""),
    "XML in windows-1252": (
        b'<?xml version="1.0" encoding="windows-1252"?>',
        "<a>Köln</a>".encode("cp1252"),
        b"",
    ),
    "Shift_JIS": (b"", JAPANESE.encode("cp932"), b""),
    "UTF-16": (b"\xff\xfe", RECORD.encode("utf-16-le"), b""),
}
TIMES = 10
LINEAR = 1.5 * TIMES  # the most that the time may grow; timings are noisy
FLAT = 1.25


def write(path: Path, kind: str, size: int) -> Path:
    """A piece at a time, since a child's peak memory starts at its parent's."""
    opening, piece, middle = KINDS[kind]
    with path.open("wb") as file:
        for once in (opening, middle):
            file.write(once)
            file.writelines(piece for _ in range(size // 2 // len(piece)))
    return path


def convert(source: Path) -> tuple[float, float]:
    """The command's processor seconds, and its peak memory in MB."""
    flags = "-o", source.with_suffix(".out"), "--errors=repair", "--min-confidence=0", "--quiet"
    with subprocess.Popen([sys.executable, "-m", "bytetell", "convert", source, *flags]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The conversion failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=10, help="the smaller file to convert")
    size = int(parser.parse_args().megabytes * 10**6)
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "line")
        print_table(
            f"Converting {size / 10**6:g} MB, and {TIMES} times that",
            ["Input", "Time", "Linear", "Peak MB", "Flat"],
        )
        for kind in KINDS:
            (quick, small), (slow, large) = (convert(write(path, kind, n * size)) for n in (1, TIMES))
            time = [f"{slow / quick:.1f}×", met(slow < LINEAR * quick)]
            print_row([kind, *time, f"{small:.0f} → {large:.0f}", met(large < FLAT * small)])
        print_table("Explaining a full scan of 15 KB, and of 150 KB", ["Input", "ms", "Time", "Linear"])
        explain = partial(bytetell.detect, explain=True, scan="full")
        for kind in KINDS:
            inputs = [write(path, kind, n * 15_000).read_bytes() for n in (1, TIMES)]
            quick, slow = best_times(*(partial(seconds, explain, data) for data in inputs))
            times = f"{quick * 1000:.0f} → {slow * 1000:.0f}"
            print_row([kind, times, f"{slow / quick:.1f}×", met(slow < LINEAR * quick)])


if __name__ == "__main__":
    main()
