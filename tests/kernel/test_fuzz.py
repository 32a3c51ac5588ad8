"""A quick part of `make fuzz`, on the ordinary build."""

import random
from itertools import islice

import pytest

from bytetell.conversion.decode import render
from bytetell.detector.decide.readings import READINGS
from bytetell.kernel import COMPILED
from tests.kernel.checks import CHECKS, scanning
from tests.kernel.fuzz import fault_in

FEWEST_INPUTS = 60 if COMPILED else 5


def is_short(check, number):
    """Uncompiled, the search takes minutes on a long input."""
    return len(repr(next(check(random.Random(number))))) < 1500


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_no_fault(check):
    inputs = FEWEST_INPUTS // 10 + 1 if check is scanning else max(CHECKS[check], FEWEST_INPUTS)
    numbers = (number for number in range(max(inputs, 50)) if COMPILED or is_short(check, number))
    for number in islice(numbers, inputs if COMPILED else FEWEST_INPUTS):
        fault = fault_in(number, check)
        assert not fault, fault.report


def test_a_fault_is_reported_with_its_input():
    def dividing(chance):
        yield (b"the input",)
        return 1 / 0

    fault = fault_in(7, dividing)
    assert fault.place.startswith("ZeroDivisionError")
    assert fault.report.startswith("Input 7, dividing: (b'the input',)")


@pytest.mark.parametrize("piece", ["浠锋牸", "Ã\x83Â©", "\uc3a9", "\xe2"])
def test_text_may_grow_manifold_as_misreadings_are_undone(piece):
    data = piece.encode() * 300
    assert all(render(data, b"\0", [reading]).utf8.decode() for reading in READINGS)
