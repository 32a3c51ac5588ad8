"""The format of the model's file, which the trainer writes and the detector reads.

An n-gram is a key: up to four 16-bit letter ids, the oldest in the lowest bits. Its row holds, for each
language, what its last letter costs after the others, with the back-off weights folded in, so that a word
costs the sum of one row a letter: that of the longest n-gram known. The file stores only where a row
differs from the row of the n-gram without its oldest letter.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PATH = Path(__file__).with_name("model") / "model.npz"

CODE_POINTS = 0x10000  # characters beyond share the last entry of each table
BOUNDARY = 1  # the letter id of everything that is no letter
ORDER = 4
ID_BITS = 16

# Costs are negative log probabilities, stored in a byte each.
STEPS_PER_NAT = 6
ZERO_COST = 64  # folding the back-off weights makes some rows negative

# An n-gram lives in the slot given by the top bits of key × multiplier. The trainer drops the less useful
# of any two that share a slot, so that a look-up never probes.
SLOT_BITS = 21
MULTIPLIER = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio


class ModelFile(NamedTuple):
    languages: NDArray[np.str_]  # the columns
    letter_ids: NDArray[np.uint16]  # by code point
    key_gaps: NDArray[np.uint64]  # the keys in ascending order, each less the one before
    entry_counts: NDArray[np.uint8]  # how many entries each key has
    entry_columns: NDArray[np.uint8]
    entry_costs: NDArray[np.uint8]
    unseen_cost: NDArray[np.uint8]  # of a letter that a language never uses
    alone_costs: NDArray[np.uint8]  # [letter id, language], whatever comes before
    shape_ids: NDArray[np.uint8]  # by code point
    shape_costs: NDArray[np.uint8]  # [second to last, last, next] shape


def slots_of(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return keys * np.uint64(MULTIPLIER) >> np.uint64(64 - SLOT_BITS)
