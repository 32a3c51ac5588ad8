"""Arithmetic on rows: one cost for each of the model's languages, side by side.

A row is named by its array and the index of its first cost. The loops have no bounds checks, so that they
compile to vector instructions; each checks its rows first.
"""

from typing import Final

from bytetell.kernel.types import Bytes, Int, Int32, Ints, Short, Shorts, inlined, unchecked

COLUMNS: Final[Int] = 64
_BEYOND_ANY_COST: Final[Int] = 0x7FFF


@inlined
def _check(at: Int, size: Int) -> Int:
    if at < 0 or at + COLUMNS > size:
        raise IndexError
    return 0


@inlined
@unchecked
def fill_row(row: Shorts, at: Int, cost: Short) -> Int:
    _check(at, len(row))
    column: Int
    for column in range(COLUMNS):
        row[at + column] = cost
    return 0


@inlined
@unchecked
def add_bytes(row: Shorts, at: Int, costs: Bytes, start: Int) -> Int:
    _check(at, len(row))
    _check(start, len(costs))
    column: Int
    for column in range(COLUMNS):
        row[at + column] += costs[start + column]
    return 0


@inlined
@unchecked
def lower_to_bytes(row: Shorts, at: Int, costs: Bytes, start: Int, extra: Short) -> Int:
    """row = min(row, costs + extra)"""
    _check(at, len(row))
    _check(start, len(costs))
    column: Int
    for column in range(COLUMNS):
        cost: Short = costs[start + column] + extra
        row[at + column] = min(row[at + column], cost)
    return 0


@inlined
@unchecked
def copy_capped(row: Shorts, at: Int, source: Shorts, start: Int, cap: Short) -> Int:
    """row = min(source, cap)"""
    _check(at, len(row))
    _check(start, len(source))
    column: Int
    for column in range(COLUMNS):
        row[at + column] = min(source[start + column], cap)
    return 0


@inlined
@unchecked
def lower_to_sum(
    row: Shorts, at: Int, one: Shorts, first: Int, other: Shorts, second: Int, extra: Short
) -> Int:
    """row = min(row, one + other + extra)"""
    _check(at, len(row))
    _check(first, len(one))
    _check(second, len(other))
    column: Int
    for column in range(COLUMNS):
        cost: Short = one[first + column] + other[second + column] + extra
        row[at + column] = min(row[at + column], cost)
    return 0


@inlined
@unchecked
def put_sum(row: Shorts, at: Int, one: Shorts, first: Int, other: Shorts, second: Int, extra: Short) -> Int:
    """row = one + other + extra. Returns the least of them."""
    _check(at, len(row))
    _check(first, len(one))
    _check(second, len(other))
    least: Short = _BEYOND_ANY_COST
    column: Int
    for column in range(COLUMNS):
        cost: Short = one[first + column] + other[second + column] + extra
        row[at + column] = cost
        least = min(least, cost)
    return least


@inlined
@unchecked
def least_sum(one: Shorts, first: Int, other: Shorts, second: Int) -> Int:
    _check(first, len(one))
    _check(second, len(other))
    least: Short = _BEYOND_ANY_COST
    column: Int
    for column in range(COLUMNS):
        cost: Short = one[first + column] + other[second + column]
        least = min(least, cost)
    return least


@inlined
@unchecked
def add_capped(totals: Ints, at: Int, row: Shorts, start: Int, cap: Short) -> Int:
    """totals += min(row, cap)"""
    _check(at, len(totals))
    _check(start, len(row))
    column: Int
    for column in range(COLUMNS):
        cost: Short = min(row[start + column], cap)
        totals[at + column] += cost
    return 0


@inlined
@unchecked
def least_total(totals: Ints, at: Int, row: Shorts, start: Int) -> Int:
    _check(at, len(totals))
    _check(start, len(row))
    least: Int32 = 0x7FFFFFFF
    column: Int
    for column in range(COLUMNS):
        cost: Int32 = totals[at + column] + row[start + column]
        least = min(least, cost)
    return least
