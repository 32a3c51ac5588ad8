"""Finds the files that paths, folders, globs and URLs stand for."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from bytetell.errors import Error
from bytetell.files.places import FOLDER, LocalPlace, PathLike, Place, as_error
from bytetell.files.urls import WEB, is_url, locate

_VERSION_CONTROL = {".git", ".hg", ".svn"}
# The folders before the first wildcard, and the rest.
_GLOB = re.compile(r"((?:[^*?[]*/)?)([^/]*[*?[].*)", re.DOTALL)


class Found(NamedTuple):
    """A file or folder, with its path below the input that it was found under."""

    place: Place
    relative: str
    size: int = 0
    problem: Error | None = None
    glob_start: str | None = None  # for a glob's match, the identity of the folder that was searched

    def sender(self) -> str:
        """The first folder below the input, or else the name of the folder that it lies in."""
        first, is_in_folder, _ = self.relative.partition("/")
        name = _without_query(self.place.name)
        whole = name if is_url(name) else os.path.abspath(name)
        return first if is_in_folder else os.path.basename(os.path.dirname(whole))


def is_glob(name: str) -> bool:
    """A file that really has such a name is taken as it is."""
    if not _GLOB.fullmatch(name) or name.startswith(WEB):  # there, `?` starts a query
        return False
    with suppress(Exception):  # searching reports the cause
        return not (locate(name).exists() if is_url(name) else os.path.lexists(name))
    return True


def expand(where: PathLike, skipped: Collection[str] = ()) -> list[Found]:
    """The file or folder itself, or those that the glob matches. Folders are not searched yet.

    `skipped` has the identities of folders that a glob must not reach into.
    """
    name = os.fsdecode(where)
    try:
        if is_glob(name) and (matches := _matches(name, skipped)):
            return matches
        place = locate(name)
        size = place.size()
    except Exception as problem:
        error = as_error(problem, "unreadable")
        if is_glob(name) and isinstance(problem, FileNotFoundError):
            error = Error("no_files", "No file matches.")
        return [Found(LocalPlace(name, ""), "", problem=error)]
    return [Found(place, "" if size == FOLDER else os.path.basename(_without_query(name)), size)]


def _without_query(name: str) -> str:
    return name.partition("?")[0] if name.startswith(WEB) else name


def _matches(name: str, skipped: Collection[str]) -> list[Found]:
    folder, pattern = next(_GLOB.finditer(name)).groups()
    base = locate(folder) if folder else LocalPlace("", os.getcwd())
    start = base.identity()
    below = tuple(f"{each}/" for each in skipped if not f"{start}/".startswith(f"{each}/"))
    found: list[Found] = []
    for relative, place, size in sorted(base.matches(pattern), key=lambda match: match[0].split("/")):
        # `**` matches a folder and also what is in it.
        is_covered = found and f"{relative}/".startswith(f"{found[-1].relative}/")
        if not is_covered and not f"{place.identity()}/".startswith(below):
            found.append(Found(place, relative, size, glob_start=start))
    return found


def files_under(
    root: Found, skipped: Collection[str] = (), left_out: Collection[str] = _VERSION_CONTROL
) -> Iterator[Found]:
    """The file itself, or those in the folder at any depth, in order of name, a folder at a time."""
    if root.size != FOLDER:
        yield root
        return
    open_folders = [(root, root.place.children())]
    while open_folders:
        folder, children = open_folders[-1]
        try:
            name, place, size = next(children)
        except Exception as problem:
            open_folders.pop()
            if not isinstance(problem, StopIteration):
                yield folder._replace(size=0, problem=as_error(problem, "unreadable"))
            continue
        found = Found(place, f"{folder.relative}/{name}" if folder.relative else name, size)
        if size != FOLDER:
            yield found
        elif name not in left_out and not (skipped and place.identity() in skipped):
            open_folders.append((found, place.children()))
