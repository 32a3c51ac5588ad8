"""`make bench-values`: `mend_values` and `ungarble` on short values, beside ftfy.

    make bench-values
    make bench-values CASES="texts/garbled.jsonl.gz texts/mixed.jsonl.gz texts/clean.jsonl.gz"

Each case is a column, and each of its lines a value: a `str` where all of the case is UTF-8, else `bytes`.
Only values beyond ASCII are counted. A case with no `text` must come out as it is.
"""

import argparse
import base64
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import ftfy
from faker import Faker

import bytetell
from benchmarks.timing import best_times, met, print_machine, print_row, print_table, seconds
from tests.cases import case_files, rows_of
from tests.conversion.short_texts import KINDS, as_surrogates, misread_bytes, with_lost_bytes

FTFY_TARGET = 3  # times its rate
MOST_TIME_GROWTH = 13  # for ten times the values
GARBLED_SHARE = 0.01
SINGLES = 1500  # of each set and sort
SHORTEST, LONGEST = 20, 200
MENDERS: dict[str, Callable[[str], str]] = {"ungarble": bytetell.ungarble, "ftfy": ftfy.fix_encoding}

Column = list[tuple[str | bytes, str]]  # each value, with the text that was written


def columns(path: Path) -> Iterator[tuple[str, Column]]:
    """Each with its group. UTF-16 has no lines of bytes, so cases that have it are left out."""
    for case in rows_of(path):
        data = base64.b64decode(case["data"])
        if b"\0" in data or case.get("text", "") is None:
            continue
        try:
            values: list[str] | list[bytes] = data.decode("utf-8-sig").split("\n")
        except UnicodeError:
            values = data.split(b"\n")
        written = case["text"].split("\n") if "text" in case else values
        if len(values) == len(written) and isinstance(written[0], str):
            yield case["group"], list(zip(values, written, strict=True))


