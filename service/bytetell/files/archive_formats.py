"""Lists and reads zip and tar, with one kind of entry for both."""

import errno
import io
import lzma
import stat
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple, cast

from bytetell.errors import Error
from bytetell.files.compression import PADDING, XZ_MEMORY
from bytetell.files.zip_names import ENTRY, UNICODE_PATH, UTF8_FLAG, Unmarking
from bytetell.streams import chunks_of

if sys.version_info >= (3, 14):
    import tarfile
    import zipfile

    from compression.zstd import ZstdError
else:
    # Python 3.14's modules: they also read Zstandard members, and bound what one read unpacks.
    from backports.zstd import ZstdError, tarfile, zipfile

_ENCRYPTED = 0x1
_LOCAL_LENGTHS = 26  # where a local header gives the lengths of its name and extra field
_TAR_LABEL = b"V"
# The list of members is kept in memory. Real headers, with long names and attributes, average under 2 KB.
_HEADER_BYTES_A_MEMBER = 2048
_LEAST_HEADER_BYTES = 4 * 1024 * 1024

# What the libraries raise for bytes that make no sense. bz2's complaint is an OSError.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, ZstdError, struct.error),
    *(OSError, EOFError, ValueError, LookupError, OverflowError, NotImplementedError, RecursionError),
)


class Entry(NamedTuple):
    """A member that is not a folder. Its name is bytes unless the archive says that it is UTF-8."""

    name: str | bytes
    size: int
    read: Callable[[], Iterator[bytes]]
    problem: Error | None = None


def too_many_members(limit: int) -> Error:
    return Error("too_large", f"The archive has more than the limit of {limit:,} members.")


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as problem:
        # A damaged offset makes a seek fail with EINVAL. Any other errno is a fault of the disk.
        if isinstance(problem, OSError) and problem.errno not in (None, errno.EINVAL):
            raise
        raise Error("broken_archive", f"The {what} is damaged or cut off.") from None


class _Guarded:
    """Refuses too long a list of members before the library has built it in memory."""

    def __init__(self, file: IO[bytes], max_members: int, *, counted: bytes | None = None) -> None:
        self._file = file
        self._max_members = max_members
        self._counted = counted
        self._allowance = max(_LEAST_HEADER_BYTES, max_members * _HEADER_BYTES_A_MEMBER)
        self.is_listing = True

    def read(self, size: int = -1) -> bytes:
        if not self.is_listing:
            return self._file.read(size)
        if size > self._allowance:
            raise Error("too_large", f"The archive's headers are too long for {self._max_members:,} members.")
        data = self._file.read(size)
        self._allowance -= len(data)
        if self._counted and data.startswith(self._counted) and data.count(self._counted) > self._max_members:
            raise too_many_members(self._max_members)
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _bad_member(what: str) -> Error:
    return Error("bad_member", f"The member is {what}.")


def _read(open_member: Callable[[], IO[bytes] | None]) -> Iterator[bytes]:
    with _blaming("member"), open_member() or io.BytesIO() as file:
        yield from chunks_of(file)


def zip_entries(file: IO[bytes], max_members: int) -> Iterator[Entry | None]:
    """The members in the order of the zip's directory, with None for each folder."""
    guarded = _Guarded(file, max_members, counted=ENTRY)
    unmarking = Unmarking(cast(IO[bytes], guarded))
    with _blaming("zip"):
        archive = zipfile.ZipFile(cast(IO[bytes], unmarking))
    unmarking.headers = {info.header_offset for info in archive.infolist()}
    guarded.is_listing = False
    for info in archive.infolist():
        # A backslash at the end may also be the second byte of a character, but a folder is empty.
        if info.orig_filename.endswith(("/", "\\")) and not info.file_size:
            yield None
        else:
            read = partial(_read, partial(_open_zip_member, file, archive, info))
            yield Entry(_zip_name(info), info.file_size, read, _zip_problem(info))


def _zip_name(info: zipfile.ZipInfo) -> str | bytes:
    if info.flag_bits & UTF8_FLAG:
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra  # as zipfile decoded it
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + length], extra[4 + length :]
        # Its checksum of the plain name shows whether a tool that does not know the field renamed the member.
        if kind == UNICODE_PATH and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)) and field[5:]:
            return field[5:].decode(errors="surrogateescape")
    return raw


