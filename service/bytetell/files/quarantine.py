"""The quarantine as stored data: each held copy, with its reason beside it as `NAME.json`.

A reason is the file's result. Since version 2 it also has the member `held`, with the fields of `Origin`.
"""

import hashlib
import json
import os
import posixpath
import re
from binascii import a2b_base64
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from bytetell.errors import Error
from bytetell.files.listing import Found, files_under
from bytetell.files.places import FOLDER, Place, failing_as
from bytetell.results import GATE, Result, encode_json, valid_text
from bytetell.streams import chunks_of

VERSION = 2
REASON_SUFFIX = ".json"
DEFAULTS = {"unpack": True, **GATE}  # of a drop with a quarantine

_LONGEST_REASON = 16 * 2**20  # an explained verdict has under 1 MiB; a larger file is no reason
_LONGEST_NAME = 255 - len(REASON_SUFFIX)  # bytes, on the usual file systems
_KEPT_OF_A_NAME = 200  # bytes of a longer name; the rest is room for a number and the extension
_NUMBER = re.compile(r"~\d+")
_ARCHIVE = re.compile(r"\.(?:zip|tar(?:\.\w+)?|tgz|tbz2?|txz|tzst)\Z", re.IGNORECASE)


class Origin(NamedTuple):
    """Where a held file came from, and what the drop would have done with it."""

    path: str  # below the input, with a member under its archive's name
    sender: str
    options: Mapping[str, Any]
    target: str | None = None  # the drop's output folder: a URL, or a path that starts from the quarantine
    sha256: str | None = None


class Copy(NamedTuple):
    """A held file. `name` is its path below the quarantine."""

    name: str
    place: Place
    origin: Origin
    cause: Error


def digest(chunks: Iterable[bytes]) -> str:
    sha256 = hashlib.sha256()
    for chunk in chunks:
        sha256.update(chunk)
    return sha256.hexdigest()


def has_bytes(place: Place, sha256: str | None) -> bool:
    """Whether a file is there, with that digest."""
    if not place.is_file():
        return False
    with place.open() as file:
        return digest(chunks_of(file)) == sha256


def numbered(name: str, number: int) -> str:
    """`a.csv` for 0, then `a~1.csv` and so on. These are cut short to leave room for a reason's name."""
    stem, suffix = posixpath.splitext(name)
    whole = f"{stem}~{number}{suffix}" if number else name
    if not number or has_room_for_reason(whole):
        return whole
    while len(os.fsencode(stem)) > _KEPT_OF_A_NAME:
        stem = stem[:-1]
    return f"{stem}~{number}{suffix[:8]}"


def has_room_for_reason(name: str) -> bool:
    return len(os.fsencode(posixpath.basename(name))) <= _LONGEST_NAME


def family(path: str) -> bytes:
    """The same for a path and for each name that `numbered` can make of it."""
    parts = (os.fsencode(_NUMBER.sub("", part)) for part in path.split("/"))
    return b"/".join(part[: _KEPT_OF_A_NAME // 2] for part in parts)


def encode_reason(result: Result, origin: Origin) -> bytes:
    return encode_json(result.document() | {"held": {"version": VERSION, **origin._asdict()}}) + b"\n"


def read_reason(quarantine: Place, name: str) -> Copy | None:
    """What the reason for `name` says, if there is one. The copy itself may be missing."""
    place = quarantine / (name + REASON_SUFFIX)
    if not place.is_file():
        return None
    with place.open() as file:
        data = file.read(_LONGEST_REASON)
    try:
        reason = json.loads(data)
        if reason["status"] != "held":
            return None
        cause = Error(reason["error"]["code"], reason["error"]["detail"])
        fields = reason.get("held")
        if fields and fields["version"] > VERSION:
            detail = (
                f"{valid_text(place.name)} is of version {fields['version']}, which needs a later bytetell."
            )
            raise Error("broken_quarantine", detail)
        origin = Origin(*(fields[key] for key in Origin._fields)) if fields else _version_1(name, reason)
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return Copy(name, quarantine / name, origin, cause)


def _version_1(name: str, reason: dict[str, Any]) -> Origin:
    """Such a reason has only the input's whole name. Its end is the copy's path, but for any number."""
    raw = reason.get("filename_bytes")
    parts = (os.fsdecode(a2b_base64(raw)) if raw else reason["filename"]).split("/")
    depth = name.count("/") + 1
    path = "/".join(parts[-depth:])
    path = path if family(path) == family(name) else name
    first = path.partition("/")[0]
    is_in_folder = depth > 1 and not _ARCHIVE.search(first)
    return Origin(path, first if is_in_folder else ([".", *parts[:-depth]])[-1], DEFAULTS)


def names_in(quarantine: Place, skipped: Collection[str] = ()) -> list[str]:
    """The files that have a possible reason beside them, in order."""
    names: dict[str, None] = {}
    for found in files_under(Found(quarantine, "", FOLDER), skipped, left_out=()):
        if found.problem:
            raise Error("unreadable", f"{valid_text(found.place.name)}: {found.problem.detail}")
        names[found.relative] = None
    return [name for name in names if name + REASON_SUFFIX in names]


def copies_in(quarantine: Place, skipped: Collection[str] = ()) -> Iterator[Copy]:
    """Every held file. A file with no reason is not the quarantine's, and is left alone."""
    reasons = set()
    with failing_as("unreadable"):
        for name in names_in(quarantine, skipped):
            if name not in reasons and (copy := read_reason(quarantine, name)):
                reasons.add(name + REASON_SUFFIX)
                yield copy
