"""The members of a zip or tar, compressed or not, within limits.

An archive as a whole is refused with `broken_archive` or `too_large`. A member has an error of its own:
one of those, or `bad_member` if it is encrypted, a link or a device, or if its name leaves the archive.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import IO, NamedTuple, cast

from bytetell.conversion.spool import Reserve
from bytetell.encodings.catalogue import Encoding
from bytetell.errors import Error
from bytetell.files.archive_formats import Entry, tar_entries, too_many_members, zip_entries
from bytetell.files.compression import CutOff, compression_of, decompress, peek, unpack
from bytetell.files.member_names import FilenameEncoding, Names, decode_name, path_inside
from bytetell.files.members import Member
from bytetell.files.rewindable import Rewindable
from bytetell.options import Options
from bytetell.streams import Pause, chunks_of, pausing

_TAR_HEADER = 512
# `zip -s` starts with a mark of its own, even where it makes only one part.
_ZIP = re.compile(rb"(?:PK\x07\x08|PK00)?PK\x03\x04|PK\x05\x06\0{4}")
_TAR = re.compile(rb".{257}ustar(?:\x0000|  \x00)", re.DOTALL)
_TAR_CHECKSUM = re.compile(rb".{148} *([0-7]{1,7})[ \0]", re.DOTALL)
# A zip with one of these is a spreadsheet, a book or a program, and not a bundle of files.
_OF_A_DOCUMENT = {"[Content_Types].xml", "mimetype", "META-INF/MANIFEST.MF"}
# A Mac adds one of these for each file, to hold its attributes: in a zip apart, and in a tar beside it.
_MAC_ATTRIBUTES = re.compile(r"(__MACOSX/)?(?:.*/)?\._[^/]*")
_APPLE_DOUBLE = b"\0\x05\x16\x07"


class Limits(NamedTuple):
    """For an archive together with all the archives inside it."""

    members: int = 200_000
    size: int = 64 * 2**30  # unpacked bytes
    depth: int = 5  # the outermost archive is the first


@dataclass
class _Job:
    """What an archive shares with those inside it."""

    options: Options
    limits: Limits
    filename_encoding: Encoding | None
    pause: Pause | None
    reserve: Reserve | None
    members: int = 0
    size: int = 0

    def check(self, members: int, size: int) -> None:
        """Refuses so much more, if it would pass a limit."""
        if self.members + members > self.limits.members:
            raise too_many_members(self.limits.members)
        if self.size + size > self.limits.size:
            detail = f"The archive unpacks to more than the limit of {self.limits.size:,} bytes."
            raise Error("too_large", detail)

    def unpacked(self, rest: Iterator[bytes]) -> Iterator[bytes]:
        """A member's content. No header tells the size of a compressed one, so it is counted as it comes."""
        head = next(rest, b"")
        chunks = chain([head], rest)
        is_packed = self.options.unpack and compression_of(head)
        for chunk in pausing(unpack(chunks) if is_packed else chunks, self.pause):
            if is_packed:
                self.check(0, len(chunk))
                self.size += len(chunk)
            yield chunk


def is_archive(head: bytes) -> bool:
    """Whether these bytes begin a zip or tar. A v7 tar, or one with a label, has only a checksum to show."""
    if _ZIP.match(head) or _TAR.match(head):
        return True
    header, stated = head[:_TAR_HEADER], _TAR_CHECKSUM.match(head)
    if not stated or len(header) < _TAR_HEADER or header[-1]:
        return False
    return int(stated[1], 8) == sum(header[:148] + b" " * 8 + header[156:])


def find_archive(chunks: Iterator[bytes]) -> tuple[bool, Iterator[bytes]]:
    """Whether the stream is a zip or tar, compressed or not, and all of the stream again."""
    head, chunks = peek(chunks, _TAR_HEADER)
    return is_archive(head), chunks


