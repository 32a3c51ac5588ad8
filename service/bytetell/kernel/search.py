"""The search for the likeliest hypothesis, and for all that come close to it.

It weighs a few words, and moves from one hypothesis to a better one. Then it adds the words that suit the
leader worst, and those on which a close rival differs, and goes on until no word is added.
"""

import cython

from bytetell.kernel.space import ONE_FLOAT, ONE_INT

if not cython.compiled:  # else the .pxd file has these
    from math import exp

    from bytetell.kernel.contest import DISPUTES, FIELDS, FIRST, HYPOTHESIS, IS_SETTLED, LAST, Contest
    from bytetell.kernel.context import Context
    from bytetell.kernel.costs import Table
    from bytetell.kernel.model import COLUMNS, IMPOSSIBLE, Model
    from bytetell.kernel.moves import Moves
    from bytetell.kernel.path import MOST_STEPS, Path
    from bytetell.kernel.priors import BYTEWISE, MOST_MEMBERS, NEVER, NOT_KNOWN, Priors, has, member, size
    from bytetell.kernel.reading import Text
    from bytetell.kernel.sample import Sample
    from bytetell.kernel.screen import Screen
    from bytetell.kernel.types import Bytes, Flag, Float, Floats, Int
    from bytetell.kernel.words import NEW_LINE, SCORED_BYTES, Words

_MOST_ROUNDS = cython.declare(cython.const[cython.int], 10)
# Steps of excess, from which a word is weighed, and other readings are tried again.
_SUSPICION = cython.declare(cython.const[cython.int], 18)
# Nats. More words are weighed while a rival has better odds than 1 in 1,000.
_CLOSE = cython.declare(cython.const[cython.int], 7)
# Steps. A word whose label is so far ahead has no doubt.
_SETTLED = cython.declare(cython.const[cython.int], 60)
_SUSPECTS = cython.declare(cython.const[cython.int], 5)
_RUN_WORDS = cython.declare(cython.const[cython.int], 6)
_WORDS_A_MEMBER = cython.declare(cython.const[cython.int], 4)
# Bytes above 7F in the average word. With so many, ASCII words say little.
_OWN_SCRIPT_BYTES = cython.declare(cython.const[cython.int], 3)
_FEW_WORDS = cython.declare(cython.const[cython.int], 5)  # with fewer, the ASCII words help all the same
_NO_BYTES = bytearray()
_NO_DOUBTS = ONE_FLOAT * 0


