"""The best path of some words through the readings of one hypothesis.

A state is a reading and a language, and either may change between two words. A change of reading is priced
by the input's own rate of change: the rate is tried at several levels, and each faster level costs more.
"""

import cython

from bytetell.kernel.space import ONE_FLOAT, ONE_INT, ONE_LONG, ONE_SHORT

if not cython.compiled:  # else the .pxd file has these
    from math import exp, log

    from bytetell.kernel.costs import Table
    from bytetell.kernel.model import COLUMNS, IMPOSSIBLE, MANY, STEPS_PER_NAT
    from bytetell.kernel.priors import GARBLED, GUESSED, MOST_MEMBERS, Priors, member, size
    from bytetell.kernel.types import Flag, Float, Int, Short, Shorts
    from bytetell.kernel.words import NEW_LINE, SAME_FIELD, SCORED_BYTES

    MOST_STEPS = 256  # words in one path


_FAR = cython.declare(cython.const[cython.int], 15000)
# Bytes. A sentence without spaces is several words, and each may be foreign.
_LONGEST_NAME = cython.declare(cython.const[cython.int], 32)
# A final state that is further behind adds nothing.
_NEAR_STEPS = cython.declare(cython.const[cython.int], 48)
_FASTER = cython.declare(cython.const[cython.int], 4)  # times, from one level of the rate to the next


def _check(at: Int, length: Int) -> None:
    """The loops over a row check its range once, so that they compile to vector instructions."""
    if at < 0 or at + COLUMNS > length:
        raise IndexError


@cython.boundscheck(False)
def _least_sum(one: Shorts, first: Int, other: Shorts, second: Int) -> Int:
    _check(first, len(one))
    _check(second, len(other))
    least: Short = 2 * _FAR
    column: Int
    for column in range(COLUMNS):
        cost: Short = one[first + column] + other[second + column]
        least = min(least, cost)
    return least


@cython.boundscheck(False)
def _put(row: Shorts, at: Int, source: Shorts, start: Int, cap: Short, extra: Short) -> None:
    """row = min(source, cap) + extra"""
    _check(at, len(row))
    _check(start, len(source))
    column: Int
    for column in range(COLUMNS):
        cost: Short = min(source[start + column], cap)
        row[at + column] = cost + extra


@cython.boundscheck(False)
def _lower(row: Shorts, at: Int, one: Shorts, first: Int, other: Shorts, second: Int, extra: Short) -> None:
    """row = min(row, one + other + extra)"""
    _check(at, len(row))
    _check(first, len(one))
    _check(second, len(other))
    column: Int
    for column in range(COLUMNS):
        cost: Short = one[first + column] + other[second + column] + extra
        row[at + column] = min(row[at + column], cost)


@cython.boundscheck(False)
def _add(row: Shorts, at: Int, costs: Shorts, start: Int) -> Int:
    """row += costs. Returns the least of them."""
    _check(at, len(row))
    _check(start, len(costs))
    least: Short = 2 * _FAR
    column: Int
    for column in range(COLUMNS):
        cost: Short = row[at + column] + costs[start + column]
        row[at + column] = cost
        least = min(least, cost)
    return least


