"""What this build makes of many inputs, as JSON. Run it to print them, for another build to compare with.

Arguments are case files. Without any, it takes the field cases and some of the fuzzer's inputs.
"""

import dataclasses
import io
import json
import random
import sys
from pathlib import Path

import bytetell
from bytetell.kernel import COMPILED
from tests.cases import load
from tests.kernel.inputs import any_input

FIELD = Path(__file__).parents[1] / "detector/field.jsonl.gz"
# Few, and mostly ASCII, since the uncompiled kernel may take a second to mend one.
SHORT_INPUTS = 12
TWO_BLOCKS = b"".join(
    "Иванов,Москва\n".encode(codec) * 3 + b"1,a plain row of a table\n" * 1500
    for codec in ("cp1251", "utf-8", "cp1251")
)


def _detected(data, **options):
    return dataclasses.asdict(bytetell.detect(data, **options))


def _mended(data):
    target = io.BytesIO()
    try:
        verdict = bytetell.convert(io.BytesIO(data), target, errors="repair", ungarble=True)
    except bytetell.Error as error:
        return error.code
    return dataclasses.asdict(verdict), target.getvalue().decode()


def answers(paths):
    found = {f"{path}: {case.id}": _detected(case.data) for path in paths or [FIELD] for case in load(path)}
    if not paths:
        chance = random.Random(0)
        found |= {f"short {number}": _mended(any_input(chance)) for number in range(SHORT_INPUTS)}
        found["two blocks"] = _mended(TWO_BLOCKS)
    return json.dumps({"compiled": COMPILED, "answers": found})


if __name__ == "__main__":
    print(answers(sys.argv[1:]))
