"""What the detector knows before it reads anything: the language model, and the fitted numbers."""

import json
import math
import mmap
from array import array
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bytetell.detector.model import numbers
from bytetell.encodings.languages import LANGUAGES, OTHER_SCRIPTS, SHARE
from bytetell.kernel.model import STEPS_PER_NAT, Model
from bytetell.kernel.priors import Languages

MODEL_PATH = Path(__file__).with_name("model.bin")
FITTED_PATH = Path(__file__).with_name("fitted.json")
HEADER_SIZE = 4096  # of model.bin: JSON that gives each array's type, offset and size. All are little-endian.


def steps(nats: float) -> int:
    """A cost in the kernel's unit."""
    return round(nats * STEPS_PER_NAT)


def chance_of(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 700)))


def mapped_arrays(path: Path = MODEL_PATH) -> dict[str, memoryview]:
    """The model's arrays, mapped and not read, so that starting is quick and processes share them."""
    with path.open("rb") as file:
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    header = json.loads(bytes(whole[:HEADER_SIZE]))
    if tuple(header["languages"]) != LANGUAGES:
        raise RuntimeError("The model was trained for other languages: run `make model`.")
    return {name: whole[at : at + size].cast(kind) for name, (kind, at, size) in header["arrays"].items()}


class Knowledge:
    """`fitted` is as in fitted.json. Its shapes and encodings are nats added to their costs."""

    def __init__(self, arrays: dict[str, memoryview], fitted: Mapping[str, Any]) -> None:
        self.arrays = arrays
        self.fitted = numbers.Fitted()
        vars(self.fitted).update(fitted["numbers"])
        self.shifts: Mapping[str, float] = fitted["encodings"]
        self.shares = [share / sum(SHARE.values()) for share in SHARE.values()]
        rarity = array("h", [steps(-math.log(share)) for share in self.shares])
        shapes = array("h", map(steps, fitted["shapes"]))
        self.model = Model(arrays, shapes, rarity, fitted["numbers"] | numbers.USUAL | numbers.FIXED)
        same, as_english = chance_of(self.fitted.same_language), chance_of(self.fitted.same_as_english)
        has_own_script = bytes(name in OTHER_SCRIPTS for name in LANGUAGES)
        self.languages = Languages(
            array("d", self.shares),
            array("d", [as_english if name in ("en", "mul", "und") else same for name in LANGUAGES]),
            array("d", [math.exp(self.fitted.other_script * each) for each in has_own_script]),
            has_own_script,
        )


_current: list[Knowledge] = []


def knowledge() -> Knowledge:
    if not _current:
        _current.append(Knowledge(mapped_arrays(), json.loads(FITTED_PATH.read_bytes())))
    return _current[0]


def install(other: Knowledge) -> None:
    """Detects with other numbers or arrays from now on: for calibration and benchmarks."""
    _current[:] = [other]