def calibration_error(answers: list[tuple[float, bool]]) -> float:
    """The mean gap between confidence and accuracy, over ten bins."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, is_right in answers:
        gaps[min(int(10 * confidence), 9)] += confidence - is_right
    return sum(map(abs, gaps.values())) / max(len(answers), 1)


def print_columns(path: Path, every: int, by_group: bool) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    answers: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for group, column in list(columns(path))[::every]:
        results = bytetell.mend_values([value for value, _ in column])
        for (value, written), result in zip(column, results, strict=True):
            if value.isascii():
                continue
            sort = (
                "right as it is" if value == written else "bytes" if isinstance(value, bytes) else "garbled"
            )
            outcome = (
                "unsure" if result.status == "unsure" else "right" if result.text == written else "wrong"
            )
            outcome = "missed" if outcome == "wrong" and result.text == value else outcome
            for name in (sort, f"{group}: {sort}")[: 1 + by_group]:
                counts[name].update([outcome, "all", *["guess"] * (result.guess == written)])
                answers[name].append((result.confidence, result.guess == written))
    header = [
        "Values",
        "Count",
        "Right",
        "Unsure",
        "Left as clean",
        "Wrong",
        "Guess right",
        "Calibration error",
    ]
    print_table(f"{path.name.partition('.')[0]}, by `mend_values`", header)
    for name, count in sorted(counts.items(), key=lambda item: (":" in item[0], item[0])):
        shares = (
            f"{count[each] / count['all']:.2%}" for each in ("right", "unsure", "missed", "wrong", "guess")
        )
        print_row([name, f"{count['all']:,}", *shares, f"{calibration_error(answers[name]):.3f}"])


def singles(paths: list[Path]) -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for path in paths:
        pairs = {
            (value, written)
            for _, column in columns(path)
            for value, written in column
            if isinstance(value, str) and SHORTEST <= len(value) <= LONGEST and not value.isascii()
        }
        for sort, is_garbled in (("garbled", True), ("right as it is", False)):
            own = sorted(pair for pair in pairs if (pair[0] != pair[1]) == is_garbled)
            if own:
                name = f"{path.name.partition('.')[0]}: {sort}"
                found[name] = random.Random(0).sample(own, min(SINGLES, len(own)))
    return found | made_from(sorted({text for pairs in found.values() for _, text in pairs})) | KINDS


def made_from(texts: list[str]) -> dict[str, list[tuple[str, str]]]:
    """The hard kinds, made from right texts. Each is read as windows-1252."""
    random.Random(0).shuffle(texts)
    with_a0 = [
        (misread_bytes(each.encode()), each)
        for each in texts
        if "\xa0" not in each and b"\xa0" in each.encode()
    ]
    kinds = {
        "emoji as surrogate pairs": ((misread_bytes(as_surrogates(f"{t} 😀")), f"{t} 😀") for t in texts),
        "a no-break space became a space": ((value.replace("\xa0", " "), t) for value, t in with_a0),
        "that space merged": (
            (re.sub("\xa0 ", " ", value).replace("\xa0", " "), t) for value, t in with_a0 if "\xa0 " in value
        ),
        "a byte became ?": (pair for t in texts if (pair := with_lost_bytes(t, "?"))[1] != t),
        "a byte became U+FFFD": (pair for t in texts if (pair := with_lost_bytes(t, "\ufffd"))[1] != t),
    }
    made = {f"made: {name}": list(islice(pairs, SINGLES)) for name, pairs in kinds.items()}
    return {name: pairs for name, pairs in made.items() if pairs}


def print_singles(paths: list[Path]) -> None:
    header = ["Values", "Count", "Right", "ftfy's", "Harmed", "ftfy's", "µs", "ftfy's"]
    print_table(
        "One value at a time: `ungarble` beside `ftfy.fix_encoding`. Harmed is changed, and wrong.", header
    )
    kinds = singles(paths)
    for name, pairs in (kinds | {"All": [pair for each in kinds.values() for pair in each]}).items():
        right, harmed, times = [], [], []
        for mend in MENDERS.values():
            outputs = [(mend(value), value, written) for value, written in pairs]
            right.append(f"{sum(out == written for out, _, written in outputs) / len(pairs):.1%}")
            harmed.append(f"{sum(out not in known for out, *known in outputs) / len(pairs):.2%}")
            times.append(f"{seconds(each_by, mend, [value for value, _ in pairs]) / len(pairs) * 1e6:.0f}")
        print_row([name, f"{len(pairs):,}", *right, *harmed, *times])


def each_by(mend: Callable[[str], str], values: list[str]) -> list[str]:
    return list(map(mend, values))


def customers(locales: list[str], count: int, *, distinct: bool) -> tuple[list[str], list[str]]:
    """Names with towns, and what was written. A number makes each distinct."""
    faker, chance = Faker(locales), random.Random(0)
    Faker.seed(0)
    pool = [f"{faker.name()}, {faker.city()}" for _ in range(20_000)]
    written = [f"{name} {n}" if distinct else name for n, name in enumerate(chance.choices(pool, k=count))]
    share = GARBLED_SHARE * count / sum(not each.isascii() for each in written)
    return [each.encode().decode("latin-1") if chance.random() < share else each for each in written], written


def print_speed(count: int) -> bool:
    """Returns whether every target is met."""
    header = ["Column", "Garbled, mended", "Values/s", "ftfy's", "Times as fast", "Time for 10×", "Met"]
    print_table(f"`mend_values` beside `ftfy.fix_encoding`, on {count:,} values, one in 100 garbled", header)
    results = []
    western = ["en_US", "de_DE", "fr_FR", "es_ES"]
    for name, locales, distinct in [
        ("Western, 20,000 distinct", western, False),
        ("Western, all distinct", western, True),
        ("Russian, all distinct", ["ru_RU"], True),
    ]:
        values, written = customers(locales, count, distinct=distinct)
        found = zip(values, written, bytetell.mend_values(values), strict=True)
        mended = [result.text == text for value, text, result in found if value != text]
        tenth = values[: count // 10]
        ours, short, theirs = best_times(
            partial(seconds, bytetell.mend_values, values),
            partial(seconds, bytetell.mend_values, tenth),
            lambda tenth=tenth: 10 * seconds(each_by, ftfy.fix_encoding, tenth),  # it takes each by itself
        )
        results.append(theirs >= FTFY_TARGET * ours and ours <= MOST_TIME_GROWTH * short)
        rates = (
            f"{count / ours:,.0f}",
            f"{count / theirs:,.0f}",
            f"{theirs / ours:.1f}×",
            f"{ours / short:.1f}×",
        )
        print_row([name, f"{sum(mended) / len(mended):.1%}", *rates, met(results[-1])])
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path, help="case files, or folders of them")
    parser.add_argument("--values", type=int, default=1_000_000, help="how many to time; 0 for no timing")
    parser.add_argument("--every", type=int, default=1, help="take only every so many cases as columns")
    parser.add_argument("--groups", action="store_true", help="add a row for each group of cases")
    arguments = parser.parse_args()
    if missing := [str(path) for path in arguments.cases if not path.exists()]:
        parser.error(f"no such file: {', '.join(missing)}")
    print_machine()
    paths = case_files(arguments.cases) if arguments.cases else []
    for path in paths:
        print_columns(path, arguments.every, arguments.groups)
    print_singles(paths)
    return not (print_speed(arguments.values) if arguments.values else True)


if __name__ == "__main__":
    raise SystemExit(main())
