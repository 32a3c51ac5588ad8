"""What was released, and how, so that a later drop converts the same bytes at the same path alike."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from bytetell.files.documents import Document, checking, encode_document, read_document
from bytetell.files.places import Place, failing_as
from bytetell.options import parse_options

VERSION = 1
DECISIONS = "bytetell-decisions.json"


class Decision(NamedTuple):
    path: str
    sha256: str
    options: Mapping[str, Any]


def read_decisions(quarantine: Place) -> list[Decision]:
    """Raises `broken_quarantine`, with the place, for a file that cannot be understood."""
    return [Decision(*(entry[key] for key in Decision._fields)) for entry in _read(quarantine)["decisions"]]


def record(quarantine: Place, decisions: Iterable[Decision]) -> None:
    """Adds these, each in place of an earlier one on its file. All else in the file is kept."""
    with failing_as("unwritable"), quarantine.locked():
        document = _read(quarantine)
        entries = [*document["decisions"], *(decision._asdict() for decision in decisions)]
        document["decisions"] = list({(entry["path"], entry["sha256"]): entry for entry in entries}.values())
        (quarantine / DECISIONS).write([encode_document(document)])


def _read(quarantine: Place) -> Document:
    place = quarantine / DECISIONS
    document = read_document(place, {"version": VERSION, "decisions": []}, "broken_quarantine")
    with checking(place, "broken_quarantine"):
        if not isinstance(document.get("decisions"), list):
            raise ValueError('"decisions" must be a list')
    for number, entry in enumerate(document["decisions"], 1):
        with checking(place, "broken_quarantine", f"entry {number}"):
            for key, kind in zip(Decision._fields, (str, str, dict), strict=True):
                if not isinstance(entry, dict) or not isinstance(entry.get(key), kind):
                    raise ValueError(f"it needs {key!r}, as {'text' if kind is str else 'an object'}")
            parse_options(entry["options"], converting=True)
    return document
