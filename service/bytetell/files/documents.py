"""The versioned JSON files that both bytetell and people edit: senders and decisions."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bytetell.errors import Error
from bytetell.files.places import Place, as_error
from bytetell.results import valid_text

Document = dict[str, Any]


@contextmanager
def failing_at(place: Place, code: str) -> Iterator[None]:
    """The system's errors do not say which file they are about."""
    try:
        yield
    except Error:
        raise
    except Exception as problem:
        raise Error(code, f"{valid_text(place.name)}: {as_error(problem, code).detail}") from None


@contextmanager
def checking(place: Place, code: str, part: str = "") -> Iterator[None]:
    """Turns a failed check of the file, or of this part of it, into an Error that names the place."""
    try:
        yield
    except (ValueError, RecursionError, Error) as problem:
        where = ", ".join(filter(None, (valid_text(place.name), part)))
        raise Error(code, f"{where}: {str(problem).rstrip('.')}.") from None


def read_document(place: Place, new: Document, code: str) -> Document:
    """The file's object, which has the version of `new`; or `new` itself, if there is no file."""
    with failing_at(place, "unreadable"):
        if not place.exists():
            return new
        with place.open() as file:
            data = file.read()
    with checking(place, code):
        if not data.strip():  # as `jq ... FILE > FILE` leaves it, so starting anew would hide a loss
            raise ValueError("it is empty. Restore it, or delete it to start anew")
        try:
            document = json.loads(data, object_pairs_hook=_without_repeats)
        except UnicodeDecodeError as problem:
            line = data.count(b"\n", 0, problem.start) + 1
            raise ValueError(f"line {line} is not UTF-8. Save the file as UTF-8") from None
        if not isinstance(document, dict) or type(document.get("version")) is not int:
            raise ValueError('it must be an object with a whole number as "version"')
        if document["version"] != new["version"]:
            raise ValueError(
                f"this bytetell reads version {new['version']}, not version {document['version']}"
            )
    return document


def encode_document(document: Document) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode(errors="backslashreplace")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    """Writing the file again would lose the first of two members with one name."""
    members: Document = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f"{name!r} stands twice in one object")
        members[name] = value
    return members
