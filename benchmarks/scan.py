"""`make bench-scan`: the time of a full scan beside Python's own UTF-8 decoding, and how it grows."""

import argparse
import codecs
import io
import platform
import random
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context

import bytetell

CHUNK = 64 * 1024
MIB = 1024 * 1024
ROUNDS = 5  # the best counts, since other work on the machine only ever adds time

RUSSIAN = (
    "Поезд пришёл на станцию поздно вечером, когда в городе уже погасли почти все окна. Мы долго искали "
    "гостиницу, а потом пили чай и говорили о том, что нужно успеть завтра. Утром выпал первый снег, и "
    "старая площадь с её рынком, почтой и библиотекой стала совсем другой."
)
ENGLISH = (
    "The train reached the station late in the evening, when almost every window in the town was dark. We "
    "looked for the hotel for a long time, then drank tea and talked about what had to be done next day."
)
# Name: the words, their codec, the verdict expected, and the most time allowed as a multiple of decoding.
INPUTS = {
    "ASCII": (ENGLISH, "ascii", "UTF-8", 3),
    "windows-1251": (RUSSIAN, "cp1251", "windows-1251", 3),
    "UTF-8": (RUSSIAN, "utf-8", "UTF-8", 6),
}


def prose(name: str, size: int) -> Iterator[bytes]:
    """`size` bytes of lines of shuffled words: one mebibyte, over and over, so that it takes no memory."""
    text, codec, *_ = INPUTS[name]
    words, chance, pool = text.split(), random.Random(0), io.BytesIO()
    while pool.tell() < MIB - 1000:
        pool.write(f"{' '.join(chance.choices(words, k=chance.randint(6, 16)))}\n".encode(codec))
    data = pool.getvalue().ljust(MIB, b"\n")
    return islice(cycle([data[at : at + CHUNK] for at in range(0, MIB, CHUNK)]), size // CHUNK)


def decode(chunks: Iterator[bytes]) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")()
    for chunk in chunks:
        decoder.decode(chunk)


def seconds(work: Callable[[Iterator[bytes]], object], chunks: Iterator[bytes]) -> float:
    start = time.process_time()
    work(chunks)
    return time.process_time() - start


def measure(name: str, size: int) -> tuple[float, float, float]:
    """Seconds to scan, seconds to decode as many bytes of Russian UTF-8, and peak memory in MiB."""

    def scan(chunks: Iterator[bytes]) -> None:
        verdict = bytetell.detect_stream(chunks)
        assert (verdict.encoding, verdict.sample.bytes) == (INPUTS[name][2], size)

    rounds = [
        (seconds(scan, prose(name, size)), seconds(decode, prose("UTF-8", size))) for _ in range(ROUNDS)
    ]
    scanning, decoding = map(min, zip(*rounds, strict=True))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return scanning, decoding, peak / (MIB if platform.system() == "Darwin" else 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=32, help="the smaller input; the larger is ten times it")
    small = parser.parse_args().mib * MIB
    print(f"Python {platform.python_version()}, {platform.machine()}; processor time, best of {ROUNDS}\n")
    print(f"| Input | MiB/s | Time ÷ decoding | Target | Time for 10× | Peak MiB, {small // MIB} and 10× |")
    print("|---|---|---|---|---|---|")
    missed = []
    # A process for each measurement, since peak memory never comes down.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, (*_, target) in INPUTS.items():
            short, _, little = pool.submit(measure, name, small).result()
            long, decoding, much = pool.submit(measure, name, 10 * small).result()
            print(
                f"| {name} | {10 * small / MIB / long:.0f} | {long / decoding:.2f} | {target} "
                f"| {long / short:.1f}× | {little:.0f}, {much:.0f} |"
            )
            if long > target * decoding or long > 13 * short or much > 1.1 * little:
                missed.append(name)
    if missed:
        print(f"\nToo slow, or growing too fast: {', '.join(missed)}")
    return bool(missed)


if __name__ == "__main__":
    raise SystemExit(main())