class Archive:
    """An open archive. `filename_encoding` is None where no name needed a guess."""

    def __init__(self, entries: list[Entry], job: _Job, depth: int, *, is_zip: bool) -> None:
        self._entries = entries
        self._job = job
        self._depth = depth
        self._is_zip = is_zip
        self.is_document = is_zip and any(self._is_of_a_document(entry.name) for entry in entries)
        given = job.filename_encoding
        unmarked = (entry.name for entry in entries if isinstance(entry.name, bytes) and not given)
        self._names = Names(unmarked, job.options, job.pause, in_zip=is_zip)
        self.filename_encoding = FilenameEncoding(given.name, 1.0) if given else self._names.encoding

    @staticmethod
    def _is_of_a_document(name: str | bytes) -> bool:
        return (name if isinstance(name, str) else name.decode("latin-1")) in _OF_A_DOCUMENT

    def members(self) -> Iterator[Member]:
        """The files, in the archive's order. Read each before asking for the next.

        With the option `unpack`, an archive inside gives way to its own members, as `inner.zip/a.csv`.
        """
        for entry in pausing(self._entries, self._job.pause):
            name = self._decode(entry.name)
            path = path_inside(name)
            if path is None or entry.problem:
                leaves = Error("bad_member", "The member's name leads out of the archive's folder.")
                yield Member.refused(path or name, entry.problem or leaves)
            elif not _is_mac_attributes(path, entry):
                member = Member(path, entry.read, self._job.unpacked)
                yield from self._opened(member) if self._job.options.unpack else [member]

    def _decode(self, name: str | bytes) -> str:
        if isinstance(name, bytes):
            given = self._job.filename_encoding
            name = decode_name(name, given) if given else self._names.text(name)
        # Only now, because a backslash's byte can also be the second of a character.
        return name.replace("\\", "/") if self._is_zip else name

    def _opened(self, member: Member) -> Iterator[Member]:
        """The member, or if it is an archive its own members."""
        with ExitStack() as stack:
            try:
                is_nested, chunks = find_archive(member.read())
                inner = None
                if is_nested:
                    file = stack.enter_context(
                        Rewindable(pausing(chunks, self._job.pause), self._job.reserve)
                    )
                    inner = stack.enter_context(_open(cast(IO[bytes], file), self._job, self._depth + 1))
            except Error as problem:
                yield Member.refused(member.name, problem)
                return
            if inner is None or inner.is_document or not inner._entries:
                yield member
                return
            for each in inner.members():
                yield each._replace(name=each.name_under(member.name))


@contextmanager
def open_archive(
    file: IO[bytes],
    options: Options,
    *,
    limits: Limits = Limits(),  # noqa: B008 (a tuple)
    filename_encoding: Encoding | None = None,
    pause: Pause | None = None,
    reserve: Reserve | None = None,
) -> Iterator[Archive]:
    """Lists the archive that fills the seekable `file`, or raises Error.

    `pause` is called between steps. A compressed tar and an archive inside another are unpacked into
    temporary files, and `reserve` is told of those bytes first.
    """
    with _open(file, _Job(options, limits, filename_encoding, pause, reserve), 1) as archive:
        yield archive


@contextmanager
def _open(file: IO[bytes], job: _Job, depth: int) -> Iterator[Archive]:
    if depth > job.limits.depth:
        raise Error("too_large", f"The archives are nested deeper than the limit of {job.limits.depth}.")
    cuts: list[Error] = []
    with ExitStack() as stack:
        if compression := compression_of(_start(file)):
            content = _until_cut(decompress(chunks_of(file), compression, job.limits.size), cuts)
            file = cast(IO[bytes], stack.enter_context(Rewindable(pausing(content, job.pause), job.reserve)))
        is_zip = bool(_ZIP.match(_start(file)))
        try:
            entries = _listed((zip_entries if is_zip else tar_entries)(file, job.limits.members), job)
        except Error as problem:
            raise (cuts[0] if cuts else problem) from None
        if not is_zip:
            entries = _latest(entries)
        if cuts and not (entries and entries[-1].name == ""):
            entries.append(Entry("", 0, lambda: iter(()), cuts[0]))
        yield Archive(entries, job, depth, is_zip=is_zip)


def _latest(entries: list[Entry]) -> list[Entry]:
    """`tar -u` appends a file's new version, so of members with one name only the last counts."""
    latest: dict[bytes, Entry] = {}
    for entry in entries:
        name = entry.name if isinstance(entry.name, bytes) else entry.name.encode(errors="surrogateescape")
        latest[name and posixpath.normpath(name)] = entry
    return list(latest.values())


def _is_mac_attributes(path: str, entry: Entry) -> bool:
    if match := _MAC_ATTRIBUTES.fullmatch(path):
        with suppress(Error):  # reading the member reports it
            return bool(match[1]) or next(entry.read(), b"").startswith(_APPLE_DOUBLE)
    return False


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(_TAR_HEADER)
    file.seek(0)
    return head


def _until_cut(chunks: Iterator[bytes], cuts: list[Error]) -> Iterator[bytes]:
    """The members before a cut are sound. Other damage may lie in any of them, so it refuses all."""
    try:
        yield from chunks
    except CutOff as cut:
        cuts.append(cut)


def _listed(listing: Iterator[Entry | None], job: _Job) -> list[Entry]:
    """Checks the sizes that the headers give, before any member is unpacked. No member can exceed its own."""
    entries, members, size = [], 0, 0
    for entry in pausing(listing, job.pause):
        members += 1
        if entry:
            entries.append(entry)
            size += entry.size
        job.check(members, size)
    job.members += members
    job.size += size
    return entries
