"""Labelled cases: reading them, judging answers, and splitting them into folds by source."""

import base64
import codecs
import gzip
import io
import json
import math
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import bytetell
from bytetell.detector import SAMPLE_SIZE
from bytetell.encodings.catalogue import lookup

FOLDS = 4
GATE = 0.95
_FAMILIES = ({"shift_jis", "cp932"}, {"gb2312", "gbk", "gb18030"}, {"big5", "cp950", "big5hkscs"})
_REAL_WEIGHT = 3.0  # of a set of real files against a generated one, in which every page is equally common


class Case(NamedTuple):
    """A detection case has a `codec`, or none if it is binary. A conversion case has `is_conversion`."""

    set: str
    id: str
    data: bytes
    codec: str | None
    text: str | None  # None where only a refusal is right
    weight: float
    is_conversion: bool = False
    is_unknown: bool = False  # no reading that we have is right

    @property
    def may_be_held(self) -> bool:
        """Its bytes make other text that is nearly as good, so doubt is all that can be asked."""
        return self.set in ("lacking", "accident")

    @property
    def is_labelled(self) -> bool:
        """It is from a file of cases, whose folder is in the set's name, and was not generated here."""
        return "/" in self.set

    @property
    def is_real(self) -> bool:
        """A real file is known by its id, which names a repository and a path in it."""
        return self.is_labelled and self.id.count("/") > 1

    @property
    def fold(self) -> int:
        """One repository is one source, and so is one text that is filed under several encodings."""
        steps = self.id.split("/")
        source = "/".join(steps[:2]) if len(steps) > 2 else steps[-1]
        return zlib.crc32(source.encode()) % FOLDS


class Answer(NamedTuple):
    """Of the verdict, or of a conversion with no gate. Then whether an unattended one is right, or None."""

    is_right: bool
    confidence: float
    is_right_unattended: bool | None


def load(path: Path) -> list[Case]:
    """A file's cases weigh the square root of their number together, so that small sets are heard."""
    with gzip.open(path, "rt") as lines:
        rows = list(map(json.loads, lines))
    name, weight = f"{path.parent.name}/{path.name.partition('.')[0]}", math.sqrt(1000 / max(len(rows), 200))
    cases = []
    for row in rows:
        data, codec = base64.b64decode(row["data"]), row.get("encoding")
        if "text" in row:
            cases.append(Case(name, row["id"], data, None, row["text"], weight, is_conversion=True))
        else:
            encoding = lookup(codec) if codec else None
            text = encoding.decode(data) if encoding else data.decode(codec, "ignore") if codec else None
            cases.append(Case(name, row["id"], data, codec, text, weight))
    return [case._replace(weight=weight * _REAL_WEIGHT) if case.is_real else case for case in cases]


def _sample_text(data: bytes, codec: str) -> str:
    return codecs.getincrementaldecoder(codec)("replace").decode(data[:SAMPLE_SIZE]).lstrip("\ufeff")


def _reads_right(case: Case, codec: str | None) -> bool:
    """Variants of one East Asian page map a few signs differently, so any of them that decodes is right."""
    if not codec or not case.codec:
        return codec == case.codec
    got, wanted = _sample_text(case.data, codec), _sample_text(case.data, case.codec)
    names = {codecs.lookup(codec).name, codecs.lookup(case.codec).name}
    return got == wanted or (
        any(names <= each for each in _FAMILIES) and got.count("\ufffd") <= wanted.count("\ufffd")
    )


def _is_same(got: str, wanted: str | None) -> bool:
    """A conversion may change labels and line ends, which are ASCII or NL, and may compose accents."""

    def rest(text: str) -> list[str]:
        return [
            each for each in unicodedata.normalize("NFC", text) if each > "\x7f" and each not in "\x85\ufeff"
        ]

    return wanted is not None and (got == wanted or rest(got) == rest(wanted))


def answer(case: Case) -> Answer:
    unattended = None
    with suppress(bytetell.Error):
        text = bytetell.decode(
            case.data, errors="repair", ungarble=True, min_confidence=GATE, fail_on="damage"
        )
        unattended = _is_same(text, case.text)
    if not case.is_conversion:
        verdict = bytetell.detect(case.data)
        codec = verdict.names.python if verdict.names else None
        return Answer(_reads_right(case, codec), verdict.confidence, unattended)
    with (
        suppress(bytetell.Error),
        bytetell.open_text(
            io.BytesIO(case.data), newline="", errors="repair", ungarble=True, min_confidence=0
        ) as file,
    ):
        return Answer(_is_same(file.read(), case.text), file.verdict.confidence, unattended)
    return Answer(False, 0.0, unattended)
