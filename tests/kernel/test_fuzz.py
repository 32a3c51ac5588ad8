"""A quick part of `make fuzz`, on the ordinary build."""

import pytest

from bytetell.kernel import COMPILED
from tests.kernel.checks import CHECKS, scanning, words
from tests.kernel.fuzz import fault_in

FEWEST_INPUTS = 60 if COMPILED else 5


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_no_fault(check):
    inputs = FEWEST_INPUTS // 10 + 1 if check is scanning else max(CHECKS[check], FEWEST_INPUTS)
    for number in range(inputs):
        fault = fault_in(number, check)
        assert not fault, fault.report


def test_a_fault_is_reported_with_its_input():
    def dividing(chance):
        yield (b"the input",)
        return 1 / 0

    fault = fault_in(7, dividing)
    assert fault.place.startswith("ZeroDivisionError")
    assert fault.report.startswith("Input 7, dividing: (b'the input',)")


def test_text_may_grow_manifold_as_misreadings_are_undone():
    fault = fault_in(114119, words)
    assert not fault, fault.report