class Search:
    """Working space for one search after another. No two threads may share it."""

    def __init__(self, model: Model, text: Text, priors: Priors) -> None:
        self.table = Table(model, text, priors.home)
        self.context = Context(self.table.scorer)
        self.path = Path(self.table, priors, self.context.costs)
        self.contest = Contest(self.path)
        self.moves = Moves(self.contest, priors.count)
        self.sample, self.screen = Sample(self.path), Screen(self.table)
        self.languages, self.totals = ONE_INT * MOST_MEMBERS, ONE_INT * COLUMNS
        self.labels = _NO_BYTES
        self.doubts = _NO_DOUBTS
        self.labelling = _NO_BYTES, _NO_DOUBTS
        self.places = ONE_INT * MOST_STEPS
        self.suspects, self.excesses = ONE_INT * _SUSPECTS, ONE_INT * _SUSPECTS
        self.labelled = self.language = self.length = 0
        self.language_chance = 0.0
        self.stream: object = None

    def run(
        self,
        words: Words,
        priors: Priors,
        occurring: Bytes,
        high_bytes: Int,
        earlier: Int,
        start: Int,
        stream: object = None,
    ) -> list[tuple[float, int, int, int]]:
        """Returns the posterior. `earlier` words came before these, with the hypothesis `start`, or 0.

        `stream` is any object that stands for the input. Its searches share the costs of their words.
        """
        if stream is None or stream is not self.stream:
            self.table.forget()
        self.stream = stream
        self.table.words = self.sample.words = words
        self.path.priors, self.path.population = priors, earlier + words.distinct
        self.occurring = occurring
        self.labelled = self.contest.count = self.contest.leaders = 0
        if len(self.labels):
            self.labels, self.doubts = _NO_BYTES, _NO_DOUBTS
        with cython.nogil:
            self._begin(high_bytes, start)
            self._go_on()
            self.sample.put_in_path()
        found = self.contest.elect()
        self._name_language()
        return found

    def _begin(self, high_bytes: Int, start: Int) -> None:
        value: Int
        for value in range(0x80, 0x100):
            self.sample.is_wanted[value] = False
        self.table.clear()
        self.sample.begin()
        self.context.begin(self.path.priors.languages, self.path.priors.favoured, high_bytes)
        if high_bytes < _OWN_SCRIPT_BYTES * max(self.table.words.count, _FEW_WORDS):
            self.context.hear(self.path.priors.languages, self.table.words.data, self.table.words.bounds[0])
        if size(start) > 1:
            self._label(start)
        self.sample.put_in_path()
        self.contest.lead(start or self._first_guess() + 1)
        self.moves.improve()

    def _first_guess(self) -> Int:
        """UTF-8 if most of the words are valid, and else the likeliest reading beforehand."""
        valid: Int = 0
        index: Int
        for index in range(self.path.length):
            valid += self.table.read(0, self.path.spans[index], SCORED_BYTES)
        best: Int = 0
        least: Int = self.path.priors.first[0] + NEVER // 4 * (-1 if 2 * valid > self.path.length else 1)
        for index in range(1, self.path.priors.count):
            cost: Int = self.path.priors.first[index]
            if cost < least and not self.path.priors.traits[index] & NOT_KNOWN:
                cost += 0 if self.table.read(index, self.path.spans[0], SCORED_BYTES) else NEVER // 4
                best, least = (index, cost) if cost < least else (best, least)
        return best

    def _go_on(self) -> None:
        screened: Int = 0
        step: Int
        for _ in range(_MOST_ROUNDS):
            leader: Int = self.contest.leader
            before: Int = self.sample.count
            if before == self.table.words.distinct:
                break
            excess: Int = self.moves.excess(-1)
            for step in range(before):
                self.places[step] = self.sample.chosen[step]
            if screened != leader:
                self._find_languages()
                if self.labelled != leader:
                    self._label(leader)
                self._take_suspects(leader)
                screened = leader
            self._take_for_rivals()
            if self.sample.count == before:
                break
            self.sample.put_in_path()
            self.contest.lead(leader)
            self.contest.update()
            if self.contest.leader != leader or self.moves.excess(-1) > excess + _SUSPICION:
                self.moves.improve()

    def _take_for_rivals(self) -> None:
        """For each close rival, doubles the words that it disputes."""
        leader: Int = self.contest.leader
        rival: Int
        for rival in range(self.contest.count):
            at: Int = FIELDS * rival
            if self.contest.gaps[rival] > _CLOSE or self.contest.rivals[at + IS_SETTLED]:
                continue
            other: Int = self.contest.rivals[at + HYPOTHESIS]
            disputes: Int = self.contest.rivals[at + DISPUTES]
            if size(other) != size(leader):
                if disputes:
                    first: Int = self.places[self.contest.rivals[at + FIRST]]
                    last: Int = self.places[self.contest.rivals[at + LAST]]
                    self.sample.take_around(first, last, 2 * min(disputes, _RUN_WORDS), 2)
                if disputes or size(other) < size(leader):
                    continue
            label: Int = _first_not_in(leader, other) % size(leader)
            new: Int = member(other, _first_not_in(other, leader))
            is_exact: Flag = self.sample.want(member(leader, label), new, self.occurring)
            self.contest.rivals[at + IS_SETTLED] = not (
                (is_exact or disputes)
                and self.sample.take_wanted(2 * disputes + 1, self.labels, label, False)
            )

    def _take_suspects(self, leader: Int) -> None:
        """Adds what the screens find, if it has real excess, with the words beside it."""
        self.screen.look(leader, self.labels, self.languages)
        index: Int
        for index in range(_SUSPECTS):
            self.excesses[index] = 0
        for index in range(self.screen.count):
            self._suspect(leader, self.screen.worst[index])
        # A related page's letter may be one that the language has too, as in carričre. Only n-grams show it.
        self.sample.forget_pairs()
        for index in range(self.table.words.distinct if self.path.priors.count_with(leader, BYTEWISE) else 0):
            if self.sample.has_new_pair(index):
                self._suspect(leader, index)
        for index in range(_SUSPECTS):
            if self.excesses[index]:
                self._take_run(leader, self.suspects[index])
        first: Int = self.screen.run_start
        last: Int = self.screen.run_end - 1
        count: Int = min(last + 1 - first, _RUN_WORDS)
        excess: Int = 0
        for index in range(count if count > 1 else 0):
            excess += self._excess(leader, first + (last - first) * index // (count - 1))
        if excess > 2 * _SUSPICION:
            self.sample.take_around(first, last, count, 1)

    def _suspect(self, leader: Int, word: Int) -> None:
        """Lists a word in place of the mildest suspect, if it has real excess, and more than that one."""
        mildest: Int = 0
        index: Int
        is_listed: Flag = False
        for index in range(_SUSPECTS):
            is_listed |= self.excesses[index] > 0 and self.suspects[index] == word
            mildest = index if self.excesses[index] < self.excesses[mildest] else mildest
        excess: Int = 0 if is_listed else self._excess(leader, word)
        if excess > max(_SUSPICION, self.excesses[mildest]):
            self.suspects[mildest], self.excesses[mildest] = word, excess

    def _take_run(self, leader: Int, word: Int) -> None:
        """Adds a suspect, with its neighbours as far as they have excess too, and one more on each side."""
        first: Int = word
        last: Int = word
        while first > max(word - _RUN_WORDS, 0) and self._excess(leader, first - 1):
            first -= 1
        while last + 1 < min(word + _RUN_WORDS, self.table.words.distinct) and self._excess(leader, last + 1):
            last += 1
        self.sample.take_around(first, last, last + 1 - first, 1)

    def _excess(self, leader: Int, word: Int) -> Int:
        span: Int = self.table.words.firsts[word]
        return self.table.excess(member(leader, self.labels[span] if len(self.labels) else 0), span)

    def _label(self, hypothesis: Int) -> None:
        """Labels every span, and sees to it that each member has some words weighed."""
        self.labelled = hypothesis
        count: Int = self.table.words.count if size(hypothesis) > 1 else 0
        if count != len(self.labels):
            with cython.gil:
                self.labels, self.doubts = self.labelling = bytearray(count), ONE_FLOAT * count
        done: Int = 0
        step: Int
        while done < count:
            self.path.length = self._whole_lines(done, min(count - done, MOST_STEPS))
            for step in range(self.path.length):
                self.path.spans[step] = done + step
            before: Int = self.labels[done - 1] if done else -1
            self.path.weigh(hypothesis, before)
            self.path.keep_to_lines(before)
            for step in range(self.path.length):
                margin: Int = self.path.margins[step]
                odds: Float = exp(-margin * self.contest.scales[1]) if margin < _SETTLED else 0.0
                self.labels[done + step], self.doubts[done + step] = self.path.labels[step], odds / (1 + odds)
            done += self.path.length
        for step in range(size(hypothesis) if count else 0):
            self.sample.take_wanted(_WORDS_A_MEMBER, self.labels, step, True)

    def _whole_lines(self, first: Int, most: Int) -> Int:
        """How many spans to label at once. Those of one line speak for each other, so they stay together."""
        count: Int
        for count in range(most, most // 2, -1):
            end: Int = first + count
            if end == self.table.words.count or self.table.words.gap(end - 1, end) == NEW_LINE:
                return count
        return most

    def _find_languages(self) -> None:
        """The likeliest language of each of the leader's readings. `totals` keeps the first's costs."""
        label: Int
        column: Int
        step: Int
        self.path.weigh(self.contest.leader, -1)
        for label in range(self.path.count - 1, -1, -1):
            home: Int = COLUMNS * member(self.contest.leader, label)
            for column in range(COLUMNS):
                self.totals[column] = self.path.priors.home[home + column] + self.context.costs[column]
            for step in range(self.path.length):
                cell: Int = COLUMNS * (step * self.path.count + label)
                for column in range(COLUMNS if self.path.labels[step] == label else 0):
                    self.totals[column] += self.path.costs[cell + column]
            self.languages[label] = 0
            for column in range(COLUMNS):
                if self.totals[column] < self.totals[self.languages[label]]:
                    self.languages[label] = column

    def _name_language(self) -> None:
        self._find_languages()
        self.length = self.context.letters
        step: Int
        for step in range(self.path.length):
            span: Int = self.path.spans[step]
            self.length += self.table.words.bounds[2 * span + 1] - self.table.words.bounds[2 * span]
        self._choose_language()

    def _choose_language(self) -> None:
        column: Int
        self.language = 0
        for column in range(COLUMNS):
            self.language = column if self.totals[column] < self.totals[self.language] else self.language
        total: Float = 0.0
        for column in range(COLUMNS):
            behind: Float = (self.totals[column] - self.totals[self.language]) * self.contest.scales[1]
            total += exp(-behind) if behind < _CLOSE else 0.0
        self.language_chance = 1 / total

    def hear_ascii(self, data: Bytes, priors: Priors) -> None:
        """Sets `language` for text that has no word beyond ASCII."""
        column: Int
        with cython.nogil:
            self.context.begin(priors.languages, priors.favoured, IMPOSSIBLE)
            self.context.hear(priors.languages, data, min(len(data) // 2, 400))
            for column in range(COLUMNS):
                self.totals[column] = self.context.costs[column] + self.table.model.rarity[column]
            self._choose_language()
        self.length = self.context.letters

    def labels_in(self, hypothesis: Int) -> tuple[bytes, Floats]:
        """For each span of the last search: its member of this hypothesis, and the chance that it is not."""
        with cython.nogil:
            if self.labelled != hypothesis:
                self._label(hypothesis)
        if not len(self.labels):
            return b"", _NO_DOUBTS
        return bytes(self.labelling[0]), self.labelling[1][:]

    def weighed(self) -> list[int]:
        """The spans that the last search weighed."""
        return [self.table.words.firsts[self.sample.chosen[step]] for step in range(self.sample.count)]

    def release(self) -> None:
        """Lets go of the input."""
        self.table.words = self.sample.words = _NO_WORDS


def _first_not_in(hypothesis: Int, other: Int) -> Int:
    """The label of the first member that the other lacks."""
    label: Int = 0
    while has(other, member(hypothesis, label)):
        label += 1
    return label


_NO_WORDS = Words(b"")
