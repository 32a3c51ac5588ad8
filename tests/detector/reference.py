"""The right answer, by definition: the detector's model, searched exhaustively in plain Python.

A hypothesis is a set of readings. Its cost is its prior, plus the best path of the words through its readings
and their languages. Every single reading and every pair is set against a leader, and the calibrated gaps give
the posterior. Only the model's numbers come from the kernel: each word's costs, and the priors.

Costs are in steps, and gaps in nats.
"""

import math
import re
from itertools import combinations, pairwise
from types import SimpleNamespace
from typing import NamedTuple

from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.decide.readings import NUMBERS, READINGS, text_for
from bytetell.detector.model import knowledge, steps
from bytetell.kernel.contest import BEAM
from bytetell.kernel.counts import count_high, high_values
from bytetell.kernel.model import COLUMNS, IMPOSSIBLE, MANY, STEPS_PER_NAT
from bytetell.kernel.priors import FAULTY, GARBLED, GUESSED, NEEDS_UTF8, NEVER
from bytetell.kernel.search import Search
from bytetell.kernel.words import SCORED_BYTES, Words
from bytetell.options import Options

LANGUAGES = range(COLUMNS)
LONGEST_NAME = 32  # bytes
FASTER = 4  # times, from one rate of change to the next
MOST_AHEAD = 3  # nats, for an encoding that we lack


def plain_priors():
    return priors_for(knowledge(), Options(), Hints())


class Weighed(NamedTuple):
    prior: float  # of the readings, their changes and the language
    words: float  # the rest of the cost
    text: tuple[int, ...]  # a hash for each word


