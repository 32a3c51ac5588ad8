"""`make bench-mend`: the speed of repair and ungarbling and, given cases, how often they are right.

    make bench-mend
    make bench-mend CASES="texts/*.jsonl.gz"

A case file is JSON Lines with `id`, `group`, `data` (base64) and the `text` that was written, which is null
where only a refusal is safe.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import chardet
import ftfy
from faker import Faker

import bytetell
from benchmarks.timing import SCRIPTS, best_times, met, print_machine, print_row, print_table, seconds
from bytetell.conversion.mend import ungarble
from tests.cases import SURE, TextCase, case_files, load_texts

MB = 1_000_000
LEAST_SPEED = 10  # MB/s
MOST_MEMORY = 100  # MB, for the whole command
MOST_TIME_GROWTH = 13  # for ten times the input
FTFY_TARGET = 5  # times as fast
LEAST_RIGHT_LINES = 0.95  # speed counts only if the work is done
DISTINCT_ROWS = 5000  # in each language: far more than a block of 64 KB holds

MEND = {"errors": "repair", "ungarble": True, "min_confidence": 0}
GATE = {"min_confidence": SURE}
WAYS = {"mend": MEND, "gate": GATE, "unattended": MEND | GATE | {"fail_on": "damage"}}
PEERS = "chardet, then ftfy"
OUTCOMES = ("right", "refused", "wrong")

Saver = Callable[[str], bytes]


def saved_as(codec: str) -> Saver:
    return partial(str.encode, encoding=codec)


def misread(*pages: str) -> Saver:
    """Saves as UTF-8 what was UTF-8 read in each of these pages in turn."""

    def save(row: str) -> bytes:
        for page in pages:
            row = row.encode().decode(page)
        return row.encode()

    return save


UTF8 = saved_as("utf-8")
# Each row of an input is in one of these languages and forms, by chance: the reading changes all the time.
MIXED = {
    "UTF-8 and windows-1251": [("ru_RU", UTF8), ("ru_RU", saved_as("cp1251"))],
    "UTF-8 and windows-1252": [("fr_FR", UTF8), ("fr_FR", saved_as("cp1252"))],
    "UTF-8 and Shift_JIS": [("ja_JP", UTF8), ("ja_JP", saved_as("cp932"))],
    "UTF-8, 1251 and 1252": [("pl_PL", UTF8), ("ru_RU", saved_as("cp1251")), ("fr_FR", saved_as("cp1252"))],
}
MAILBOX = "A mailbox in three charsets"
CHARSETS = {"fr_FR": "windows-1252", "ru_RU": "koi8-r", "pl_PL": "iso-8859-2"}
MAIL_HEAD = (
    "From a@example.org Mon Jan  8 10:00:00 2024\nSubject: Orders\nMIME-Version: 1.0\n"
    "Content-Type: text/plain; charset={}\nContent-Transfer-Encoding: 8bit\n\n"
)
MAIL_ROWS = 25  # about a kilobyte
GARBLED = {
    "French, misread up to twice": [("fr_FR", misread(*["cp1252"] * layers)) for layers in range(3)],
    "Russian, half misread": [("ru_RU", UTF8), ("ru_RU", misread("latin-1"))],
}


def _rows(locale: str, save: Saver) -> list[tuple[bytes, str]]:
    """Rows of a table, each with a name beyond ASCII: as saved, and as written."""
    faker, rows = Faker(locale), []
    faker.seed_instance(0)
    while len(rows) < DISTINCT_ROWS:
        row = f"{faker.random_int()},{faker.name()},{faker.city()},{faker.random_int() / 100}\n"
        try:
            rows += [] if row.isascii() else [(save(row), row)]
        except UnicodeError:  # the page lacks one of its characters or bytes
            continue
    return rows


def _mails(locale: str, charset: str) -> Iterator[tuple[bytes, str]]:
    rows = _rows(locale, saved_as(charset))
    for at in range(0, len(rows), MAIL_ROWS):
        body = "".join(row for _, row in rows[at : at + MAIL_ROWS]) + "\n"
        yield (MAIL_HEAD.format(charset) + body).encode(charset), MAIL_HEAD.format("UTF-8") + body


def all_inputs() -> dict[str, list[tuple[bytes, str]]]:
    tables = {
        name: [row for form in forms for row in _rows(*form)] for name, forms in (MIXED | GARBLED).items()
    }
    return tables | {MAILBOX: [mail for each in CHARSETS.items() for mail in _mails(*each)]}


def peak_memory(data: bytes) -> float:
    """Of `bytetell convert` on a file, in MB."""
    # A small process starts it, since a child's peak begins at its parent's.
    starter = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(data)
        options = "--errors=repair", "--ungarble", "--min-confidence=0"
        command = [sys.executable, "-c", starter, SCRIPTS / "bytetell", "convert", *options, file.name]
        peak = int(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return peak * (1 if sys.platform == "darwin" else 1024) / MB


def table(rows: list[tuple[bytes, str]], size: int) -> tuple[bytes, str]:
    """About `size` bytes of these rows in any order, and their text."""
    mean_length = sum(len(data) for data, _ in rows) / len(rows)
    data, text = zip(*random.Random(0).choices(rows, k=round(size / mean_length)), strict=True)
    return b"".join(data), "".join(text)


def right_lines(output: str, text: str) -> float:
    lines = text.split("\n")
    return sum(map(str.__eq__, output.split("\n"), lines)) / len(lines)


def by_ftfy(text: str) -> str:
    return "\n".join(map(ftfy.fix_encoding, text.split("\n")))


def print_conversions(inputs: dict[str, list[tuple[bytes, str]]], size: int) -> bool:
    """Returns whether every target is met."""
    header = ["Rows", "Lines right", "MB/s", "Target", "Time for 10×", "Peak MB", "Met"]
    print_table(f"Repair and ungarbling, on {size / MB:g} MB and ten times it", header)
    results = []
    for name, rows in inputs.items():
        convert = partial(bytetell.decode, errors="repair", ungarble=name in GARBLED, min_confidence=0)
        (small, text), (large, _) = table(rows, size), table(rows, 10 * size)
        right = right_lines(convert(small), text)
        short, long = best_times(partial(seconds, convert, small), partial(seconds, convert, large))
        speed, peak = len(large) / MB / long, peak_memory(large)
        results.append(
            speed >= LEAST_SPEED
            and long <= MOST_TIME_GROWTH * short
            and right >= LEAST_RIGHT_LINES
            and peak < MOST_MEMORY
        )
        figures = f"{right:.2%}", f"{speed:.1f}", str(LEAST_SPEED), f"{long / short:.1f}×", f"{peak:.0f}"
        print_row([name, *figures, met(results[-1])])
    return all(results)


def print_against_ftfy(inputs: dict[str, list[tuple[bytes, str]]], size: int) -> bool:
    """ftfy is given one line at a time, as it needs where lines differ. Returns whether we lead enough."""
    header = ["Rows", "Lines right", "ftfy's", "MB/s", "ftfy's", "Times as fast", "Target", "Met"]
    print_table(f"`bytetell.ungarble` beside `ftfy.fix_encoding`, on {size / MB:g} MB", header)
    results = []
    for name in GARBLED:
        data, text = table(inputs[name], size)
        garbled, menders = data.decode(), (ungarble, by_ftfy)
        right = [right_lines(mend(garbled), text) for mend in menders]
        ours, theirs = best_times(*(partial(seconds, mend, garbled) for mend in menders))
        results.append(theirs >= FTFY_TARGET * ours and right[0] >= LEAST_RIGHT_LINES)
        speeds = (f"{len(data) / MB / time:.1f}" for time in (ours, theirs))
        lead = f"{theirs / ours:.1f}×", f"{FTFY_TARGET}×"
        print_row([name, *(f"{share:.2%}" for share in right), *speeds, *lead, met(results[-1])])
    return all(results)


def outcome(way: str, case: TextCase) -> str:
    data = case.data
    try:
        if way == PEERS:
            output = by_ftfy(data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace"))
        else:
            output = bytetell.decode(data, **WAYS[way])
    except bytetell.Error:
        return "refused"
    return "right" if case.accepts(output) else "wrong"


def print_scores(paths: list[Path]) -> None:
    ways, wins = [*WAYS, PEERS], []
    print("".join(f"\n- {way}: `{options}`" for way, options in WAYS.items()))
    for path in paths:
        title = path.name.partition(".")[0]
        counts = defaultdict(Counter)
        for case in load_texts(path):
            outcomes = {way: outcome(way, case) for way in ways}
            for group in ("all", case.group):
                counts[group].update(outcomes.items())
            if outcomes[PEERS] == "right" != outcomes["mend"]:
                wins.append([f"{title}: {case.id}", case.group, outcomes["mend"]])
        print_table(f"{title}: % right, refused and wrong", ["Group", "Cases", *ways])
        for group, count in counts.items():
            cases = count.total() // len(ways)
            cells = (", ".join(f"{100 * count[way, each] / cases:.1f}" for each in OUTCOMES) for way in ways)
            print_row([group, f"{cases:,}", *cells])
    print_table(f"Where ftfy wins ({len(wins)} cases)", ["Case", "Group", "mend"], wins)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path, help="case files, or folders of them")
    parser.add_argument("--mb", type=float, default=2, help="the smaller input to time; 0 for no timing")
    arguments = parser.parse_args()
    if missing := [str(path) for path in arguments.cases if not path.exists()]:
        parser.error(f"no such file: {', '.join(missing)}")
    print_machine()
    results = []
    if size := round(arguments.mb * MB):
        inputs = all_inputs()
        results = [print_conversions(inputs, size), print_against_ftfy(inputs, size)]
    if arguments.cases:
        print_scores(case_files(arguments.cases))
    return not all(results)


if __name__ == "__main__":
    raise SystemExit(main())
