"""`make fuzz`: seeded inputs through a kernel that is built with AddressSanitizer and UBSan.

    make fuzz ARGS="--inputs 1000000"
    make fuzz ARGS="--first 4711 --inputs 1"      # that input again

An input's number is its seed. Any exception but `bytetell.Error` is a fault, and so is a crash or a hang.
"""

import argparse
import faulthandler
import multiprocessing
import random
import reprlib
import sys
import time
import traceback
from collections import Counter
from typing import NamedTuple

from bytetell.kernel import COMPILED
from tests.kernel.checks import CHECKS

_TURNS = [check for check, share in CHECKS.items() for _ in range(share)]
random.Random(0).shuffle(_TURNS)  # so that a short run has some of each
_WATCH_EVERY, _HANG_SECONDS = 100, 300
_SHOWN = reprlib.Repr()
_SHOWN.maxstring = _SHOWN.maxother = 1000
_SHOWN.maxdict = 20


class Fault(NamedTuple):
    place: str  # the exception's type, and where it was raised
    report: str


def fault_in(number, check):
    """What goes wrong with the input of this number, or None."""
    steps = check(random.Random(number))
    given = next(steps)
    try:
        next(steps, None)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        report = f"Input {number}, {check.__name__}: {_SHOWN.repr(given)}\n{traceback.format_exc()}"
        return Fault(f"{type(error).__name__} at {frame.filename}:{frame.lineno}", report)
    return None


def _run(numbers, checks, current):
    """Shows the first fault at each place. `current` tells the parent which input a crash came from."""
    places, counts = Counter(), Counter()
    for index, number in enumerate(numbers):
        if index % _WATCH_EVERY == 0:
            faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
        current.value, check = number, checks[number % len(checks)]
        counts[check.__name__] += 1
        if fault := fault_in(number, check):
            if not places[fault.place]:
                print(fault.report, flush=True)
            places[fault.place] += 1
    current.value = -1
    print(", ".join(f"{name} {count:,}" for name, count in counts.items()))
    print(*(f"{count:,} × {place}\n" for place, count in places.most_common()), sep="", end="")
    print(f"{counts.total():,} inputs, {places.total():,} faults, {time.process_time():.0f} s of a processor")
    sys.exit(bool(places))


def main():
    by_name = {check.__name__: check for check in CHECKS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--inputs", type=int, default=1_000_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    parser.add_argument("--only", action="append", choices=by_name, help="only these checks")
    arguments = parser.parse_args()
    print(f"The kernel is {'compiled' if COMPILED else 'uncompiled'}.", flush=True)
    numbers = range(arguments.first, arguments.first + arguments.inputs)
    checks = [by_name[name] for name in arguments.only] if arguments.only else _TURNS
    current = multiprocessing.RawValue("q", arguments.first)
    child = multiprocessing.Process(target=_run, args=(numbers, checks, current))
    child.start()
    child.join()
    if current.value >= 0:
        print(f"The run ended at input {current.value}, with status {child.exitcode}.")
    return child.exitcode != 0


if __name__ == "__main__":
    sys.exit(main())
