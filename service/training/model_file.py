"""The arrays that training makes.

An n-gram is a key: up to four 16-bit letter ids, the oldest in the lowest bits. Its row holds, for each
language, what its last letter costs after the others, with the back-off weights folded in, so that a word
costs the sum of one row a letter: that of the longest n-gram known. The arrays store only where a row
differs from the row of the n-gram without its oldest letter.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CODE_POINTS = 0x10000  # characters beyond share the last entry of each table
BOUNDARY = 1  # the letter id of everything that is no letter
ORDER = 4
ID_BITS = 16

# Costs are negative log probabilities, stored in a byte each.
STEPS_PER_NAT = 6
ZERO_COST = 64  # folding the back-off weights makes some rows negative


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


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
