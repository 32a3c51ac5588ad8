"""Decides where each input of a drop may be written, so that none overwrites a source or another's output."""

import os
import posixpath
import re
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import NamedTuple, Self

from bytetell.errors import Error
from bytetell.files.listing import Found
from bytetell.files.member_names import path_inside
from bytetell.files.places import FOLDER, Place
from bytetell.results import valid_text

RESULT_SUFFIX = ".json"
# An archive keeps its whole name, as the folder of its members.
_COMPRESSED = re.compile(r"(?<=[^/])(?<!\.tar)(?<!\.zip)\.(?:gz|gzip|bz2|xz|zst|zstd)\Z", re.IGNORECASE)
_IGNORES_CASE = sys.platform in ("darwin", "win32")  # as their usual file systems do


class Destination(NamedTuple):
    """An input's paths below the output folder and below the quarantine."""

    output: str
    held: str


@dataclass(frozen=True)
class Folders:
    """Where a run writes, and the identities of the sources that it might hit."""

    target: Place
    quarantine: Place | None
    sources: frozenset[str] = frozenset()

    def identities(self) -> list[str]:
        return [folder.identity() for folder in (self.target, self.quarantine) if folder]

    def sparing(self, roots: Iterable[Found]) -> Self:
        own = self.identities()
        if len(set(own)) < len(own):
            raise Error("invalid_option", "The output and the quarantine must be different folders.")
        inside = tuple(f"{folder}/" for folder in own)
        sources = set()
        for root in (root for root in roots if not root.problem):
            identity = root.place.identity()
            if identity in own:
                detail = f"{valid_text(root.place.name)} is an input, so it cannot also be written to."
                raise Error("invalid_option", detail)
            if root.size == FOLDER or identity.startswith(inside):
                sources.add(identity)
        return type(self)(self.target, self.quarantine, frozenset(sources))


class Claims:
    """The paths that inputs have taken so far. They are kept on disk, so that memory stays flat."""

    def __init__(self, folders: Folders, *, unpack: bool) -> None:
        self._folders = folders
        self._own = folders.identities()
        self._unpack = unpack
        self._database = sqlite3.connect("")  # with no name, it is a temporary file
        self._database.execute("CREATE TABLE claims (path PRIMARY KEY, file) WITHOUT ROWID")
        self._take_folder = lru_cache(maxsize=256)(self._take_new_folder)

    def close(self) -> None:
        self._database.close()

    def take(self, source: Place, name: str, relative: str, under: Destination | None = None) -> Destination:
        """The destination of the input `name`, which is `source` or, `under` that one's, a member of it."""
        if path_inside(relative) is None:
            raise Error("unwritable", "Its name leads out of the output folder.")
        output = _COMPRESSED.sub("", relative) if self._unpack else relative
        if under:
            output, relative = f"{under.output}/{output}", f"{under.held}/{relative}"
        if rival := self._take_file(self._folders.target, output, source, name):
            shown = valid_text((self._folders.target / output).name)
            raise Error("same_output", f"Its output, {shown}, {rival}.")
        return Destination(output, self._take_held(relative, source, name))

    def _take_held(self, relative: str, source: Place, name: str) -> str:
        """A path for the copy and its result. Beside `a.csv`, `a.csv.json` becomes `a.csv~1.json`."""
        if not (quarantine := self._folders.quarantine):
            return relative
        folder, last = posixpath.split(relative)
        if rival := self._take_folder(quarantine, folder)[1]:
            raise Error("same_output", f"Its folder in the quarantine {rival}.")
        return next(
            path
            for path in (posixpath.join(folder, variant) for variant in _variants(last))
            if not any(self._take_file(quarantine, path + end, source, name) for end in ("", RESULT_SUFFIX))
        )

    def _take_file(self, root: Place, relative: str, source: Place, name: str) -> str | None:
        """Takes the path, or says what stands in the way."""
        folder, _, last = relative.rpartition("/")
        identity, rival = self._take_folder(root, folder)
        path = f"{identity}/{last}"
        if path in self._folders.sources or path == source.path:
            return "is a source"
        return rival or self._claim(path, name)

    def _take_new_folder(self, root: Place, relative: str) -> tuple[str, str | None]:
        """The folder's identity, and what stands in its way."""
        identity = (root / relative if relative else root).identity().rstrip("/")
        above = identity
        while above and above not in self._own:
            if above in self._folders.sources:
                return identity, "lies among the sources"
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


def _variants(name: str) -> Iterator[str]:
    stem, suffix = posixpath.splitext(name)
    yield name
    yield from (f"{stem}~{number}{suffix}" for number in count(1))
