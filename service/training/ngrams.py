"""Estimates a back-off model of letters for each language, and packs them all into shared rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bytetell.encodings.languages import OTHER_SCRIPTS, SHARE
from training.alphabet import RARE_IDEOGRAPH
from training.corpus import Words
from training.model_file import BOUNDARY, ID_BITS, ORDER, STEPS_PER_NAT, ZERO_COST, code_points

Keys = NDArray[np.uint64]
Numbers = NDArray[np.float64]

UNSEEN_COST = 16.0  # nats for a letter that the language never uses
# N-grams kept for a language, by its share: the file must stay small, and common languages matter most.
_BUDGETS = {1.0: 8_500, 0.5: 4_000, 0.0: 2_500}
_OTHER_SCRIPT_PART = 0.6  # of the budget: there every letter is evidence, so each needs less context
_IDEOGRAPHIC_BUDGET = 12_000
_IDEOGRAPHIC = ("ja", "zh", "zh-Hant", "ko")  # pairs of letters only
# Encodings differ only beyond ASCII, so n-grams there are worth this many times their frequency.
_BEYOND_ASCII_WORTH = 6.0
# Four ASCII letters mostly serve to tell the language of nearby words, which three do nearly as well.
_LONGEST_ASCII_WORTH = 0.25
# Word lists split text that is written without spaces. This much of their word ends are real.
_REAL_WORD_ENDS = {"ja": 0.3, "zh": 0.3, "zh-Hant": 0.3, "th": 0.3, "ko": 0.7}
_DISCOUNT = 0.6  # of the rarest n-gram kept
_LEAST_BACKOFF = 0.05  # names and typing errors follow any context with anything
_ID_MASK = np.uint64((1 << ID_BITS) - 1)


class Counts(NamedTuple):
    """The n-grams of one language, in ascending order of key."""

    keys: Keys
    weights: Numbers
    worth: Numbers
    least_worth: float  # that earns a place
    letters_a_word: float  # with the boundary


def _order(keys: Keys) -> NDArray[np.uint64]:
    return np.searchsorted([1 << ID_BITS * n for n in range(ORDER)], keys, "right").astype(np.uint64)


def _last_letter(keys: Keys) -> Keys:
    return keys >> (_order(keys) - 1) * ID_BITS


def _context(keys: Keys) -> Keys:
    return keys ^ _last_letter(keys) << (_order(keys) - 1) * ID_BITS


def _joined(oldest: Keys | np.uint64, rest: Keys) -> Keys:
    return np.asarray(rest << ID_BITS | oldest, np.uint64)


def tally(
    language: str, words: Words, letter_ids: NDArray[np.uint16]
) -> tuple[Keys, Numbers, NDArray[np.bool_]]:
    """Every n-gram, its weight, and whether it goes beyond ASCII. Boundaries are only at its ends."""
    text = " " + " ".join(words) + " "
    ids = letter_ids[code_points(text)].astype(np.uint64)
    weights = np.repeat([0.0, *words.values()], [1, *(len(word) + 1 for word in words)])
    weights[ids == BOUNDARY] *= _REAL_WORD_ENDS.get(language, 1.0)
    beyond_ascii = ids > letter_ids[ord("z")]
    keys, within_word, beyond = ids, np.ones(len(ids), bool), beyond_ascii
    found = []
    for n in range(1, 3 if language in _IDEOGRAPHIC else ORDER + 1):
        if n > 1:
            within_word = within_word[1:] & ((keys[1:] & _ID_MASK != BOUNDARY) | (n == 2))
            keys, beyond = _joined(ids[: 1 - n], keys[1:]), beyond[1:] | beyond_ascii[: 1 - n]
        distinct, first, inverse = np.unique(keys[within_word], return_index=True, return_inverse=True)
        totals = np.bincount(inverse, weights[n - 1 :][within_word])
        found.append((distinct, totals, beyond[within_word][first]))
    keys, totals, beyond = map(np.concatenate, zip(*found, strict=True))
    return keys, totals.astype(np.float64), beyond


def _budget(language: str) -> int:
    if language in _IDEOGRAPHIC:
        return _IDEOGRAPHIC_BUDGET
    budget = next(size for share, size in _BUDGETS.items() if SHARE[language] >= share)
    return int(budget * _OTHER_SCRIPT_PART) if language in OTHER_SCRIPTS else budget


def count(language: str, words: Words, letter_ids: NDArray[np.uint16], part: float = 1.0) -> Counts:
    """The n-grams that are worth a place, within this part of the language's budget."""
    keys, totals, beyond_ascii = tally(language, words, letter_ids)
    ascii_worth = np.where(_order(keys) == ORDER, _LONGEST_ASCII_WORTH, 1)
    worth = totals * np.where(beyond_ascii, _BEYOND_ASCII_WORTH, ascii_worth)
    least_worth = np.sort(worth)[-int(part * _budget(language)) :][0]
    kept = (worth >= least_worth) | (keys <= _ID_MASK)
    kept |= (keys & _ID_MASK == BOUNDARY) & (_order(keys) == 2)  # the starts of words
    for _ in range(ORDER - 2):  # an n-gram is no use without its context and its ending
        kept |= np.isin(keys, [_context(keys[kept]), keys[kept] >> ID_BITS])
    return Counts(keys[kept], totals[kept], worth[kept], least_worth, totals[keys <= _ID_MASK].sum())


