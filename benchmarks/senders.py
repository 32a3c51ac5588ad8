"""Labelled files through the README's drop, without and with `--senders`, in folders that help or mislead.

python -m benchmarks.senders groups cases/series.jsonl.gz
python -m benchmarks.senders random cases/tables.jsonl.gz --size 5
python -m benchmarks.senders odd cases/tables.jsonl.gz
"""

import argparse
import random
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import bytetell
from tests.cases import Case, load

Layout = Iterator[tuple[str, Case, bool]]  # each file's folder, and whether it is counted


def groups(cases: list[Case], size: int, chance: random.Random) -> Layout:
    """A folder for each group."""
    return ((case.group, case, True) for case in cases)


def at_random(cases: list[Case], size: int, chance: random.Random) -> Layout:
    """Siblings have nothing in common."""
    return ((str(at // size), case, True) for at, case in enumerate(chance.sample(cases, len(cases))))


def odd(cases: list[Case], size: int, chance: random.Random) -> Layout:
    """One file of each folder has another encoding than the rest. Only those files are counted."""
    by_encoding = defaultdict(list)
    for case in chance.sample(cases, len(cases)):
        by_encoding[case.encoding].append(case)
    for encoding, alike in by_encoding.items():
        others = [case for case in cases if case.encoding != encoding]
        for at in range(0, len(alike) - size + 2, size - 1):
            yield from ((f"{encoding}-{at}", case, False) for case in alike[at : at + size - 1])
            yield f"{encoding}-{at}", chance.choice(others), True


def outcome(case: Case, result: bytetell.Result) -> str:
    if result.status != "converted" or not result.output:
        return "held"
    texts = Path(result.output).read_bytes().decode(), case.data.decode(str(case.encoding), "replace")
    return "right" if len({unicodedata.normalize("NFC", text) for text in texts}) == 1 else "wrong"


def main() -> None:
    layouts = {"groups": groups, "random": at_random, "odd": odd}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("layout", choices=layouts)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--size", type=int, default=10, help="files in a folder")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="name the files that do not come out right")
    arguments = parser.parse_args()
    laid = layouts[arguments.layout](load(arguments.cases), arguments.size, random.Random(arguments.seed))
    with tempfile.TemporaryDirectory() as name:
        top, counted = Path(name), {}
        for number, (folder, case, counts) in enumerate(laid):
            (path := top / "incoming" / folder / f"{number}.txt").parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(case.data)
            counted |= {str(path): case} if counts else {}
        for label, senders in (("alone", None), ("senders", top / "senders.json")):
            results = bytetell.convert_many(
                top / "incoming",
                top / label,
                senders=senders,
                errors="repair",
                ungarble=True,
                min_confidence=0.95,
                fail_on="damage",
            )
            outcomes = Counter[str]()
            for case, result in ((counted[r.filename], r) for r in results if r.filename in counted):
                outcomes[found := outcome(case, result)] += 1
                if arguments.verbose and found != "right" and (verdict := result.verdict):
                    print(f"  {found}: {case.id}, {case.encoding} as {verdict.encoding} {verdict.confidence}")
            shares = (f"{outcomes[each] / len(counted):.2%} {each}" for each in ("right", "held", "wrong"))
            print(f"{label}: {', '.join(shares)}, of {len(counted):,} files")


if __name__ == "__main__":
    main()
