"""Finds where each input of a run may be written, clear of the sources and of the other inputs' outputs."""

import codecs
import os
import posixpath
import re
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import Self

from bytetell.detector import examine
from bytetell.encodings.catalogue import BY_NAME
from bytetell.errors import Error
from bytetell.files.decisions import DECISIONS
from bytetell.files.listing import Found
from bytetell.files.member_names import path_inside
from bytetell.files.places import FOLDER, PathLike, Place
from bytetell.files.quarantine import REASON_SUFFIX, has_room_for_reason, numbered
from bytetell.files.urls import locate
from bytetell.options import Options
from bytetell.results import valid_text
from bytetell.streams import chunks_of

# An archive keeps its whole name, as the folder of its members.
_COMPRESSED = re.compile(r"(?<=[^/])(?<!\.tar)(?<!\.zip)\.(?:gz|gzip|bz2|xz|zst|zstd)\Z", re.IGNORECASE)
_IGNORES_CASE = sys.platform in ("darwin", "win32")  # as their usual file systems do


def output_path(path: str, *, unpack: bool) -> str:
    """The path below the output folder, for the input at `path`."""
    if path_inside(path) is None:
        raise Error("unwritable", "Its name leads out of the output folder.")
    return _COMPRESSED.sub("", path) if unpack else path


@dataclass(frozen=True)
class Folders:
    """Where a run writes, and the identities of the sources that it might hit."""

    target: Place
    quarantine: Place | None
    sources: frozenset[str] = frozenset()
    is_target_in_input: bool = False

    @classmethod
    def at(cls, target: PathLike, quarantine: PathLike | None) -> Self:
        if "" in (target, quarantine):
            raise Error("invalid_option", "A folder to write to needs a name.")
        folders = cls(locate(target), locate(quarantine) if quarantine else None)
        if len(set(own := folders.identities())) < len(own):
            raise Error("invalid_option", "The output and the quarantine must be different folders.")
        return folders

    def identities(self) -> list[str]:
        return [folder.identity() for folder in (self.target, self.quarantine) if folder]

    def sparing(self, roots: Iterable[Found]) -> Self:
        own = self.identities()
        inside = tuple(f"{folder}/" for folder in own)
        sources, searched = set(), set()
        for root in (root for root in roots if not root.problem):
            identity = root.place.identity()
            if identity in own:
                detail = f"{valid_text(root.place.name)} is an input, so it cannot also be written to."
                raise Error("invalid_option", detail)
            if root.size == FOLDER or identity.startswith(inside):
                sources.add(identity)
            if top := root.glob_start or (root.size == FOLDER and identity):
                searched.add(f"{top.rstrip('/')}/")
        is_target_in_input = inside[0].startswith(tuple(searched))
        return replace(self, sources=frozenset(sources), is_target_in_input=is_target_in_input)

    def is_source(self, output: Place) -> bool:
        """Whether the file at an output's place lies in the input, and cannot be an earlier output."""
        return self.is_target_in_input and output.is_file() and not _is_utf8(output)

    def earlier_output(self, path: str) -> str | None:
        output = self.target / path
        return output.name if output.is_file() and not self.is_source(output) else None

    def target_from_quarantine(self) -> str:
        """A relative path where both are local, so that the two can be moved together."""
        target, quarantine = self.identities()
        is_same_disk = os.path.splitdrive(target)[0] == os.path.splitdrive(quarantine)[0]
        are_local = os.path.isabs(target) and os.path.isabs(quarantine)
        return os.path.relpath(target, quarantine) if are_local and is_same_disk else target

    def output_names(self, path: str) -> Iterator[str]:
        """The path, and then numbered ones without end, outside the quarantine."""
        return _names(self.target, path, lambda folder: folder.identity() in self.identities()[1:])

    def held_names(self, path: str) -> Iterator[str]:
        """The same in the quarantine: outside the output and the sources, and where its listing looks."""
        assert self.quarantine
        barred = {self.target.identity(), *self.sources}

        def is_barred(folder: Place) -> bool:
            identity = folder.identity()
            return identity in barred or os.path.islink(folder.path) or folder.path.endswith(f"/{DECISIONS}")

        names = filter(has_room_for_reason, _names(self.quarantine, path, is_barred))
        return (name for name in names if DECISIONS not in (name, name + REASON_SUFFIX))


def _names(root: Place, path: str, is_barred: Callable[[Place], bool]) -> Iterator[str]:
    """A folder on the way gets a number too, if it is barred or a file has its name."""
    *parts, last = path.split("/")
    folder = ""
    for part in parts:
        choices = (posixpath.join(folder, numbered(part, number)) for number in count())
        folder = next(each for each in choices if not (root / each).is_file() and not is_barred(root / each))
    return (posixpath.join(folder, numbered(last, number)) for number in count())


def _is_utf8(place: Place) -> bool:
    """UTF-16, escapes and binary data can be valid UTF-8 too, so the detector must agree."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    with place.open() as file:
        try:
            verdict = examine(
                (decoder.decode(chunk).encode() for chunk in chunks_of(file)), Options(scan="full")
            )
            decoder.decode(b"", True)
        except UnicodeDecodeError:
            return False
    if verdict.encoding:
        return BY_NAME[verdict.encoding].kind not in ("wide", "escape")
    return verdict.kind == "empty"


class Claims:
    """The outputs that inputs have taken so far. They are kept on disk, so that memory stays flat."""

    def __init__(self, folders: Folders, *, unpack: bool) -> None:
        self._folders = folders
        self._target, *self._quarantine = folders.identities()
        self._unpack = unpack
        self._database = sqlite3.connect("")  # with no name, it is a temporary file
        self._database.execute("CREATE TABLE claims (path PRIMARY KEY, file) WITHOUT ROWID")
        self._take_folder = lru_cache(maxsize=256)(self._take_new_folder)

    def close(self) -> None:
        self._database.close()

    def take(self, source: Place, name: str, path: str) -> str:
        """The output's path for the input `name` at `path`, which is `source` or a member of it."""
        output = output_path(path, unpack=self._unpack)
        folder, _, last = output.rpartition("/")
        identity, rival = self._take_folder(folder)
        whole = f"{identity}/{last}"
        if whole in self._folders.sources or whole == source.path:
            rival = "is a source"
        if rival := rival or self._claim(whole, name):
            shown = valid_text((self._folders.target / output).name)
            raise Error("same_output", f"Its output, {shown}, {rival}.")
        return output

    def _take_new_folder(self, relative: str) -> tuple[str, str | None]:
        """The folder's identity, and what stands in its way."""
        target = self._folders.target
        identity = (target / relative if relative else target).identity().rstrip("/")
        above = identity
        while above and above != self._target:
            if above in self._folders.sources:
                return identity, "lies among the sources"
            if above in self._quarantine:
                return identity, "lies in the quarantine"
            if rival := self._claim(above, None):
                return identity, rival
            above = above.rpartition("/")[0]
        return identity, None

    def _claim(self, path: str, file: str | None) -> str | None:
        """Takes the path for the input `file`, or with None as a folder, which inputs can share."""
        key = os.fsencode(path.casefold() if _IGNORES_CASE else path)
        owner = file and valid_text(file)
        if self._database.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (key, owner)).rowcount:
            return None
        (earlier,) = self._database.execute("SELECT file FROM claims WHERE path = ?", (key,)).fetchone()
        if earlier:
            return f"clashes with that of {earlier}"
        return file and "is a folder of other outputs"
