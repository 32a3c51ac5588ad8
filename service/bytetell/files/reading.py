"""Opens one input of a drop, as the file that it is or as the members that it holds."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO, cast

from bytetell.detector import SAMPLE_SIZE
from bytetell.encodings.catalogue import Encoding
from bytetell.errors import Error
from bytetell.files.listing import Found
from bytetell.files.members import Member
from bytetell.files.places import as_error, failing_as
from bytetell.options import Options
from bytetell.streams import CHUNK_SIZE

Watch = Callable[[int], object]  # is told of the bytes read


def read_chunks(file: IO[bytes], watch: Watch | None = None, size: int = CHUNK_SIZE) -> Iterator[bytes]:
    with failing_as("unreadable"):
        while chunk := file.read(size):
            if watch:
                watch(len(chunk))
            yield chunk


def members_of(
    found: Found, options: Options, filename_encoding: Encoding | None, watch: Watch | None
) -> Iterator[Member]:
    """The file itself, with the name "", or with the option `unpack` an archive's members. Never nothing."""
    if found.problem:
        yield Member.refused("", found.problem)
        return
    with ExitStack() as stack:
        try:
            # One more byte shows whether the sample is all. In a bucket, both then come in one request.
            is_sample = options.scan == "sample"
            file = stack.enter_context(found.place.open(SAMPLE_SIZE) if is_sample else found.place.open())
            chunks = read_chunks(file, watch, SAMPLE_SIZE + 1 if is_sample else CHUNK_SIZE)
            if options.unpack:
                yield from _unpacked(file, chunks, options, filename_encoding, stack)
            else:
                yield Member("", lambda: _from_start(file), lambda: chunks)
        except Exception as problem:
            yield Member.refused("", as_error(problem, "unreadable"))


def _from_start(file: IO[bytes]) -> Iterator[bytes]:
    with failing_as("unreadable"):
        file.seek(0)
    return read_chunks(file)


def _unpacked(
    file: IO[bytes],
    chunks: Iterator[bytes],
    options: Options,
    filename_encoding: Encoding | None,
    stack: ExitStack,
) -> Iterator[Member]:
    from bytetell.files.archives import find_archive, open_archive
    from bytetell.files.compression import unpack
    from bytetell.files.rewindable import Rewindable

    is_archive, chunks = find_archive(chunks)
    if is_archive:
        if not file.seekable():
            file = cast(IO[bytes], stack.enter_context(Rewindable(chunks)))
        archive = stack.enter_context(open_archive(file, options, filename_encoding=filename_encoding))
        if not archive.is_document:
            members = archive.members()
            yield next(members, Member.refused("", Error("no_files", "The archive holds no file.")))
            yield from members
            return
        chunks = _from_start(file)
    yield Member("", lambda: _from_start(file), lambda: unpack(chunks))
