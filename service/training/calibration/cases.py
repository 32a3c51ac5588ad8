"""Labelled cases: reading them, judging answers, and splitting them into folds by source."""

import base64
import codecs
import gzip
import io
import json
import math
import zlib
from pathlib import Path
from typing import NamedTuple

import bytetell
from bytetell.detector import SAMPLE_SIZE
from bytetell.encodings.catalogue import BY_NAME, Encoding

FOLDS = 4
_FAMILIES = ({"shift_jis", "cp932"}, {"gb2312", "gbk", "gb18030"}, {"big5", "cp950", "big5hkscs"})
_LEAST_DOUBT = 1e-4  # confidences are rounded to this
_MISS = 2.0  # nats added to the loss of a wrong answer, however unsure: refusing everything is no answer


class Case(NamedTuple):
    """A detection case has a `codec`, or none if it is binary. A conversion case has `is_conversion`."""

    set: str
    id: str
    data: bytes
    codec: str | None
    text: str | None
    weight: float
    is_conversion: bool = False

    @property
    def fold(self) -> int:
        """One repository is one source, and so is one text that is filed under several encodings."""
        steps = self.id.split("/")
        source = "/".join(steps[:2]) if len(steps) > 2 else steps[-1]
        return zlib.crc32(source.encode()) % FOLDS


class Answer(NamedTuple):
    is_right: bool
    confidence: float

    @property
    def loss(self) -> float:
        chance = self.confidence if self.is_right else 1 - self.confidence
        return -math.log(max(chance, _LEAST_DOUBT if not self.is_right else 0.05)) + _MISS * (
            not self.is_right
        )


def load(path: Path) -> list[Case]:
    """A file's cases weigh the square root of their number together, so that small real sets are heard."""
    with gzip.open(path, "rt") as lines:
        rows = list(map(json.loads, lines))
    name, weight = f"{path.parent.name}/{path.name.partition('.')[0]}", math.sqrt(1000 / len(rows))
    cases = []
    for row in rows:
        data = base64.b64decode(row["data"])
        if "text" in row:
            cases.append(Case(name, row["id"], data, None, row["text"], weight, is_conversion=True))
        else:
            text = sample_text(data, row["encoding"]) if row["encoding"] else None
            cases.append(Case(name, row["id"], data, row["encoding"], text, weight))
    return cases


def sample_text(data: bytes, codec: str) -> str:
    return codecs.getincrementaldecoder(codec)("replace").decode(data[:SAMPLE_SIZE]).lstrip("\ufeff")


def reads_right(case: Case, encoding: Encoding, codec: str | None = None) -> bool:
    """Variants of one East Asian page map a few signs differently, so any of them that decodes is right."""
    codec = None if case.is_conversion else codec or encoding.names.python  # conversion has its own tables
    text = sample_text(case.data, codec) if codec else encoding.decode(case.data[:SAMPLE_SIZE])
    if text == case.text or not (codec and case.codec and case.text):
        return text == case.text
    names = {codecs.lookup(codec).name, codecs.lookup(case.codec).name}
    return any(names <= family for family in _FAMILIES) and text.count("\ufffd") <= case.text.count("\ufffd")


def answer(case: Case) -> Answer:
    """A conversion that is refused has confidence 0."""
    if not case.is_conversion:
        verdict = bytetell.detect(case.data)
        if not verdict.encoding or not verdict.names:
            return Answer(case.text is None, verdict.confidence)
        return Answer(reads_right(case, BY_NAME[verdict.encoding], verdict.names.python), verdict.confidence)
    target = io.BytesIO()
    try:
        verdict = bytetell.convert(case.data, target, errors="repair", ungarble=True, fail_on="damage")
    except bytetell.Error:
        return Answer(False, 0.0)
    return Answer(target.getvalue().decode() == case.text, verdict.confidence)
