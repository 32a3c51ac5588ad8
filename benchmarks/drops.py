"""`make bench-drops`: converting a drop of small tables, beside a Python loop with chardet and ftfy."""

import argparse
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

FILE_SIZE = 20_000
SENDERS = [
    ("en_US", "ascii"),
    ("de_DE", "utf-8"),
    ("de_DE", "cp1252"),
    ("fr_FR", "utf-8-sig"),
    ("fr_FR", "cp1252"),
    ("es_ES", "utf-16"),
    ("pl_PL", "cp1250"),
    ("ru_RU", "utf-8"),
    ("ru_RU", "cp1251"),
    ("ja_JP", "cp932"),
]
FAULTS = {"mixed": 3, "garbled": 3, "binary": 1, "none": 93}  # in a hundred files
PAIRS = 3  # runs without and with --senders, in turn, of which the best count
STARTS = 20  # runs of each command on one small file, of which the best counts


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    last_line: str


def generate(folder: Path, files: int, folder_files: int) -> list[Path]:
    """Tables of names and addresses, each with other rows."""
    from faker import Faker

    rows, chance, paths = {}, random.Random(0), []
    for locale in dict(SENDERS):
        fake = Faker(locale)
        fake.seed_instance(0)
        rows[locale] = [f"{fake.name()};{fake.street_address()};{fake.city()}" for _ in range(3000)]
    for number in range(files):
        locale, codec = chance.choice(SENDERS)
        (fault,) = chance.choices(list(FAULTS), list(FAULTS.values()))
        lines, size = [], 0
        while size < FILE_SIZE:
            lines.append(f"{len(lines)};{chance.choice(rows[locale])};{chance.randrange(10**5) / 100}\r\n")
            size += len(lines[-1].encode(codec.replace("16", "16-le").removesuffix("-sig"), "ignore"))
        text = "".join(lines)
        data = text.encode(codec, "ignore")
        if fault == "mixed" and codec.startswith("cp"):
            half = len(lines) // 2
            data = "".join(lines[:half]).encode() + "".join(lines[half:]).encode(codec, "ignore")
        elif fault == "garbled":
            data = text.encode().decode("latin-1").encode()
        elif fault == "binary":
            data = chance.randbytes(FILE_SIZE)
        paths.append(folder / str(number // folder_files) / f"{number}.csv")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(data)
    return paths


def peers_rate(paths: list[Path], target: Path, fix: str) -> float:
    """Files a second of processor time, without the time to start."""
    import chardet
    import ftfy

    target.mkdir(exist_ok=True)
    chardet.detect("This loads the model: café.".encode("cp1252"))
    start = time.process_time()
    for path in paths:
        data = path.read_bytes()
        if encoding := chardet.detect(data)["encoding"]:
            text = getattr(ftfy, fix)(data.decode(encoding, "replace"))
            (target / path.name).write_text(text, "utf-8")
    return len(paths) / (time.process_time() - start)


def timed(*command: str | Path) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.read().strip() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):  # 1 is for held files
        raise SystemExit(said)
    seconds = time.perf_counter() - start
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, said.rpartition("\n")[2])


def convert(source: Path, jobs: int, *, senders: bool = False) -> Run:
    output = source.with_name("output")
    folders = source, "-o", output / "ready", "--quarantine", output / "held"
    flags = ["--errors", "repair", "--ungarble", "--json", f"--jobs={jobs}"]
    flags += [f"--senders={output / 'senders.json'}"] if senders else []
    run = timed(sys.executable, "-m", "bytetell", "convert", *folders, *flags)
    shutil.rmtree(output)
    return run


def report_start(folder: Path) -> None:
    small = folder / "small.csv"
    small.write_bytes("Größe;Preis\nfünf Stück;12 €\n".encode("cp1252") * 20)
    scripts = Path(sys.executable).parent
    commands = (scripts / "bytetell", "detect", small), (scripts / "chardetect", small)
    rounds = [[timed(*command).processor_seconds for command in commands] for _ in range(STARTS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    print(f"One small file: {ours * 1000:.0f} ms, {ours / theirs:.2f}× chardetect's time (aim: 1 or less)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--folder-files", type=int, default=500, help="a folder is one sender")
    parser.add_argument("--peer-files", type=int, default=500, help="the peers' rate is taken from so many")
    parser.add_argument("--times", type=int, default=10, help="how much larger the last drop is; 0 for none")
    arguments = parser.parse_args()
    files = arguments.files
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {files:,} files of 20 KB")
    # A child's peak memory starts at its parent's, so the heavy imports go to another process.
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1, get_context("spawn")) as aside:
        folder = Path(name)
        # An installed package has its bytecode ready, so a clone must not be timed while it compiles.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        report_start(folder)
        paths = aside.submit(generate, folder / "drop", files, arguments.folder_files).result()
        one, two = convert(folder / "drop", 1), convert(folder / "drop", 2)
        rate = files / one.processor_seconds
        print(f"bytetell: {rate:,.0f} files/s; {one.last_line}")
        # fix_text is ftfy's usual call. fix_encoding only undoes misreadings, as bytetell does.
        for fix, aim in (("fix_text", " (aim: 10)"), ("fix_encoding", "")):
            peers = aside.submit(peers_rate, paths[: arguments.peer_files], folder / "peers", fix).result()
            print(f"chardet and ftfy.{fix}: {peers:,.0f} files/s; bytetell is {rate / peers:.1f}× that{aim}")
        print(
            f"--jobs 2: {one.seconds / two.seconds:.2f}× by the clock (aim: 1.6), "
            f"for {two.processor_seconds / one.processor_seconds:.2f}× the processor time"
        )
        pairs = [[convert(folder / "drop", 1, senders=each) for each in (False, True)] for _ in range(PAIRS)]
        one, heard = (min(runs, key=lambda run: run.processor_seconds) for runs in zip(*pairs, strict=True))
        print(f"--senders: {one.processor_seconds / heard.processor_seconds:.0%} of the rate (aim: 70%)")
        for copy in range(arguments.times):
            for sender in (folder / "drop").iterdir():
                shutil.copytree(sender, folder / "large" / f"{sender.name}-{copy}", copy_function=os.link)
        for small, senders in ((one, False), (heard, True)) if arguments.times else ():
            large = convert(folder / "large", 1, senders=senders)
            growth = large.processor_seconds / small.processor_seconds
            print(
                f"{arguments.times}× the files{' with --senders' * senders}: {growth:.1f}× the time; "
                f"{large.megabytes:.0f} MB at the peak, from {small.megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
