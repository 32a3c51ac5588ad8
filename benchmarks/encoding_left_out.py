"""How often text in an encoding that bytetell lacks would pass the gate as other text.

    python -m benchmarks.encoding_left_out cases

Each longer case is converted unattended, with its own code page excluded.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.timing import met, print_table
from bytetell.encodings.catalogue import lookup
from tests.cases import JUDGED_BYTES, case_files, load
from tests.conversion.checks import UNATTENDED, outcome

LEAST_HIGH_BYTES = 100  # above 7F, in a longer text
MOST_WRONG = 0.01
OUTCOMES = ("right", "refused", "wrong")


def main(paths: list[Path]) -> int:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case in (case for path in case_files(paths) for case in load(path)):
        encoding = case.encoding and lookup(case.encoding)
        is_long = sum(byte > 0x7F for byte in case.data[:JUDGED_BYTES]) >= LEAST_HIGH_BYTES
        if encoding and encoding.kind in ("single", "multi", "ebcdic") and is_long:
            counts[encoding.name][outcome(case.as_text(), exclude=encoding.name, **UNATTENDED)] += 1
    total = sum(counts.values(), Counter())
    failing = [
        name for name in sorted(counts, key=lambda name: -counts[name]["wrong"]) if counts[name]["wrong"]
    ]
    rows = [[name, *(str(counts[name][each]) for each in OUTCOMES)] for name in failing]
    rows.append([f"All {len(counts)}", *(str(total[each]) for each in OUTCOMES)])
    print_table("With its encoding left out", ["Encoding", "Right in a relative", "Held", "Wrong"], rows)
    share = total["wrong"] / total.total()
    print(f"\nPassed as other text: {share:.2%}. At most {MOST_WRONG:.0%}: {met(share <= MOST_WRONG)}.")
    return share > MOST_WRONG


if __name__ == "__main__":
    sys.exit(main(list(map(Path, sys.argv[1:]))))
