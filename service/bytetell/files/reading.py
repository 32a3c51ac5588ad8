"""Opens one input of a drop, as the file that it is or as the members that it holds."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, BinaryIO, cast

from bytetell.detector import SAMPLE_SIZE
from bytetell.encodings.catalogue import Encoding
from bytetell.errors import Error
from bytetell.files.access import access_of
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


def refusing_packed(chunks: Iterator[bytes], options: Options) -> Iterator[bytes]:
    """A named encoding skips detection, and would take the bytes of a packed file for text."""
    if not options.encoding:
        return chunks
    from bytetell.files.archives import is_archive
    from bytetell.files.compression import compression_of

    head = next(chunks, b"")
    if compression_of(head) or is_archive(head):
        raise Error("not_text", "The input is compressed or an archive. The unpack option looks inside.")
    return chain([head], chunks)


def text_of(member: Member, options: Options) -> Iterator[bytes]:
    """The bytes to convert."""
    return refusing_packed(member.content(), options)


def members_of(
    found: Found,
    options: Options,
    filename_encoding: Encoding | None,
    watch: Watch | None,
    *,
    rereads: bool = False,
) -> Generator[Member]:
    """The file itself, with the name "", or as the options ask an archive's members. Never nothing.

    With `rereads`, even a pipe can be read more than once.
    """
    if found.problem:
        yield Member.refused("", found.problem)
        return
    with ExitStack() as stack:
        try:
            # One more byte shows whether the sample is all. In a bucket, both then come in one request.
            is_sample = options.scan == "sample"
            file = stack.enter_context(found.place.open(SAMPLE_SIZE) if is_sample else found.place.open())
            access = access_of(file)
        except Exception as problem:
            yield Member.refused("", as_error(problem, "unreadable"))
            return
        if rereads and not file.seekable():
            file = _rewindable(read_chunks(file), stack)
        unread = [read_chunks(file, watch, SAMPLE_SIZE + 1 if is_sample else CHUNK_SIZE)]

        def read() -> Iterator[bytes]:
            if unread:
                return unread.pop()
            with failing_as("unreadable"):
                file.seek(0)
            return read_chunks(file)

        whole = Member("", read, access=access)
        if not options.unpack and options.member is None:
            yield whole
            return
        from bytetell.files.archives import find_archive, open_archive

        try:
            is_archive, chunks = find_archive(read())
            if is_archive:
                file = file if file.seekable() else _rewindable(chunks, stack)
                archive = stack.enter_context(
                    open_archive(file, options, filename_encoding=filename_encoding)
                )
                if not archive.is_document or options.member is not None:
                    yield from (each._replace(access=access) for each in _wanted(archive.members(), options))
                    return
            else:
                unread.append(chunks)
            if options.member is not None:
                raise Error("no_member", "The input is not a zip or tar archive, so it has no members.")
            yield whole.unpacking()
        except Exception as problem:
            yield whole._replace(
                problem=as_error(problem, "unreadable" if isinstance(problem, OSError) else "internal_error")
            )


def _rewindable(chunks: Iterator[bytes], stack: ExitStack) -> BinaryIO:
    from bytetell.files.rewindable import Rewindable

    return cast(BinaryIO, stack.enter_context(Rewindable(chunks)))


def _wanted(members: Iterator[Member], options: Options) -> Iterator[Member]:
    lack = Error("no_files", "The archive holds no file.")
    if options.member is not None:
        from bytetell.files.member_names import as_typed

        wanted = as_typed(options.member)
        members = (member for member in members if as_typed(member.name) == wanted)
        lack = Error("no_member", f"The archive has no member {options.member!r}.")
    yield next(members, Member.refused("", lack))
    yield from members
