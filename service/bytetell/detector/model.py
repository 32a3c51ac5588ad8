"""The language model: what any short piece of text costs, in every language at once."""

import codecs
from functools import cache
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from bytetell.detector import model_file
from bytetell.detector.lines import code_points
from bytetell.detector.model_file import ID_BITS, ORDER, STEPS_PER_NAT, ZERO_COST
from bytetell.encodings.languages import LANGUAGES

# Shifting the last four letters by these gives the keys of the four n-grams that end at a position.
_SHIFTS = np.arange(ORDER, dtype=np.uint64)[:, None] * np.uint64(ID_BITS)
_MULTIPLIER = np.array(model_file.MULTIPLIER, np.uint64)
_SLOT_SHIFT = np.array(64 - model_file.SLOT_BITS, np.uint64)
_ONES = np.ones(64, np.int16)
_LEAD_IN = "\0" * (ORDER - 1)
_POINT, _KEY = np.dtype("<u4"), np.dtype("<u8")
_ROWS_AT_ONCE = 1 << 14  # keeps the temporary arrays of loading small


class Model:
    def __init__(self, stored: model_file.ModelFile) -> None:
        if tuple(stored.languages) != LANGUAGES:
            raise RuntimeError("The model was trained for other languages: run `make model`.")
        keys = np.cumsum(stored.key_gaps, out=stored.key_gaps)
        self._letter_ids = stored.letter_ids
        self._alone_costs = stored.alone_costs
        self._shape_ids = stored.shape_ids.astype(np.float32)  # NumPy correlates floats fastest
        self._shape_strides = np.array(stored.shape_costs.strides, np.float32)
        # Less what the rows have added to each cost, so that a sum over both needs no correction.
        self._shape_costs = np.subtract(stored.shape_costs.ravel(), ZERO_COST, dtype=np.int16)
        self._rows = np.empty((len(keys), len(LANGUAGES)), np.uint8)
        # A slot holds its key's hash XOR its row, so XOR with the right hash gives the row, and with any
        # other a huge number. Longer n-grams have the lower rows: the least result is the longest match.
        self._slots = np.zeros(1 << model_file.SLOT_BITS, np.uint64)
        self._fill(keys, stored)

    def _fill(self, keys: NDArray[np.uint64], stored: model_file.ModelFile) -> None:
        rows, last_row, entry = self._rows[::-1], len(keys) - 1, 0
        starts = np.searchsorted(keys, np.uint64(1) << _SHIFTS.ravel())  # of each order
        edges = sorted({*starts.tolist(), *range(0, len(keys), _ROWS_AT_ONCE), len(keys)})
        for start, end in pairwise(edges):
            these, numbers = keys[start:end], np.arange(start, end)
            endings = last_row - np.searchsorted(keys, these >> np.uint64(ID_BITS))
            block = self._rows.take(endings, 0)
            if start < starts[1]:
                block[:] = stored.unseen_cost
            cells = np.repeat((numbers - start) * len(LANGUAGES), stored.entry_counts[start:end])
            entries = slice(entry, entry := entry + len(cells))
            block.ravel()[cells + stored.entry_columns[entries]] = stored.entry_costs[entries]
            rows[start:end] = block
            self._slots[model_file.slots_of(these)] = these * _MULTIPLIER ^ (last_row - numbers).view(
                np.uint64
            )

    def steps(self, pieces: list[str]) -> NDArray[np.int16]:
        """[piece, language]: what its letters and its shapes cost, in steps of the model.

        Each piece starts and ends a word. It holds no NUL, and at most 60 characters.
        """
        count, width = len(pieces), max(map(len, pieces)) + 1
        text = _LEAD_IN + "".join(map(str.ljust, pieces, repeat(width), repeat("\0")))
        points = np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], _POINT).astype(np.intp)
        ids = self._letter_ids.take(points, None, None, "clip")
        hashes = np.ndarray(count * width, _KEY, ids, 0, ids.strides) >> _SHIFTS
        hashes *= _MULTIPLIER
        hashes ^= self._slots.take((hashes >> _SLOT_SHIFT).view(np.intp))
        rows = np.minimum.reduce(hashes).view(np.intp).reshape(count, width)
        costs: NDArray[np.int16] = np.add.reduce(self._rows.take(rows.T, 0), 0, np.int16)

        shapes = self._shape_ids.take(points[1:], None, None, "clip")
        triples = np.correlate(shapes, self._shape_strides).astype(np.intp)
        by_piece = self._shape_costs.take(triples).reshape(count, width).dot(_ONES[:width])
        costs += by_piece.repeat(len(LANGUAGES)).reshape(costs.shape)
        return costs

    def chances_alone(self, characters: str) -> NDArray[np.float32]:
        """How likely each character is in each language, whatever stands around it."""
        points = code_points(characters)
        ids = self._letter_ids.take(points, mode="clip")
        steps = self._alone_costs.take(ids, 0).astype(np.float32)
        steps[ids == model_file.BOUNDARY] = ZERO_COST
        steps += self._shape_costs.take(self._shape_ids.take(points, mode="clip").astype(np.intp))[:, None]
        chances: NDArray[np.float32] = np.exp(steps / -STEPS_PER_NAT)
        return chances


@cache
def model() -> Model:
    with np.load(model_file.PATH) as arrays:
        return Model(model_file.ModelFile(**arrays))
