"""What was released, and how, so that a later drop converts the same bytes at the same path alike."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from bytetell.errors import Error
from bytetell.files.places import Place, failing_as
from bytetell.options import parse_options
from bytetell.results import valid_text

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
        text = json.dumps(document, ensure_ascii=False, indent=2) + "\n"
        (quarantine / DECISIONS).write([text.encode(errors="backslashreplace")])


def _read(quarantine: Place) -> dict[str, Any]:
    place = quarantine / DECISIONS
    with failing_as("unreadable"):
        if not place.exists():
            return {"version": VERSION, "decisions": []}
        with place.open() as file:
            data = file.read()
    where = valid_text(place.name)
    try:
        document: dict[str, Any] = json.loads(data)
        if document["version"] != VERSION:
            raise ValueError(f"version {document['version']} needs a later bytetell")
        for number, entry in enumerate(document["decisions"], 1):
            where = f"{valid_text(place.name)}, entry {number}"
            if not isinstance(entry["path"], str) or not isinstance(entry["sha256"], str):
                raise ValueError("path and sha256 must be text")
            parse_options(dict(entry["options"]), converting=True)
    except (ValueError, LookupError, TypeError, Error) as problem:
        cause = f"{problem} is missing" if isinstance(problem, KeyError) else str(problem).rstrip(".")
        raise Error("broken_quarantine", f"{where}: {cause}.") from None
    return document
