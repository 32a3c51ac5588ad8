"""Writes the trained arrays as the file that the detector maps, with nothing left to compute."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.model import HEADER_SIZE
from bytetell.encodings.languages import LANGUAGES
from bytetell.kernel import model as kernel
from bytetell.kernel.model import STEPS_PER_NAT
from bytetell.kernel.score import notation_key, slot_and_check
from training.alphabet import compositions
from training.model_file import ID_BITS, ORDER, ModelFile

_CACHE_LINE = 64
_MOST_LOAD = 0.45  # of the slots: a key that is not there is then known after two probes
_NO_NOTATION = 255
_LOOK_ALIKES = dict(zip("aceijopxyABCEHIJKMOPTX", "асеіјорхуАВСЕНІЈКМОРТХ", strict=True))


def _rows(model: ModelFile, keys: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Each n-gram's row in full: that of its ending, with its own entries written over it."""
    rows = np.full((len(keys), len(LANGUAGES)), model.unseen_cost, np.uint8)
    owners = np.repeat(np.arange(len(keys)), model.entry_counts)
    for order in range(ORDER):
        these = (keys >> np.uint64(ID_BITS * order) > 0) & (
            keys >> np.uint64(ID_BITS * order) >> np.uint64(ID_BITS) == 0
        )
        if order:
            rows[these] = rows[np.searchsorted(keys, keys[these] >> np.uint64(ID_BITS))]
        own = these[owners]
        rows[owners[own], model.entry_columns[own]] = model.entry_costs[own]
    return rows


def _kernel_key(key: int) -> int:
    """The trainer has the oldest letter lowest, and the kernel the last."""
    turned = 0
    while key:
        turned, key = turned << kernel.ID_BITS | key & (1 << ID_BITS) - 1, key >> ID_BITS
    return turned


def _slots(keys: list[int], first_row: int) -> NDArray[np.uint32]:
    size = 1 << int(len(keys) / _MOST_LOAD).bit_length()
    slots = [0] * size
    for row, key in enumerate(keys, first_row):
        slot, check = slot_and_check(key, size)
        while slots[slot] and slots[slot] >> kernel.ROW_BITS != check:
            slot = (slot + 1) % size
        slots[slot] = slots[slot] or check << kernel.ROW_BITS | row
    return np.array(slots, "<u4")


def _notation_row(costs: Mapping[str, float]) -> list[int]:
    nats = [costs.get(language, costs.get("")) for language in LANGUAGES]
    return [_NO_NOTATION if cost is None else min(round(cost * STEPS_PER_NAT), _NO_NOTATION) for cost in nats]


def pack(model: ModelFile, notations: Mapping[str, Mapping[str, float]], path: Path) -> None:
    keys = np.cumsum(model.key_gaps)
    rows = _rows(model, keys)
    letters = int(model.letter_ids.max()) + 1
    is_letter = keys < 1 << ID_BITS
    by_id = np.full((letters, len(LANGUAGES)), model.unseen_cost, np.uint8)
    by_id[keys[is_letter].astype(np.intp)] = rows[is_letter]
    tokens = sorted(token for token in notations if len(token) <= kernel.LONGEST_NOTATION)
    token_rows = np.array([_notation_row(notations[token]) for token in tokens], np.uint8).reshape(
        -1, len(LANGUAGES)
    )
    hashed = [*map(_kernel_key, keys[~is_letter].tolist()), *map(notation_key, tokens)]
    arrays: dict[str, tuple[str, NDArray[np.generic]]] = {
        "letter_ids": ("H", model.letter_ids.astype("<u2")),
        "shape_ids": ("B", model.shape_ids),
        "shape_costs": ("B", model.shape_costs),
        "alone": ("B", model.alone_costs.T),
        "easiest": ("B", model.alone_costs.min(1)),
        "look_alikes": (
            "H",
            np.array([ord(_LOOK_ALIKES.get(chr(point), "\0")) for point in range(0x80)], "<u2"),
        ),
        "compositions": ("H", compositions()),
        "slots": ("I", _slots(hashed, letters)),
        "notations": ("q", np.array(list(map(notation_key, tokens)), "<i8")),
        "rows": ("B", np.concatenate([by_id, rows[~is_letter], token_rows])),
    }
    body, places = bytearray(), {}
    for name, (kind, values) in arrays.items():
        data = values.tobytes()
        places[name] = kind, HEADER_SIZE + len(body), len(data)
        body += data + bytes(-len(data) % _CACHE_LINE)
    draft = path.with_suffix(".new")  # a running process has the old file mapped
    draft.write_bytes(
        json.dumps({"languages": LANGUAGES, "arrays": places}).encode().ljust(HEADER_SIZE) + body
    )
    draft.replace(path)
