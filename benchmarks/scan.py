"""`make bench-scan`: a full scan beside Python's own UTF-8 decoding, and a conversion beside iconv."""

import argparse
import codecs
import hashlib
import platform
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import bytetell
from benchmarks.prose import MIB, prose
from benchmarks.timing import (
    SCRIPTS,
    best_times,
    command_seconds,
    met,
    print_machine,
    print_row,
    print_table,
    seconds,
)

SCAN_ROUNDS = 5
# The most time allowed, as a multiple of decoding as many bytes of Russian UTF-8.
SCAN_TARGETS = {"ASCII": 3, "windows-1251": 3, "UTF-8": 3, "Shift_JIS": 5}
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 13, 1.1  # for ten times the input
ICONV_NAMES = {"windows-1251": "CP1251", "Shift_JIS": "CP932"}
CONVERT_TARGET = 2  # times iconv's time


def decode(chunks: Iterator[bytes]) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")()
    for chunk in chunks:
        decoder.decode(chunk)


def measure_scan(name: str, size: int) -> tuple[float, float, float]:
    """Seconds to scan, seconds to decode as many bytes of Russian UTF-8, and peak memory in MiB."""

    def scan(chunks: Iterator[bytes]) -> None:
        verdict = bytetell.detect_stream(chunks)
        assert (verdict.encoding, verdict.sample.bytes) == ("UTF-8" if name == "ASCII" else name, size)

    scanning, decoding = best_times(
        lambda: seconds(scan, prose(name, size)),
        lambda: seconds(decode, prose("UTF-8", size)),
        rounds=SCAN_ROUNDS,
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return scanning, decoding, peak / (MIB if platform.system() == "Darwin" else 1024)


def print_scans(small: int) -> bool:
    """Returns whether every target is met."""
    header = ["Input", "MiB/s", "Time ÷ decoding", "Target", "Time for 10×"]
    print_table(f"A full scan (best of {SCAN_ROUNDS})", [*header, f"Peak MiB, {small // MIB} and 10×", "Met"])
    results = []
    # A process for each measurement, since peak memory never comes down.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, target in SCAN_TARGETS.items():
            short, _, little = pool.submit(measure_scan, name, small).result()
            long, decoding, much = pool.submit(measure_scan, name, 10 * small).result()
            is_linear = long <= MOST_TIME_GROWTH * short and much <= MOST_MEMORY_GROWTH * little
            results.append(long <= target * decoding and is_linear)
            speed = [f"{10 * small / MIB / long:.0f}", f"{long / decoding:.2f}", str(target)]
            print_row([name, *speed, f"{long / short:.1f}×", f"{little:.0f}, {much:.0f}", met(results[-1])])
    return all(results)


def output_digest(command: list[object]) -> bytes:
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        return hashlib.file_digest(process.stdout, "sha1").digest()


def print_conversions(size: int) -> bool:
    """bytetell has to find the encoding, and iconv is told it. Returns whether every target is met."""
    header = ["Input", "bytetell, s", "iconv, s", "Time ÷ iconv", "Target", "Met"]
    print_table(f"`bytetell convert` on {size // MIB:,} MiB", header)
    results = []
    for name, iconv_name in ICONV_NAMES.items():
        with tempfile.NamedTemporaryFile() as file:
            file.writelines(prose(name, size))
            file.flush()
            commands = [
                [SCRIPTS / "bytetell", "convert", file.name],
                ["iconv", "-f", iconv_name, "-t", "UTF-8", file.name],
            ]
            assert len(set(map(output_digest, commands))) == 1, "The two give different texts."
            ours, iconv = best_times(*(partial(command_seconds, *command) for command in commands))
        results.append(ours <= CONVERT_TARGET * iconv)
        figures = (f"{figure:.2f}" for figure in (ours, iconv, ours / iconv))
        print_row([name, *figures, str(CONVERT_TARGET), met(results[-1])])
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=32, help="to scan, and then ten times it; 0 for no scans")
    parser.add_argument("--convert-mib", type=int, default=1024, help="to convert; 0 for no conversions")
    arguments = parser.parse_args()
    print_machine()
    parts = (print_scans, arguments.mib), (print_conversions, arguments.convert_mib)
    results = [measure(mib * MIB) for measure, mib in parts if mib]
    return not all(results)


if __name__ == "__main__":
    raise SystemExit(main())
