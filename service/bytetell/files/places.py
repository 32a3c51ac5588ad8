"""Files and folders on this machine and behind fsspec URLs, with one interface."""

import errno
import os
import re
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from typing import Any, BinaryIO, Self

from bytetell.errors import Error
from bytetell.streams import CHUNK_SIZE, write_all

PathLike = str | os.PathLike[str]

FOLDER = -1  # in place of a size
_URL = re.compile(r"(?:\w+::)*(\w[\w+.-]+)://")
_EXTRAS = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs"}
_SORTED_IN_MEMORY = 10_000  # names; those of a larger folder are sorted on disk
_REMOTE_BLOCK = 8 * 1024 * 1024  # makes a request's delay small beside its transfer


def as_error(problem: Exception, code: str) -> Error:
    """A failure of the system, or of a library that fsspec uses, as an Error."""
    if isinstance(problem, Error):
        return problem
    if isinstance(problem, FileNotFoundError):  # fsspec gives only the path
        return Error(code, f"{os.strerror(errno.ENOENT)}.")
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
    def open(self, read_ahead: int = _REMOTE_BLOCK) -> BinaryIO: ...

    @abstractmethod
    def write(self, chunks: Iterable[bytes]) -> None:
        """Makes or replaces the file, whole or not at all, and the folders above it."""

    @abstractmethod
    def remove(self) -> bool:
        """Removes the file, and tells whether there was one."""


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

    def write(self, chunks: Iterable[bytes]) -> None:
        from bytetell.files.drafts import replacing

        if not os.path.isdir(folder := os.path.dirname(self.path)):
            os.makedirs(folder, exist_ok=True)
        with replacing(self.path) as file:
            write_all(file, chunks)

    def remove(self) -> bool:
        if os.path.isfile(self.path):
            with suppress(FileNotFoundError):
                os.unlink(self.path)
                return True
        return False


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


class RemotePlace(Place):
    def __init__(self, name: str, path: str, system: Any) -> None:
        super().__init__(name, path)
        self._system = system

    def identity(self) -> str:
        return str(self._system.unstrip_protocol(self.path))

    def size(self) -> int:
        return _size(self._system.info(self.path))

    def children(self) -> Iterator[tuple[str, Self, int]]:
        for entry in sorted(self._system.ls(self.path, detail=True), key=lambda entry: entry["name"]):
            # A bucket may mark a folder with an empty object of the folder's own name.
            if name := entry["name"].removeprefix(self.path).strip("/"):
                yield name, self / name, _size(entry)

    def matches(self, pattern: str) -> Iterator[tuple[str, Self, int]]:
        for path, entry in self._system.glob(_joined(self.path, pattern), detail=True).items():
            if relative := path.removeprefix(self.path).strip("/"):
                yield relative, self / relative, _size(entry)

    def open(self, read_ahead: int = _REMOTE_BLOCK) -> BinaryIO:
        file: BinaryIO = self._system.open(self.path, "rb", block_size=read_ahead, cache_type="readahead")
        return file

    def write(self, chunks: Iterable[bytes]) -> None:
        from tempfile import NamedTemporaryFile

        # Closing one of fsspec's own files would store whatever had been written before a failure.
        with NamedTemporaryFile(prefix="bytetell-", buffering=CHUNK_SIZE) as whole:
            write_all(whole, chunks)
            whole.flush()
            self._system.put_file(whole.name, self.path)

    def remove(self) -> bool:
        if found := bool(self._system.isfile(self.path)):
            self._system.rm_file(self.path)
        return found


def _size(entry: dict[str, Any]) -> int:
    return FOLDER if entry["type"] == "directory" else entry.get("size") or 0


def is_url(name: str) -> bool:
    return bool(_URL.match(name)) and not os.path.lexists(name)


def locate(where: PathLike) -> Place:
    """The place that a path or a URL names. It need not exist."""
    name = os.fsdecode(where)
    if not is_url(name):
        return LocalPlace.at(name)
    scheme = name.partition("://")[0].rpartition("::")[2]
    try:
        from fsspec.core import url_to_fs
        from fsspec.implementations.local import LocalFileSystem

        # Kept listings would grow with the drop, and be stale in the next run.
        system, path = url_to_fs(name, use_listings_cache=False)
    except ImportError as problem:
        needed = f"the extra bytetell[{_EXTRAS[scheme]}]" if scheme in _EXTRAS else f"fsspec ({problem})"
        raise Error("missing_extra", f"{scheme}:// needs {needed}. Install it with pip.") from None
    except Exception as problem:  # an unknown scheme, or a system that connects at once
        raise as_error(problem, "unreadable") from None
    if isinstance(system, LocalFileSystem):
        return LocalPlace(name, os.path.realpath(path))
    return RemotePlace(name, path.rstrip("/") or path, system)
