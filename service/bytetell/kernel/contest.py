"""The hypotheses that have been weighed on the chosen words: a leader, and its rivals.

A rival's *gap* is its log odds against the leader, in nats. This is the one calibration: words of one input
are not independent, so their costs count for less, the more of them two hypotheses dispute.
"""

import cython

from bytetell.kernel.space import ONE_FLOAT, ONE_INT, ONE_LONG

if not cython.compiled:  # else the .pxd file has these
    from math import exp, log

    from bytetell.kernel.model import STEPS_PER_NAT
    from bytetell.kernel.path import MOST_STEPS, Path
    from bytetell.kernel.priors import BYTEWISE, GARBLED, MOST_MEMBERS, NEVER, NOT_KNOWN, member, size
    from bytetell.kernel.types import Flag, Float, Int

    BEAM = 9  # nats. A rival that is further behind, at odds of 8,000 to 1, is dropped.

    # What is kept of a rival.
    HYPOTHESIS = 0
    DISPUTES = 1  # how many words it reads unlike the leader
    FIRST = 2  # the first and the last of those, as steps
    LAST = 3
    IS_SETTLED = 4  # the input has no further word to part them
    FIELDS = 10


_EPOCH = cython.declare(cython.const[cython.int], 5)
# A hash of its text, and one of that text before any misreading is undone.
_TEXT = cython.declare(cython.const[cython.int], 6)
_PLAIN = cython.declare(cython.const[cython.int], 7)
# A bit for each of the leader's members whose words it disputes, in the two.
_IN_TEXT = cython.declare(cython.const[cython.int], 8)
_IN_PLAIN = cython.declare(cython.const[cython.int], 9)
_MOST_RIVALS = cython.declare(cython.const[cython.int], 64)
# In one search. It is only a safeguard.
_MOST_LEADERS = cython.declare(cython.const[cython.int], 64)
# The most nats by which an unknown encoding is ahead, so that the best known reading keeps a chance.
_MOST_AHEAD = cython.declare(cython.const[cython.int], 3)


