"""Labelled inputs, and the rule that says whether an answer to one is right.

A case file is JSON Lines, gzipped or not, with `id`, `group`, `encoding` (a Python codec, null for
binary) and `data` (base64). `expect` may name a note code or format that the verdict needs. A case of
conversion has `text`, which is what was written (null if that is lost), in place of `encoding`.
"""

import base64
import codecs
import gzip
import json
import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

JUDGED_BYTES = 65536
SURE = 0.95

# Names that other detectors answer with and Python lacks.
_FOREIGN_NAMES = {"windows-874": "cp874", "mac-centraleurope": "mac-latin2"}
# The variants of one CJK code page disagree on a few punctuation marks, which is no misreading.
_VARIANT_OF = {"cp932": "shift_jis", "gb2312": "gbk", "gb18030": "gbk", "cp950": "big5", "big5hkscs": "big5"}

_UTF8_LABEL, _ASCII = re.compile("utf-?8|65001", re.IGNORECASE), re.compile(r"[\0-\x7f]+")


@dataclass(frozen=True)
class Case:
    id: str
    group: str
    encoding: str | None
    data: bytes
    expect: str | None = None

    def accepts(self, answer: str | None) -> bool:
        """Whether the codec `answer` (None for binary) gives the same text as the label."""
        if answer is None or self.encoding is None:
            return answer == self.encoding
        try:
            given = codecs.lookup(_FOREIGN_NAMES.get(answer.lower(), answer))
            text = self._text(given)
        except (LookupError, UnicodeError):
            return False
        label = codecs.lookup(self.encoding)
        written = self._text(label)
        if _VARIANT_OF.get(given.name, given.name) == _VARIANT_OF.get(label.name, label.name):
            return text.count("\ufffd") <= written.count("\ufffd")
        return text == written

    def as_text(self) -> "TextCase":
        """As a case of conversion, which drops a mark, composes Vietnamese and ends EBCDIC's lines in LF."""
        text = self.data.decode(self.encoding, "ignore").lstrip("\ufeff")
        if self.encoding == "cp1258":
            text = unicodedata.normalize("NFC", text)
        elif " ".encode(self.encoding) == b"\x40":
            text = text.replace("\x85", "\n")
        return TextCase(self.id, self.group, text, self.data)

    def _text(self, codec: codecs.CodecInfo) -> str:
        return codec.incrementaldecoder("replace").decode(self.data[:JUDGED_BYTES]).lstrip("\ufeff")


@dataclass(frozen=True)
class TextCase:
    id: str
    group: str
    text: str | None
    data: bytes

    def accepts(self, output: str) -> bool:
        """Whether this is the text, but for lines that now declare UTF-8."""
        if output == self.text or self.text is None:
            return output == self.text
        ours, written = Counter(output.splitlines(True)), Counter(self.text.splitlines(True))
        labels = sum(count for line, count in (ours - written).items() if _UTF8_LABEL.search(line))
        is_same_beyond_ascii = _ASCII.sub("", output) == _ASCII.sub("", self.text)
        return is_same_beyond_ascii and labels >= max((written - ours).total(), 1)


def outside_file(name: str) -> Path | None:
    """A case file of other people's text. Those are kept out of the repository, under $CASE_FOLDER."""
    folder = os.getenv("CASE_FOLDER")
    return Path(folder, f"{name}.jsonl.gz") if folder else None


def case_files(paths: list[Path]) -> list[Path]:
    """The paths, with each folder's case files in its place."""
    return [file for path in paths for file in (sorted(path.glob("*.jsonl*")) if path.is_dir() else [path])]


def rows_of(path: Path | str) -> list[dict]:
    content = Path(path).read_bytes()
    lines = (gzip.decompress(content) if Path(path).suffix == ".gz" else content).splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def load(path: Path | str) -> list[Case]:
    return [
        Case(row["id"], row["group"], row["encoding"], base64.b64decode(row["data"]), row.get("expect"))
        for row in rows_of(path)
    ]


def load_texts(path: Path | str) -> list[TextCase]:
    return [
        TextCase(row["id"], row["group"], row["text"], base64.b64decode(row["data"])) for row in rows_of(path)
    ]


def calibration_error(answers: list[tuple[float, bool]]) -> float:
    """How far confidence is from the hit rate, over ten equal bins of (confidence, right) pairs."""
    surplus = [0.0] * 10
    for confidence, right in answers:
        surplus[min(9, int(confidence * 10))] += confidence - right
    return sum(map(abs, surplus)) / len(answers)
