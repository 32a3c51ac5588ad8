"""Proposes rivals to the leader: one of its readings replaced, one removed, or one added.

Quick bounds keep most readings from being weighed. They take it that no reading can gain more on a word than
that word's *excess*: what it costs the leader beyond the usual.
"""

import cython

from bytetell.kernel.space import ONE_INT

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.contest import BEAM, Contest
    from bytetell.kernel.model import IMPOSSIBLE, STEPS_PER_NAT
    from bytetell.kernel.priors import MOST_MEMBERS, NEEDS_UTF8, NEVER, has, member, size, swapped
    from bytetell.kernel.types import Flag, Float, Int
    from bytetell.kernel.words import SCORED_BYTES

# Bytes from a word's first above 7F, which show most wrong readings to be so.
_GLIMPSE = cython.declare(cython.const[cython.int], 8)
# The words with the most excess, on which an added reading is tried.
_SUSPECTS = cython.declare(cython.const[cython.int], 8)
_SEEDS = cython.declare(cython.const[cython.int], 3)  # it must gain on one of the first so many
_ADDITIONS = cython.declare(cython.const[cython.int], 5)  # the best of those tried are weighed
# Nats. Trying an addition is dear, and beyond this it is under 1 in 100.
_ADDITION_BEAM = cython.declare(cython.const[cython.int], 5)
_MOST_MOVES = cython.declare(cython.const[cython.int], 12)


