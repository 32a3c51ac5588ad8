"""What the detector knows before it reads anything: the language model, and the fitted numbers."""

import json
import math
import mmap
from array import array
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from bytetell.detector.model import numbers
from bytetell.encodings.languages import LANGUAGES, OTHER_SCRIPTS
from bytetell.kernel.context import Languages
from bytetell.kernel.model import Model
from bytetell.kernel.score import Scorer
from bytetell.kernel.tuning import Tuning

MODEL_PATH = Path(__file__).with_name("model.bin")
FITTED_PATH = Path(__file__).with_name("fitted.json")
HEADER_SIZE = 4096  # of model.bin: JSON that gives each array's type, offset and size. All are little-endian.
STEPS_PER_NAT = 6  # costs are stored in a byte each

_IN_STEPS = (
    *("notation", "unreadable", "not_utf8", "truncated", "replacement", "left_over", "guessed", "usual"),
    *("usual_wide", "look_alike", "latin_letter", "script_change", "wide_change", "foreign", "hope"),
    *("repeat", "list_start", "list_character", "list_byte", "suspicion", "language_change", "path_foreign"),
)
_AS_THEY_ARE = (
    "temperature",
    "temperature_growth",
    "repeat_growth",
    "context_temperature",
    "path_temperature",
)


def steps(nats: float) -> int:
    return round(nats * STEPS_PER_NAT)


def mapped_arrays(path: Path = MODEL_PATH) -> dict[str, memoryview]:
    """The model's arrays, mapped and not read, so that starting is quick and processes share them."""
    with path.open("rb") as file:
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    header = json.loads(bytes(whole[:HEADER_SIZE]))
    if tuple(header["languages"]) != LANGUAGES:
        raise RuntimeError("The model was trained for other languages: run `make model`.")
    return {name: whole[at : at + size].cast(kind) for name, (kind, at, size) in header["arrays"].items()}


class Knowledge:
    """`fitted` is as in fitted.json."""

    def __init__(
        self, arrays: dict[str, memoryview], fitted: Mapping[str, Any], beam: float = numbers.BEAM
    ) -> None:
        self.arrays = arrays
        self.priors: Mapping[str, Any] = fitted["encodings"]
        self.shapes = len(fitted["shapes"])
        self.sign_weights: list[list[float]] = [fitted["unknown"][name] for name in LANGUAGES]
        self.fitted = numbers.Fitted()
        vars(self.fitted).update(fitted["numbers"])
        self.shares: list[float] = [fitted["languages"][language] for language in LANGUAGES]
        self.model = Model(arrays, array("h", map(steps, fitted["shapes"])), self._tuning(beam))

    def _tuning(self, beam: float) -> Tuning:
        tuning = Tuning()
        for name in _IN_STEPS:
            setattr(tuning, name, steps(getattr(self.fitted, name)))
        for name in _AS_THEY_ARE:
            setattr(tuning, name, getattr(self.fitted, name))
        tuning.steps_per_nat, tuning.beam = STEPS_PER_NAT, steps(beam)
        tuning.first_words, tuning.most_words = numbers.FIRST_WORDS, numbers.MOST_WORDS
        tuning.first_bytes, tuning.context_words = numbers.FIRST_BYTES, numbers.CONTEXT_WORDS
        return tuning

    @cached_property
    def languages(self) -> Languages:
        fitted = self.fitted
        stays = [
            fitted.same_as_english if name in ("en", "art") else fitted.same_language for name in LANGUAGES
        ]
        reached = [fitted.other_script if name in OTHER_SCRIPTS else 1.0 for name in LANGUAGES]
        rarity = array("h", [steps(-math.log(share)) for share in self.shares])
        return Languages(array("d", self.shares), rarity, array("d", stays), array("d", reached))

    def scorer(self) -> Scorer:
        """Working space for one input."""
        return Scorer(self.model)


_current: list[Knowledge] = []


def knowledge() -> Knowledge:
    if not _current:
        _current.append(Knowledge(mapped_arrays(), json.loads(FITTED_PATH.read_bytes())))
    return _current[0]


def install(other: Knowledge) -> None:
    """Detects with other numbers or arrays from now on: for calibration and benchmarks."""
    _current[:] = [other]