class Reference:
    """The model on one input, which must have so few words that the search weighs them all."""

    def __init__(self, data):
        self.fitted = knowledge().fitted
        self.cost = SimpleNamespace(**{name: steps(nats) for name, nats in vars(self.fitted).items()})
        self.rarity = [steps(-math.log(share)) for share in knowledge().shares]
        self.priors = priors = plain_priors().costs
        self.first, self.second, self.traits = list(priors.first), list(priors.second), list(priors.traits)
        homes = list(priors.home)
        self.home = [homes[at : at + COLUMNS] for at in range(0, len(homes), COLUMNS)]

        # A run binds the cost table and the context to these words. What it finds is not used.
        words, search = Words(data), Search(knowledge().model, text_for(SCORED_BYTES), priors)
        search.run(words, priors, high_values(data), count_high(data), 0, 0)
        spans = search.weighed()
        assert len(spans) == words.distinct
        self.context = list(search.context.costs)
        places = [words.place(span) for span in spans]
        self.between = [data[end - 1 : start] for (_, end), (start, _) in pairwise(places)]
        self.readings = [number for number, cost in enumerate(self.second) if cost < NEVER]
        self.costs, self.texts = {}, {}
        for reading in self.readings:
            rows = [search.table.row(reading, span) for span in spans]
            self.texts[reading] = [text for _, _, text in rows]
            self.costs[reading] = [
                self.word_costs(reading, row, extra, end - start) if text else [IMPOSSIBLE] * COLUMNS
                for (row, extra, text), (start, end) in zip(rows, places, strict=True)
            ]
        self.cheapest = {reading: list(map(min, costs)) for reading, costs in self.costs.items()}

    def word_costs(self, reading, row, extra, size):
        """By language. Any word may be a foreign name, or stand in a list of many languages."""
        as_any = min(cost + rarity for cost, rarity in zip(row, self.home[reading], strict=True))
        foreign = as_any + self.cost.foreign * (1 + min(size, SCORED_BYTES) // LONGEST_NAME)
        costs = [min(cost, foreign) for cost in row]
        costs[MANY] = as_any + self.cost.many
        return [cost + extra for cost in costs]

    def opening(self, hypothesis):
        """The prior of a set of readings, with the likeliest of them as the main one."""
        kinds = [self.traits[reading] & (GUESSED | GARBLED) for reading in hypothesis]
        pages = sum(bool(kind & GUESSED) for kind in kinds)
        is_faulty = any(self.traits[reading] & FAULTY for reading in hypothesis)
        is_sound = any(self.traits[reading] & NEEDS_UTF8 for reading in hypothesis)
        return (
            self.cost.only_damaged * (len(hypothesis) > 1 and is_faulty and not is_sound)
            + sum(self.second[reading] for reading in hypothesis)
            + min(self.first[reading] - self.second[reading] for reading in hypothesis)
            + max(pages - 1, 0) * self.cost.another_page
            + max(kinds.count(GARBLED) - 1, 0) * self.cost.another_garbling
        )

    def rates(self):
        """For each rate at which readings may change: its own cost, and the price of one change."""
        gaps, rate, level = len(self.between), 0.0, 0
        while rate < 0.5:
            rate = min(FASTER**level / (gaps + 2), 0.5)
            own = steps(-gaps * math.log(1 - rate)) + level * self.cost.faster_change
            yield (
                own,
                steps(self.fitted.change_share * math.log(1 / rate - 1)) + self.cost.change * (level == 0),
            )
            level += 1

    def surcharges(self, hypothesis):
        """For each gap: a page seldom starts inside a field, or follows another inside a line."""
        kinds = [self.traits[reading] & (GUESSED | GARBLED) for reading in hypothesis]
        pages = sum(bool(kind & GUESSED) for kind in kinds)
        in_line = self.cost.change_in_line * (pages > 1 or GUESSED | GARBLED in kinds)
        return [
            in_line + self.cost.change_in_field * (not re.search(rb"[\0-\x1f,;|]", gap))
            if pages and not re.search(rb"[\r\n]", gap)
            else 0
            for gap in self.between
        ]

    def viterbi(self, hypothesis, prices):
        """For each last reading and language: the least cost of the words, and the reading of each."""
        best = {
            (r, n): (self.context[n] + self.home[r][n] + self.costs[r][0][n], (r,))
            for r in hypothesis
            for n in LANGUAGES
        }
        for word, price in enumerate(prices, 1):
            in_reading = {r: min(best[r, n] for n in LANGUAGES) for r in hypothesis}
            in_language = [min(best[r, n] for r in hypothesis) for n in LANGUAGES]
            anywhere = min(in_reading.values())
            for r, n in best:
                new_language = self.cost.language_change + self.home[r][n]
                new_reading = price + max(self.home[r][n] - self.rarity[n], 0)
                ways = [
                    (best[r, n], 0),
                    (in_reading[r], new_language),
                    (in_language[n], new_reading),
                    (anywhere, price + new_language),
                ]
                cost, path = min((cost + step, path) for (cost, path), step in ways)
                best[r, n] = cost + self.costs[r][word][n], (*path, r)
        return best

    def weigh(self, hypothesis):
        """At the rate of change that suits it best. Every last state adds to its probability."""
        tried = []
        for own, price in self.rates() if len(hypothesis) > 1 else [(0, 0)]:
            prices = [price + surcharge for surcharge in self.surcharges(hypothesis)]
            ends = self.viterbi(hypothesis, prices)
            tried.append((own + min(ends.values())[0], own, prices, ends))
        total, own, prices, ends = min(tried, key=lambda each: each[0])
        reading, language = min(ends, key=lambda state: ends[state][0])
        least, path = ends[reading, language]
        others = steps(math.log(sum(math.exp((least - cost) / STEPS_PER_NAT) for cost, _ in ends.values())))
        changes = sum(price for price, (a, b) in zip(prices, pairwise(path), strict=True) if a != b)
        prior = own + changes + self.home[reading][language]
        text = tuple(self.texts[reading][word] for word, reading in enumerate(path))
        return Weighed(self.opening(hypothesis) + prior - others, total - prior, text)

    def temperature(self, disputes):
        """The calibration: words of one input are not independent, so many count for less than their sum."""
        fitted = self.fitted
        growth = (1 + max(disputes - 1, 0) / fitted.independent_words) ** fitted.temperature_growth
        return fitted.temperature * growth

    def gap(self, rival, leader):
        """The log odds against a rival."""
        disputes = sum(one != other for one, other in zip(rival.text, leader.text, strict=True))
        words = (rival.words - leader.words) / self.temperature(disputes)
        return (rival.prior - leader.prior + words) / STEPS_PER_NAT

    def is_hopeless(self, hypothesis, leader):
        """It is beyond the beam even if each word has its cheapest reading and language, at no price."""
        words = sum(map(min, zip(*(self.cheapest[reading] for reading in hypothesis), strict=True)))
        behind = words + min(self.context) - leader.words
        behind /= self.temperature(len(leader.text) if behind > 0 else 1)
        return self.opening(hypothesis) - leader.prior + behind > BEAM * STEPS_PER_NAT

    def judge(self, readings):
        """The posterior of these readings' text, and the gap and readings of the best rival with another."""
        own = tuple(sorted(NUMBERS[reading] for reading in readings))
        leader = self.weigh(own)
        same, other, best = 1.0, 0.0, (math.inf, ())
        for hypothesis in [*combinations(self.readings, 1), *combinations(self.readings, 2)]:
            if hypothesis == own or self.is_hopeless(hypothesis, leader):
                continue
            rival, members = self.weigh(hypothesis), tuple(READINGS[number] for number in hypothesis)
            gap = self.gap(rival, leader)
            odds = math.exp(min(-gap, MOST_AHEAD))
            if rival.text == leader.text:
                same += odds
                continue
            other += odds
            if gap < best[0] and not any(each.fault == "unknown" for each in members):  # that never leads
                best = gap, members
        return same / (same + other), *best