def _zip_problem(info: zipfile.ZipInfo) -> Error | None:
    kind = stat.S_IFMT(info.external_attr >> 16)
    if info.flag_bits & _ENCRYPTED:
        return _bad_member("encrypted")
    if kind == stat.S_IFLNK:
        return _bad_member("a link")
    if kind in (stat.S_IFCHR, stat.S_IFBLK):  # `zip - -` marks its input as a pipe, so those are read
        return _bad_member("a device")
    return None


def _lzma_dictionary(file: IO[bytes], info: zipfile.ZipInfo) -> int:
    """The size stands at byte 5 of the packed data, after the local header's name and extra field."""
    file.seek(info.header_offset + _LOCAL_LENGTHS)
    file.seek(sum(struct.unpack("<HH", file.read(4))) + 5, io.SEEK_CUR)
    return int.from_bytes(file.read(4), "little")


def _open_zip_member(file: IO[bytes], archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile sets no limit on LZMA's memory.
    if (
        info.compress_type == zipfile.ZIP_LZMA
        and min(_lzma_dictionary(file, info), info.file_size) > XZ_MEMORY
    ):
        raise Error("too_large", "The member needs too much memory to unpack.")
    try:
        return archive.open(info)
    except NotImplementedError:
        raise _bad_member(f"packed by a method that bytetell lacks (number {info.compress_type})") from None


def tar_entries(file: IO[bytes], max_members: int) -> Iterator[Entry | None]:
    """The members in order, with None for each folder. Where the tar breaks off, an entry has no name."""
    guarded = _Guarded(file, max_members)
    try:
        with _blaming("tar"):
            archive = tarfile.TarFile(fileobj=cast(IO[bytes], guarded), encoding="utf-8", stream=True)
    except Error as problem:
        if problem.code != "broken_archive" or not isinstance(problem.__context__, tarfile.TarError):
            raise
        raise Error("broken_archive", "The input is not a zip or tar, or its start is damaged.") from None
    while info := _next_header(archive):
        # A file that was given to tar twice is stored the second time as a link to itself.
        is_no_file = info.isdir() or info.type == _TAR_LABEL or (info.islnk() and info.linkname == info.name)
        yield None if is_no_file else _tar_entry(file, archive, info)
    guarded.is_listing = False
    # tarfile takes a damaged header for the end, so check that only the closing zeros are left.
    file.seek(archive.offset)
    closing = [not chunk.strip(PADDING) for chunk in chunks_of(file)]
    if not closing or not all(closing):
        detail = "The tar is damaged or cut off. Any members after those listed are lost."
        yield Entry("", 0, lambda: iter(()), Error("broken_archive", detail))


def _next_header(archive: tarfile.TarFile) -> tarfile.TarInfo | None:
    """None at the end, and also at damage, which the caller then finds in place of the end."""
    try:
        return archive.next()
    except (tarfile.TarError, ValueError, LookupError, OverflowError, RecursionError):
        return None


def _tar_entry(file: IO[bytes], archive: tarfile.TarFile, info: tarfile.TarInfo) -> Entry:
    is_utf8 = "path" in info.pax_headers and info.pax_headers.get("hdrcharset") != "BINARY"
    name = info.name if is_utf8 else info.name.encode(errors="surrogateescape")
    info.pax_headers = {}  # each member has a copy of those that are global
    problem = None
    if not info.isfile():
        problem = _bad_member("a link" if info.issym() or info.islnk() else "a device or a pipe")
    return Entry(name, max(0, info.size), partial(_read_tar_member, file, archive, info), problem)


def _read_tar_member(file: IO[bytes], archive: tarfile.TarFile, info: tarfile.TarInfo) -> Iterator[bytes]:
    # A sample would not reach the cut.
    if not info.sparse and info.offset_data + info.size > file.seek(0, io.SEEK_END):
        raise Error("broken_archive", "The tar is cut off inside this member.")
    yield from _read(partial(archive.extractfile, info))