class Contest:
    """The arrays without a comment are by step of the path, and speak of the leader."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.labels, self.leasts, self.excesses = (
            ONE_INT * MOST_STEPS,
            ONE_INT * MOST_STEPS,
            ONE_INT * MOST_STEPS,
        )
        self.texts, self.plains = ONE_LONG * MOST_STEPS, ONE_LONG * MOST_STEPS
        self.rivals, self.gaps = ONE_LONG * (FIELDS * _MOST_RIVALS), ONE_FLOAT * _MOST_RIVALS
        self.scales = ONE_FLOAT * (MOST_STEPS + 1)
        words: Int
        for words in range(MOST_STEPS + 1):
            growth: Float = exp(
                path.model.temperature_growth * log(1 + max(words - 1, 0) / path.model.independent_words)
            )
            self.scales[words] = 1 / (STEPS_PER_NAT * path.model.temperature * growth)
        self.leader = self.cost = self.prior = self.epoch = self.leaders = self.count = 0

    def lead(self, hypothesis: Int) -> None:
        """Weighs a hypothesis as the leader, as is needed when the words have changed."""
        self._adopt(hypothesis, self.path.weigh(hypothesis, -1))

    def _adopt(self, hypothesis: Int, cost: Int) -> None:
        opening: Int = self.path.priors.cost(hypothesis, self.path.model)
        self.leader, self.cost, self.prior = hypothesis, opening + cost, opening + self.path.prior
        self.epoch += 1
        step: Int
        for step in range(self.path.length):
            label: Int = self.path.labels[step]
            cell: Int = step * self.path.count + label
            self.labels[step], self.leasts[step] = label, self.path.leasts[cell]
            self.texts[step], self.plains[step] = self.path.texts[cell], self.path.plains[cell]
            self.excesses[step] = self.path.table.excess(member(hypothesis, label), self.path.spans[step])

    def _place(self, hypothesis: Int) -> Int:
        """Its place among the rivals. If it is new and there is no room, it takes that of the worst."""
        worst: Int = 0
        rival: Int
        for rival in range(self.count):
            if self.rivals[FIELDS * rival + HYPOTHESIS] == hypothesis:
                return rival
            worst = rival if self.gaps[rival] > self.gaps[worst] else worst
        if self.count < _MOST_RIVALS:
            worst, self.count = self.count, self.count + 1
        self.rivals[FIELDS * worst + HYPOTHESIS] = hypothesis
        self.rivals[FIELDS * worst + _EPOCH] = self.rivals[FIELDS * worst + IS_SETTLED] = 0
        return worst

    def challenge(self, hypothesis: Int) -> Flag:
        """Weighs a hypothesis against the leader, and returns whether it took the lead.

        Of two that give the same text, the simpler leads. An unknown encoding never does.
        """
        opening: Int = self.path.priors.cost(hypothesis, self.path.model)
        if opening > NEVER // 2 or hypothesis == self.leader:
            return False
        rival: Int = self._place(hypothesis)
        at: Int = FIELDS * rival
        if self.rivals[at + _EPOCH] == self.epoch:
            return False
        cost: Int = self.path.weigh(hypothesis, -1)
        disputes: Int = self._compare(at)
        prior: Float = opening + self.path.prior - self.prior
        words: Float = opening + cost - self.cost - prior
        self.gaps[rival] = prior / STEPS_PER_NAT + words * self.scales[disputes]
        # Each gap has its own scale, so by gaps alone the lead could pass in a circle.
        wins: Flag = self.gaps[rival] < 0 and prior / STEPS_PER_NAT + words * self.scales[1] < 0
        if not disputes and self._complexity(hypothesis) != self._complexity(self.leader):
            wins = self._complexity(hypothesis) < self._complexity(self.leader)
        if not wins or self.leaders == _MOST_LEADERS or self.path.priors.count_with(hypothesis, NOT_KNOWN):
            return False
        self.rivals[at + HYPOTHESIS], self.gaps[rival] = self.leader, -self.gaps[rival]
        self.leaders += 1
        self._adopt(hypothesis, cost)
        for rival in range(self.count):
            self.rivals[FIELDS * rival + IS_SETTLED] = False
        return True

    def _complexity(self, hypothesis: Int) -> Int:
        """Orders hypotheses by how many readings they have, and then by how many of those are garbled."""
        return MOST_MEMBERS * size(hypothesis) + self.path.priors.count_with(hypothesis, GARBLED)

    def _compare(self, at: Int) -> Int:
        """Notes how the last path's text differs from the leader's, and returns in how many words."""
        mask: Int = 0x3FFFFFFFFFFFFFFF
        field: Int
        step: Int
        for field in range(_TEXT, FIELDS):
            self.rivals[at + field] = 0
        disputes: Int = 0
        for step in range(self.path.length):
            cell: Int = step * self.path.count + self.path.labels[step]
            if self.path.plains[cell] != self.plains[step]:
                self.rivals[at + _PLAIN] = self.rivals[at + _PLAIN] * 31 + self.path.plains[cell] & mask
                self.rivals[at + _IN_PLAIN] |= 1 << self.labels[step]
            if self.path.texts[cell] != self.texts[step]:
                self.rivals[at + _TEXT] = self.rivals[at + _TEXT] * 31 + self.path.texts[cell] & mask
                self.rivals[at + _IN_TEXT] |= 1 << self.labels[step]
                self.rivals[at + LAST] = step
                if not disputes:
                    self.rivals[at + FIRST] = step
                disputes += 1
        self.rivals[at + DISPUTES], self.rivals[at + _EPOCH] = disputes, self.epoch
        return disputes

    def update(self) -> None:
        """Weighs the outdated rivals again, and drops those beyond the beam."""
        rival: Int = 0
        while rival < self.count:
            is_near: Flag = self.gaps[rival] < BEAM and self.rivals[FIELDS * rival] != self.leader
            if is_near and self.challenge(self.rivals[FIELDS * rival]):
                rival = 0
            elif is_near and self.gaps[rival] < BEAM:
                rival += 1
            else:
                self._drop(rival)

    def runner_up(self) -> Int:
        """The closest rival that has one known reading and another text, if it is nearly level; or 0."""
        found: Int = 0
        least: Float = _MOST_AHEAD
        rival: Int
        for rival in range(self.count):
            other: Int = self.rivals[FIELDS * rival + HYPOTHESIS]
            is_plain: Flag = size(other) == 1 and not self.path.priors.count_with(other, NOT_KNOWN)
            if is_plain and self.rivals[FIELDS * rival + DISPUTES] and self.gaps[rival] < least:
                found, least = other, self.gaps[rival]
        return found

    def _drop(self, rival: Int) -> None:
        field: Int
        self.count -= 1
        self.gaps[rival] = self.gaps[self.count]
        for field in range(FIELDS):
            self.rivals[FIELDS * rival + field] = self.rivals[FIELDS * self.count + field]

    def elect(self) -> list[tuple[float, int, int, int]]:
        """The posterior. Many hypotheses may give one text, so a rival's may prove likeliest, and lead."""
        found = self._posterior()
        best: Int = 0
        index: Int
        for index in range(1, len(found)):
            if found[index][0] > found[best][0] and not self.path.priors.count_with(
                found[index][1], NOT_KNOWN
            ):
                best = index
        if not best:
            return found
        self.leaders = _MOST_LEADERS
        self.lead(found[best][1])
        self.challenge(found[0][1])
        self.update()
        return self._posterior()

    def _is_plainer(self, at: Int, other: Int, is_leader: Flag) -> Flag:
        """Whether a rival should stand for its text, in place of another hypothesis."""
        rival: Int = self.rivals[at + HYPOTHESIS]
        if not is_leader:
            return size(rival) < size(other)
        # If no word parts two pages, the commoner is the better bet for the bytes of binary fields.
        if not self.rivals[at + IS_SETTLED] or not size(rival) == size(other) == 1:
            return False
        are_pages: Flag = (
            self.path.priors.traits[rival - 1] & self.path.priors.traits[other - 1] & BYTEWISE != 0
        )
        return are_pages and self.path.priors.first[rival - 1] < self.path.priors.first[other - 1]

    def _posterior(self) -> list[tuple[float, int, int, int]]:
        """For each text, the leader's first: its probability and its simplest hypothesis.

        Then a bit for each of the leader's members whose words it reads otherwise, and the same before any
        misreading is undone.
        """
        found = [(1.0, self.leader, 0, 0)]
        places = {(0, 0): 0}
        total: Float = 1.0
        rival: Int
        for _, rival in sorted([(self.gaps[rival], rival) for rival in range(self.count)]):
            at: Int = FIELDS * rival
            odds: Float = exp(min(-self.gaps[rival], _MOST_AHEAD))
            total += odds
            place: Int = places.setdefault((self.rivals[at + _TEXT], self.rivals[at + _PLAIN]), len(found))
            if place == len(found):
                found.append((odds, self.rivals[at], self.rivals[at + _IN_TEXT], self.rivals[at + _IN_PLAIN]))
                continue
            before, hypothesis, in_text, in_plain = found[place]
            if self._is_plainer(at, hypothesis, place == 0):
                hypothesis = self.rivals[at]
            found[place] = before + odds, hypothesis, in_text, in_plain
        return [
            (each / total, hypothesis, in_text, in_plain) for each, hypothesis, in_text, in_plain in found
        ]
