"""Files and folders behind fsspec URLs, and the place that any name stands for."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, Self, cast

from bytetell.errors import Error
from bytetell.files.access import ANYONE, Access
from bytetell.files.places import FOLDER, READ_AHEAD, LocalPlace, PathLike, Place, as_error
from bytetell.streams import CHUNK_SIZE, chunks_of, write_all

WEB = ("http://", "https://")
_URL = re.compile(r"(?:\w+::)*(\w[\w+.-]+)://")
_EXTRAS = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs"}
_SILENT_SECONDS = 300  # aiohttp allows a whole download this long; here only a pause is limited
_LOST_RACE = re.compile("PreconditionFailed|ConditionalRequestConflict")
_LOCK = ".bytetell-lock"
_LOCK_SECONDS = 30  # a holder only reads and writes one small object
_POLL_SECONDS = 0.1


class RemotePlace(Place):
    """A bucket's folder is only a prefix of keys. An object may have its name, and a key may hold `//`."""

    def __init__(self, name: str, path: str, system: Any) -> None:
        super().__init__(name, path)
        self._system = system

    def identity(self) -> str:
        return str(self._system.unstrip_protocol(self.path))

    def exists(self) -> bool:
        try:
            self._system.info(self.path)
        except FileNotFoundError:  # fsspec's own `exists` also says no where it may not look
            return False
        return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The lock is an object that only one run can create. That of a run that died is taken over."""
        lock, holder, since = self / _LOCK, b"", time.monotonic()
        while True:
            with suppress(FileExistsError):
                lock.write([os.urandom(8)], new=True)
                break
            with suppress(FileNotFoundError):
                if (token := self._system.cat_file(lock.path)) != holder:
                    holder, since = token, time.monotonic()
                elif time.monotonic() - since > _LOCK_SECONDS:
                    lock.remove()
            time.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            lock.remove()

    def size(self) -> int:
        size = _size(self._system.info(self.path))
        may_hide_folder = size == 0 or (size != FOLDER and self.name.endswith("/"))
        return FOLDER if may_hide_folder and next(self.children(), None) else size

    def children(self) -> Iterator[tuple[str, Self, int]]:
        entries = self._system.ls(self.path, detail=True)
        # A folder with no name holds the keys that go on with `//`. Only a search reaches those.
        if any(_size(entry) == FOLDER and entry["name"].rstrip("/") == self.path for entry in entries):
            found = self._system.find(self.path, detail=True)
            entries += [entry for key, entry in found.items() if key.startswith(f"{self.path}//")]
        # Some tools mark a folder with an empty object of its name.
        folders = {entry["name"].rstrip("/") for entry in entries if _size(entry) == FOLDER}
        entries = [entry for entry in entries if _size(entry) or entry["name"] not in folders]
        yield from self._below(sorted(entries, key=lambda entry: entry["name"]))

    def matches(self, pattern: str) -> Iterator[tuple[str, Self, int]]:
        return self._below(self._system.glob((self / pattern).path, detail=True).values())

    def _below(self, entries: Iterable[dict[str, Any]]) -> Iterator[tuple[str, Self, int]]:
        for entry in entries:
            key = entry["name"].removeprefix(self.path).removeprefix("/")
            is_marker = key.endswith("/") and _size(entry) == 0  # an empty object that stands for a folder
            if key.strip("/") and not is_marker:
                yield re.sub("/+", "/", key).strip("/"), self._at(key.rstrip("/")), _size(entry)

    def _at(self, key: str) -> Self:
        return type(self)(
            f"{self.name.removesuffix('/')}/{key}", f"{self.path.removesuffix('/')}/{key}", self._system
        )

    def open(self, read_ahead: int = READ_AHEAD) -> BinaryIO:
        file: BinaryIO = self._system.open(self.path, "rb", block_size=read_ahead, cache_type="readahead")
        if "gs" not in self._system.protocol or getattr(file, "details", {}).get("contentEncoding") != "gzip":
            return file
        # Such an object arrives unpacked, while its size and ranges count the packed bytes.
        from tempfile import TemporaryDirectory

        file.close()
        with TemporaryDirectory(prefix="bytetell-", ignore_cleanup_errors=True) as folder:
            self._system.get_file(self.path, f"{folder}/whole", headers={"Accept-Encoding": "gzip"})
            return open(f"{folder}/whole", "rb")

    def write(self, chunks: Iterable[bytes], access: Access = ANYONE, *, new: bool = False) -> None:
        """The bucket decides who may read, and has stored a file once it answers."""
        from tempfile import NamedTemporaryFile

        if new and self.exists():  # not every server heeds the condition that `create` sends
            raise FileExistsError(self.name)
        # Closing one of fsspec's own files would store whatever had been written before a failure.
        with NamedTemporaryFile(prefix="bytetell-", buffering=CHUNK_SIZE) as whole:
            write_all(whole, chunks)
            whole.flush()
            try:
                self._system.put_file(whole.name, self.path, **{"mode": "create"} if new else {})
            except OSError as problem:  # s3fs has no error of its own for a race that was lost
                if new and _LOST_RACE.search(str(problem.__cause__)):
                    raise FileExistsError(self.name) from None
                raise

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            self._system.rm_file(self.path)


class WebPlace(RemotePlace):
    """One file, fetched by one plain request, since a server need not tell sizes or serve ranges."""

    def size(self) -> int:
        return 0

    def open(self, read_ahead: int = READ_AHEAD) -> BinaryIO:
        from aiohttp import ClientTimeout

        from bytetell.files.rewindable import Rewindable

        timeout = ClientTimeout(sock_connect=_SILENT_SECONDS, sock_read=_SILENT_SECONDS)
        # With any size given, fsspec does not ask for it, and so does not report each failure as a 404.
        answer = self._system.open(self.path, "rb", block_size=0, size=1, timeout=timeout)
        return cast(BinaryIO, Rewindable(chunks_of(answer), on_close=answer.close))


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
    if name.startswith(WEB):
        return WebPlace(name, path, system)
    return RemotePlace(name, path.rstrip("/") or path, system)