class Moves:
    def __init__(self, contest: Contest, readings: Int) -> None:
        self.contest, self.path, self.table = contest, contest.path, contest.path.table
        self.bounds = ONE_INT * readings
        self.suspects, self.homes = ONE_INT * (_SUSPECTS + 1), ONE_INT * _SUSPECTS

    def improve(self) -> None:
        """Makes moves until none of them gives a new leader."""
        index: Int
        for _ in range(_MOST_MOVES):
            if self.excess(-1) >= IMPOSSIBLE and self._add():
                continue
            leader: Int = self.contest.leader
            for index in range(size(leader)):
                self._replace(member(leader, index))
            leader = self.contest.leader
            for index in range(size(leader) if size(leader) > 1 else 0):
                if size(self.contest.leader) > 1:
                    self.contest.challenge(swapped(self.contest.leader, member(leader, index), -1))
            self.contest.update()
            if self.contest.leader == leader and not self._add():
                break
        self.contest.update()

    def _has(self, reading: Int, step: Int) -> Flag:
        return reading < 0 or member(self.contest.leader, self.contest.labels[step]) == reading

    def excess(self, reading: Int) -> Int:
        """Of the leader's words in this reading, or in any for -1."""
        total: Int = 0
        step: Int
        for step in range(self.path.length):
            total += self.contest.excesses[step] * self._has(reading, step)
        return total

    def _opening(self, old: Int, new: Int) -> Int:
        """The prior cost of the leader's readings, with one swapped for another."""
        if self.contest.leader == old + 1:
            return self.path.priors.first[new]
        if new != old and has(self.contest.leader, new):
            return NEVER
        return self.path.priors.cost(swapped(self.contest.leader, old, new), self.path.model)

    def _replace(self, old: Int) -> Int:
        """Tries every other reading on this one's words, the best at a glimpse first. Returns the winner."""
        probe: Int = -1
        step: Int
        for step in range(self.path.length):
            if self._has(old, step) and (
                probe < 0 or self.contest.excesses[step] > self.contest.excesses[probe]
            ):
                probe = step
        if probe < 0:
            return old
        best: Int = self._glimpse(old, self.path.spans[probe])
        reach: Int = self._reach(old)
        index: Int
        for index in range(-1, self.path.priors.count):
            new: Int = best if index < 0 else index
            if new == old or index == best or self.bounds[new] > min(self.bounds[old] + reach, NEVER // 2):
                continue
            if self._may_replace(old, new) and self.contest.challenge(swapped(self.contest.leader, old, new)):
                old, reach = new, self._reach(new)
        return old

    def _reach(self, reading: Int) -> Int:
        """How far another reading may be behind this one, and still end within the beam."""
        beam: Int = int(BEAM / self.contest.scales[1])
        return self.excess(reading) + beam

    def _glimpse(self, old: Int, span: Int) -> Int:
        """Sets each reading's bound to its prior and its cost for the start of a word. Returns the best."""
        start: Int = self.table.words.bounds[2 * span]
        most: Int = 0
        while self.table.words.data[start + most] < 0x80:
            most += 1
        most += _GLIMPSE
        if 3 * most > 2 * (self.table.words.bounds[2 * span + 1] - start):
            most = SCORED_BYTES
        barred: Int = 0 if self.table.read(0, span, SCORED_BYTES) else NEEDS_UTF8
        limit: Int = self._opening(old, old) + self._reach(old)
        best: Int = old
        reading: Int
        self.bounds[old] = self._opening(old, old) + self.table.cost(old, span, most)
        for reading in range(self.path.priors.count):
            if reading == old:
                continue
            opening: Int = NEVER if self.path.priors.traits[reading] & barred else self._opening(old, reading)
            cost: Int = self.table.cost(reading, span, most) if opening < limit else IMPOSSIBLE
            self.bounds[reading] = opening + cost if cost < IMPOSSIBLE else NEVER
            best = reading if self.bounds[reading] < self.bounds[best] else best
        return best

    def _may_replace(self, old: Int, new: Int) -> Flag:
        """Whether a reading stays within the beam, if each word may be in its own best language."""
        prior: Float = (self._opening(old, new) - self._opening(old, old)) / float(STEPS_PER_NAT)
        behind: Int = -self.excess(old)
        disputes: Int = 0
        step: Int
        for step in range(self.path.length):
            if self._has(old, step):
                behind += (
                    self.table.cost(new, self.path.spans[step], SCORED_BYTES) - self.contest.leasts[step]
                )
                behind += self.contest.excesses[step]
                disputes += self.table.text.key != self.contest.texts[step]
                if prior + behind * self.contest.scales[disputes] > BEAM:
                    return False
        return True

    def _find_suspects(self) -> Int:
        """Lists the steps with the most excess, the worst first, and returns their number."""
        count: Int = 0
        step: Int
        for step in range(self.path.length):
            at: Int = count
            while at and self.contest.excesses[self.suspects[at - 1]] < self.contest.excesses[step]:
                self.suspects[at] = self.suspects[at - 1]
                at -= 1
            self.suspects[at] = step
            count += count < _SUSPECTS and self.contest.excesses[step] > 0
        return count

    def _add(self) -> Flag:
        """Tries each other reading on the suspects, and weighs the best few. Returns whether one won."""
        leader: Int = self.contest.leader
        count: Int = self._find_suspects()
        if not count or self.path.length == 1 or size(leader) == MOST_MEMBERS:
            return False
        own: Int = self.path.priors.cost(leader, self.path.model) - self.path.price(0) * (size(leader) == 1)
        potential: Int = 0
        index: Int
        for index in range(count):
            step: Int = self.suspects[index]
            potential += self.contest.excesses[step]
            self.homes[index] = self.table.at_home(
                member(leader, self.contest.labels[step]), self.path.spans[step]
            )
        limit: Int = STEPS_PER_NAT * _ADDITION_BEAM
        reading: Int
        for reading in range(self.path.priors.count):
            self.bounds[reading] = NEVER
            if (
                not has(leader, reading)
                and min(self.path.priors.second[reading], self.path.priors.first[reading]) < NEVER
            ):
                opening: Int = self._opening(-1, reading) - own
                self.bounds[reading] = self._bound(reading, count, opening - potential, limit)
        for _ in range(_ADDITIONS):
            best: Int = 0
            for reading in range(self.path.priors.count):
                best = reading if self.bounds[reading] < self.bounds[best] else best
            if self.bounds[best] > limit:
                break
            if self.contest.challenge(swapped(leader, -1, best)):
                return True
            # The leader may be a compromise between two pages, one of which is its closest rival.
            other: Int = self.contest.runner_up() if size(leader) == 1 else 0
            if other and not has(other, best) and self.contest.challenge(swapped(other, -1, best)):
                return True
            self.bounds[best] = NEVER
        return False

    def _bound(self, reading: Int, count: Int, bound: Int, limit: Int) -> Int:
        """Turns the excess of each suspect, which `bound` counts as gained, into what is really gained."""
        gains: Int = 0
        index: Int
        for index in range(count):
            if bound > limit or (index == _SEEDS and not gains):
                return NEVER
            step: Int = self.suspects[index]
            gain: Int = self.homes[index] - self.table.at_home(reading, self.path.spans[step])
            gains += gain > 0
            bound += self.contest.excesses[step] - max(gain, 0)
        return bound if gains else NEVER