def alone_costs(counts: Counts, letters: int) -> NDArray[np.uint8]:
    """The cost of each letter id with no context."""
    single = (counts.keys <= _ID_MASK) & (counts.keys != RARE_IDEOGRAPH)
    weights = np.bincount(counts.keys[single].astype(np.intp), counts.weights[single], letters + 1)
    return to_steps(-np.log(np.maximum(weights / counts.letters_a_word, np.exp(-UNSEEN_COST))))


def _word_starts(letters: Keys) -> Keys:
    return _joined(np.uint64(BOUNDARY), letters)


def choose_keys(counted: list[Counts], letters: Keys) -> Keys:
    """The n-grams that get a row, each with its context and its ending among them."""
    keys = np.concatenate([letters, _word_starts(letters), *(counts.keys for counts in counted)])
    return _closed(np.unique(keys))


def _closed(keys: Keys) -> Keys:
    for _ in range(ORDER - 1):
        keys = keys[(keys <= _ID_MASK) | np.isin(_context(keys), keys) & np.isin(keys >> ID_BITS, keys)]
    return keys


@dataclass(frozen=True)
class Column:
    keys: Keys
    costs: NDArray[np.uint8]


def to_steps(nats: Numbers, zero: int = ZERO_COST) -> NDArray[np.uint8]:
    return np.asarray(np.clip(np.rint(nats * STEPS_PER_NAT) + zero, 0, 255), np.uint8)


def estimate(counts: Counts, chosen: Keys) -> Column:
    """Interpolated absolute discounting, in which what was pruned goes to the back-off."""
    keys = np.union1d(counts.keys, _word_starts(counts.keys[counts.keys <= _ID_MASK]))
    # The id that rare ideographs share is no common letter, however many of them there are.
    keys = _closed(keys[np.isin(keys, chosen) & (keys != RARE_IDEOGRAPH)])
    place = np.searchsorted(counts.keys, keys).clip(max=len(counts.keys) - 1)
    weights = counts.weights[place] * (counts.keys[place] == keys)
    discounts = _DISCOUNT * counts.least_worth * counts.weights[place] / counts.worth[place]
    order, contexts = _order(keys), np.searchsorted(keys, _context(keys))
    endings = np.searchsorted(keys, keys >> ID_BITS)
    totals = weights.copy()
    totals[0] = 1.0  # as a context, the boundary comes once a word
    probability = np.maximum(weights / counts.letters_a_word, np.exp(-UNSEEN_COST))
    folded = np.zeros(len(keys))  # the log back-off weights of an n-gram and of all its endings
    for n in range(2, ORDER + 1):
        these, shorter = order == n, order == n - 1
        seen = np.maximum(weights - discounts, 0)[these] / np.maximum(totals[contexts[these]], 1e-30)
        seen *= 1 - _LEAST_BACKOFF
        backoff = 1 - np.bincount(contexts[these], seen, len(keys))
        probability[these] = seen + backoff[contexts[these]] * probability[endings[these]]
        folded[shorter] = np.log(backoff[shorter]) + (n > 2) * folded[endings[shorter]]
        folded[_last_letter(keys) == BOUNDARY] = 0  # every start of a word has its own row instead
    folded[order == ORDER] = folded[endings[order == ORDER]]
    nats = -np.log(probability) - folded + (order > 1) * folded[contexts]
    nats[keys == (BOUNDARY << ID_BITS | BOUNDARY)] = 0  # between words, the shapes decide
    return Column(keys, to_steps(nats))


def joined(real: Column, masked: Column) -> Column:
    """One column for both kinds of word. They share only the boundary, which the real words give."""
    own = ~np.isin(masked.keys, real.keys)
    keys = np.concatenate([real.keys, masked.keys[own]])
    order = np.argsort(keys)
    return Column(keys[order], np.concatenate([real.costs, masked.costs[own]])[order])