class Path:
    """Fill `spans`, and call `weigh`. A *step* is a place in `spans`, and a *label* a member's index."""

    def __init__(self, table: Table, priors: Priors, start: Shorts) -> None:
        self.model, self.table, self.priors, self.start = table.model, table, priors, start
        cells: Int = MOST_STEPS * MOST_MEMBERS
        self.costs, self.ahead = ONE_SHORT * (COLUMNS * cells), ONE_SHORT * (COLUMNS * cells)
        self.state, self.misfit = ONE_SHORT * (COLUMNS * MOST_MEMBERS), ONE_SHORT * (COLUMNS * MOST_MEMBERS)
        self.work = ONE_SHORT * (3 * COLUMNS)
        self.leasts, self.texts, self.plains = ONE_INT * cells, ONE_LONG * cells, ONE_LONG * cells
        self.spans, self.surcharges, self.margins = (
            ONE_INT * MOST_STEPS,
            ONE_INT * MOST_STEPS,
            ONE_INT * MOST_STEPS,
        )
        self.homes, self.through = ONE_INT * MOST_MEMBERS, ONE_INT * MOST_MEMBERS
        self.labels = bytearray(MOST_STEPS)
        self.odds = ONE_FLOAT * _NEAR_STEPS
        for steps in range(_NEAR_STEPS):
            self.odds[steps] = exp(-steps / float(STEPS_PER_NAT))
        self.population = self.length = self.hypothesis = self.count = self.prior = 0
        self.level = self.changes = 0

    def weigh(self, hypothesis: Int, before: Int) -> Int:
        """Labels the words, and returns the cost of their path. `before` is the label before them, or -1."""
        self.hypothesis, self.count = hypothesis, size(hypothesis)
        self._load()
        self.prior = 0
        step: Int
        if self.count == 1:
            for step in range(self.length):
                self.labels[step] = 0
            return self._forward(0, -1) + self._ending()
        if before >= 0:  # words that go on from others mostly keep their rate of change
            cost: Int = self._label(before)
            expected: Float = self._rate(self.level) * self.length
            if expected / _FASTER - 1 <= self.changes <= expected * _FASTER:
                return cost
        self.level = self._best_level(before)
        return self._label(before)

    def _label(self, before: Int) -> Int:
        """The rest of `weigh`, at the level that is set."""
        price: Int = self.price(self.level)
        step: Int
        self.prior, self.changes = self._level_cost(self.level), 0
        cost: Int = self._cost_at(self.level, before) + self._ending()
        self._backward(price)
        for step in range(1, self.length):
            if self.labels[step] != self.labels[step - 1]:
                self.prior += price + self.surcharges[step]
                self.changes += 1
        return cost

    def keep_to_lines(self, before: Int) -> None:
        """Labels the words again if pages changed often, and never inside a line, which is then that rare."""
        inner: Int = 0
        step: Int
        for step in range(1, self.length):
            inner += self.labels[step] != self.labels[step - 1] and self.surcharges[step] > 0
        if self.changes > _FASTER and not inner and self.priors.count_with(self.hypothesis, GUESSED) > 1:
            rarer: Int = int(STEPS_PER_NAT * log(self.changes))
            for step in range(1, self.length):
                self.surcharges[step] += rarer * (self.surcharges[step] > 0)
            self._label(before)

    def _best_level(self, before: Int) -> Int:
        level: Int = 0
        best: Int = self._cost_at(0, before)
        while self._rate(level) < 0.5:
            cost: Int = self._cost_at(level + 1, before)
            if cost >= best:
                break
            level, best = level + 1, cost
        return level

    def _cost_at(self, level: Int, before: Int) -> Int:
        return self._forward(self.price(level), before) + self._level_cost(level)

    def _rate(self, level: Int) -> Float:
        """The chance of a change between two words. At level 0, the input has about one."""
        rate: Float = 1.0 / (self.population + 1)
        _: Int
        for _ in range(level):
            rate *= _FASTER
        return min(rate, 0.5)

    def price(self, level: Int) -> Int:
        """Of a change, beyond that of none."""
        steps: Int = int(STEPS_PER_NAT * self.model.change_share * log(1 / self._rate(level) - 1) + 0.5)
        return steps + self.model.change * (level == 0)

    def _level_cost(self, level: Int) -> Int:
        unchanged: Int = int(-STEPS_PER_NAT * (self.length - 1) * log(1 - self._rate(level)) + 0.5)
        return unchanged + level * self.model.faster_change

    def _load(self) -> None:
        """Takes the costs from the table. Any word may be a foreign name, or one of many languages."""
        step: Int
        label: Int
        for label in range(self.count):
            reading: Int = member(self.hypothesis, label)
            self.homes[label] = COLUMNS * reading
            for step in range(self.length):
                span: Int = self.spans[step]
                cell: Int = step * self.count + label
                self.leasts[cell] = self.table.cost(reading, span, SCORED_BYTES)
                self.texts[cell], self.plains[cell] = self.table.text.key, self.table.text.plain_key
                if self.leasts[cell] == IMPOSSIBLE:
                    _put(self.costs, COLUMNS * cell, self.work, 0, 0, IMPOSSIBLE)
                    continue
                as_any: Int = _least_sum(self.table.rows, self.table.at, self.priors.home, COLUMNS * reading)
                bytes_: Int = self.table.words.bounds[2 * span + 1] - self.table.words.bounds[2 * span]
                foreign: Int = self.model.foreign * (1 + min(bytes_, SCORED_BYTES) // _LONGEST_NAME)
                _put(
                    self.costs,
                    COLUMNS * cell,
                    self.table.rows,
                    self.table.at,
                    as_any + foreign,
                    self.table.extra,
                )
                self.costs[COLUMNS * cell + MANY] = as_any + self.model.many + self.table.extra
        if self.count > 1:
            self._load_changes()

    def _load_changes(self) -> None:
        """A code page seldom starts or ends inside a field, and seldom gives way to another inside a line."""
        pages: Int = self.priors.count_with(self.hypothesis, GUESSED)
        is_between_pages: Flag = pages > 1
        is_between_pages |= self.priors.count_with(self.hypothesis, GUESSED | GARBLED) > 0
        step: Int
        for step in range(self.length):
            gap: Int = NEW_LINE
            if step and pages:
                gap = self.table.words.gap(self.spans[step - 1], self.spans[step])
            self.surcharges[step] = self.model.change_in_line * (gap != NEW_LINE and is_between_pages)
            self.surcharges[step] += self.model.change_in_field * (gap == SAME_FIELD)
        for step in range(COLUMNS * self.count):
            home: Int = self.priors.home[self.homes[step // COLUMNS] + step % COLUMNS]
            self.misfit[step] = max(home - self.model.rarity[step % COLUMNS], 0)

    def _forward(self, price: Int, before: Int) -> Int:
        """Returns the cost of the best path. The states are left relative to that."""
        total: Int = 0
        step: Int
        label: Int
        for label in range(self.count):
            _put(self.state, COLUMNS * label, self.start, 0, _FAR, price if 0 <= before != label else 0)
            _add(self.state, COLUMNS * label, self.priors.home, self.homes[label])
        for step in range(self.length):
            if step and self.count == 1:
                _lower(
                    self.state, 0, self.priors.home, self.homes[0], self.work, 0, self.model.language_change
                )
            elif step:
                self._change(price + self.surcharges[step])
            least: Int = 2 * _FAR
            for label in range(self.count):
                cell: Int = COLUMNS * (step * self.count + label)
                self.through[label] = _add(self.state, COLUMNS * label, self.costs, cell)
                least = min(least, self.through[label])
            for label in range(self.count):
                self.through[label] -= least
                _put(
                    self.state,
                    COLUMNS * label,
                    self.state,
                    COLUMNS * label,
                    min(least + _FAR, 2 * _FAR),
                    -least,
                )
                if self.count > 1:
                    _put(
                        self.ahead,
                        COLUMNS * (step * self.count + label),
                        self.state,
                        COLUMNS * label,
                        _FAR,
                        0,
                    )
            total += least
        return total

    def _change(self, price: Int) -> None:
        """Moves the states over a gap. The best of them is at 0, and each member's is in `through`."""
        label: Int
        _put(self.work, COLUMNS, self.state, 0, _FAR, 0)
        for label in range(1, self.count):
            _lower(self.work, COLUMNS, self.state, COLUMNS * label, self.work, 0, 0)
        for label in range(self.count):
            at: Int = COLUMNS * label
            entering: Int = min(self.through[label], price) + self.model.language_change
            _lower(self.state, at, self.priors.home, self.homes[label], self.work, 0, entering)
            _lower(self.state, at, self.misfit, at, self.work, COLUMNS, price)

    def _ending(self) -> Int:
        """What the other final states add to the best, as a negative cost. It counts as prior."""
        total: Float = 0.0
        best: Int = 0
        at: Int
        for at in range(COLUMNS * self.count - 1, -1, -1):
            if self.state[at] < _NEAR_STEPS:
                total += self.odds[self.state[at]]
                best = best if self.state[at] else at
        others: Int = int(STEPS_PER_NAT * log(total) + 0.5)
        self.prior += self.priors.home[self.homes[best // COLUMNS] + best % COLUMNS] - others
        return -others

    def _backward(self, price: Int) -> None:
        """The mirror of `_forward`. Each word gets the label of the best path through it."""
        step: Int
        label: Int
        for label in range(self.count):
            _put(self.state, COLUMNS * label, self.work, 0, 0, 0)
        for step in range(self.length - 1, -1, -1):
            cell: Int = step * self.count
            best: Int = self.labels[step + 1] if step + 1 < self.length else 0
            for label in range(self.count):
                self.through[label] = _least_sum(
                    self.ahead, COLUMNS * (cell + label), self.state, COLUMNS * label
                )
            for label in range(self.count):
                best = label if self.through[label] < self.through[best] else best
            self.labels[step], self.margins[step] = best, _FAR
            for label in range(self.count):
                if self.texts[cell + label] != self.texts[cell + best]:
                    self.margins[step] = min(self.margins[step], self.through[label] - self.through[best])
            self._change_back(cell, price + self.surcharges[step])

    def _change_back(self, cell: Int, price: Int) -> None:
        """Moves the states back over a word and the gap before it."""
        least: Int = 2 * _FAR
        anywhere: Int = _FAR
        label: Int
        for label in range(self.count):
            least = min(least, _add(self.state, COLUMNS * label, self.costs, COLUMNS * (cell + label)))
        _put(self.work, COLUMNS, self.work, 0, 0, _FAR)
        for label in range(self.count):
            at: Int = COLUMNS * label
            _put(self.state, at, self.state, at, min(least + _FAR, 2 * _FAR), -least)
            _lower(self.work, COLUMNS, self.state, at, self.misfit, at, price)
            self.through[label] = _least_sum(self.state, at, self.priors.home, self.homes[label])
            anywhere = min(anywhere, self.through[label] + price)
        for label in range(self.count):
            entering: Int = min(self.through[label], anywhere) + self.model.language_change
            _put(self.work, 2 * COLUMNS, self.work, COLUMNS, entering, 0)
            _lower(self.state, COLUMNS * label, self.work, 2 * COLUMNS, self.work, 0, 0)
