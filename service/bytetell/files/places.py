"""One interface for files and folders, and its form for those on this machine."""

import errno
import os
import posixpath
import stat
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import chain, islice
from typing import BinaryIO, Self

from bytetell.errors import Error
from bytetell.files.access import ANYONE, Access
from bytetell.streams import write_all

PathLike = str | os.PathLike[str]

FOLDER = -1  # in place of a size
_SORTED_IN_MEMORY = 10_000  # names; those of a larger folder are sorted on disk
READ_AHEAD = 8 * 1024 * 1024  # makes a request's delay small beside its transfer


def as_error(problem: Exception, code: str) -> Error:
    """A failure of the system, or of a library that fsspec uses, as an Error."""
    if isinstance(problem, Error):
        return problem
    if isinstance(problem, FileNotFoundError):  # fsspec gives only the path
        return Error(code, f"{os.strerror(errno.ENOENT)}.")
    if type(problem).__name__ == "ClientResponseError":  # aiohttp's, whose own text repeats the URL
        return Error(code, "The server answered {status} {message}.".format_map(vars(problem)))
    cause = getattr(problem, "strerror", None) or f"{type(problem).__name__}: {problem}"
    return Error(code, f"{cause.rstrip('.: ')}.")


@contextmanager
def failing_as(code: str) -> Iterator[None]:
    try:
        yield
    except Exception as problem:
        raise as_error(problem, code) from None


class Place(ABC):
    """`name` is as the user would write it. `path` means the same in any process, so workers can use it."""

    def __init__(self, name: str, path: str) -> None:
        self.name = name
        self.path = path

    def __truediv__(self, relative: str) -> Self:
        below = object.__new__(type(self))
        vars(below).update(vars(self), name=_joined(self.name, relative), path=_joined(self.path, relative))
        return below

    def parent(self) -> Self:
        above = object.__new__(type(self))
        vars(above).update(vars(self), name=posixpath.dirname(self.name), path=posixpath.dirname(self.path))
        return above

    def is_file(self) -> bool:
        return self.exists() and self.size() != FOLDER

    @abstractmethod
    def locked(self) -> AbstractContextManager[None]:
        """Keeps other runs out of this context for the same folder, where the system allows."""

    @abstractmethod
    def exists(self) -> bool:
        """Whether anything has its name."""

    def identity(self) -> str:
        """The same for every way to write this place."""
        return self.path

    @abstractmethod
    def size(self) -> int:
        """Its bytes, or FOLDER."""

    @abstractmethod
    def children(self) -> Iterator[tuple[str, Self, int]]:
        """The name, place and size of each file and folder in it, in order of name."""

    @abstractmethod
    def matches(self, pattern: str) -> Iterator[tuple[str, Self, int]]:
        """What the pattern finds below it, as `children` gives it, in any order."""

    @abstractmethod
    def open(self, read_ahead: int = READ_AHEAD) -> BinaryIO: ...

    @abstractmethod
    def write(self, chunks: Iterable[bytes], access: Access = ANYONE, *, new: bool = False) -> None:
        """Makes or replaces the file, whole or not at all, and the folders above it.

        With `new`, it raises FileExistsError where it would replace.
        """

    @abstractmethod
    def remove(self) -> None:
        """Removes the file, if there is one."""


def _joined(folder: str, relative: str) -> str:
    return f"{folder}{relative}" if folder.endswith("/") or not folder else f"{folder}/{relative}"


class LocalPlace(Place):
    @classmethod
    def at(cls, name: str) -> Self:
        real = name and os.path.realpath(name)
        # The link to a pipe, such as /dev/stdin, leads to no path.
        return cls(name, name if os.path.exists(name) and not os.path.exists(real) else real)

    def identity(self) -> str:
        return os.path.realpath(self.path)

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def is_file(self) -> bool:
        return os.path.isfile(self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        if sys.platform == "win32":
            yield
            return
        import fcntl

        folder = os.open(self.path, os.O_RDONLY)
        try:
            with suppress(OSError):  # NFS locks only files that are open for writing
                fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)

    def size(self) -> int:
        status = os.stat(self.path)
        return FOLDER if stat.S_ISDIR(status.st_mode) else status.st_size

    def children(self) -> Iterator[tuple[str, Self, int]]:
        """Leaves out pipes and devices, which may never end, and links to folders, which may loop."""
        with os.scandir(os.fsencode(self.path)) as listing:
            names = _sorted(entry.name for entry in listing)
        for name in map(os.fsdecode, names):
            child = self / name
            try:
                status = os.lstat(child.path)
                if is_link := stat.S_ISLNK(status.st_mode):
                    child.path, status = child.identity(), os.stat(child.path)
            except OSError:
                yield name, child, 0  # opening it reports the cause
                continue
            if stat.S_ISREG(status.st_mode):
                yield name, child, status.st_size
            elif stat.S_ISDIR(status.st_mode) and not is_link:
                yield name, child, FOLDER

    def matches(self, pattern: str) -> Iterator[tuple[str, Self, int]]:
        import glob

        for relative in glob.iglob(pattern, root_dir=self.path, recursive=True):
            match = self / relative.rstrip("/")
            match.path = match.identity()
            if os.path.isfile(match.path) or os.path.isdir(match.path):
                yield relative.rstrip("/"), match, match.size()

    def open(self, read_ahead: int = 0) -> BinaryIO:
        return open(self.path, "rb")

    def write(self, chunks: Iterable[bytes], access: Access = ANYONE, *, new: bool = False) -> None:
        from bytetell.files.drafts import replacing

        if not os.path.isdir(folder := os.path.dirname(self.path)):
            try:
                os.makedirs(folder, exist_ok=True)
            except FileExistsError:  # which would say that the file's own name is taken
                raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), folder) from None
        with replacing(self.path, access, new=new) as file:
            write_all(file, chunks)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self.path)


def _sorted(names: Iterator[bytes]) -> Iterable[bytes]:
    """Takes all of `names` before it returns, in bounded memory."""
    first = list(islice(names, _SORTED_IN_MEMORY))
    if len(first) < _SORTED_IN_MEMORY:
        return sorted(first)
    import sqlite3

    database = sqlite3.connect("", check_same_thread=False)  # with no name, it is a temporary file
    database.execute("CREATE TABLE names (name)")
    database.executemany("INSERT INTO names VALUES (?)", zip(chain(first, names)))

    def in_order() -> Iterator[bytes]:
        with closing(database):
            yield from (name for (name,) in database.execute("SELECT name FROM names ORDER BY name"))

    return in_order()
