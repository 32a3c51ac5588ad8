"""`--in-place`, where the input may be the only copy."""

import codecs
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import BinaryIO

from bytetell.detector import examine
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.errors import Error
from bytetell.files.drafts import replacing
from bytetell.files.reading import read_chunks
from bytetell.options import Options
from bytetell.streams import CHUNK_SIZE, write_all


def refuse_converting_twice(source: BinaryIO, named: Encoding) -> None:
    """A retry with the same `--encoding` would garble what the first run wrote."""
    decoder, is_ascii = codecs.getincrementaldecoder("utf-8")(), True

    def checked() -> Iterator[bytes]:
        nonlocal is_ascii
        for chunk in read_chunks(source):
            is_ascii &= chunk.isascii()
            decoder.decode(chunk)
            yield chunk
        decoder.decode(b"", True)

    with suppress(UnicodeDecodeError):
        is_utf8 = named is not UTF8 and examine(checked(), Options(scan="full")).encoding == UTF8.name
        # Other encodings read ASCII as it is, or have escapes that are made of it.
        if is_utf8 and (not is_ascii or named.kind == "wide" or named.is_ebcdic):
            detail = f"It is valid UTF-8 already, and reading it as {named.name} would garble it."
            raise Error("already_utf8", f"{detail} To do so all the same, use -o.")
    source.seek(0)


def replace_source(
    path: str,
    source: BinaryIO,
    before: os.stat_result,
    output: Iterator[bytes],
    progress: Callable[[int], object],
) -> bool:
    """Puts `output` in the place of `source`, unless it is the same. Tells whether it did."""

    def refuse_if_changed() -> None:
        if _state(os.stat(path)) != _state(before):
            raise Error("source_changed", "It changed during the conversion, so it is left as it is.")

    source.seek(0)
    same = 0
    while (chunk := next(output, None)) is not None and source.read(len(chunk)) == chunk:
        same += len(chunk)
        progress(len(chunk))
    if chunk is None and same == before.st_size:
        refuse_if_changed()
        return False

    def last_check() -> None:
        _refuse_if_open_for_writing(source)
        refuse_if_changed()

    with replacing(path, last_check=last_check) as draft:
        source.seek(0)
        write_all(draft, (source.read(min(CHUNK_SIZE, same - at)) for at in range(0, same, CHUNK_SIZE)))
        for rest in chain([chunk or b""], output):
            draft.write(rest)
            progress(len(rest))
    return True


def _state(file: os.stat_result) -> tuple[int, ...]:
    return file.st_dev, file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns


def _refuse_if_open_for_writing(source: BinaryIO) -> None:
    """Such a program would go on writing to the old file. Linux tells the owner so, by denying a lease."""
    if sys.platform != "linux":
        return
    import fcntl

    try:
        # Should someone open it meanwhile, the lease's signal must be one that does nothing.
        fcntl.fcntl(source, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(source, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(source, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        detail = "Another program has it open for writing, and what that changed would be lost."
        raise Error("source_changed", detail) from None
    except OSError:
        pass  # it is someone else's file, or its file system has no leases
