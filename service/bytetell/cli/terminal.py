"""What the commands share: exit codes, messages, input and progress."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import IntEnum
from typing import BinaryIO, NoReturn, TextIO

from tqdm import tqdm

from bytetell.errors import Error
from bytetell.streams import chunks_of

_QUIET_SECONDS = 1.0  # work that is done sooner shows no progress


class Exit(IntEnum):
    DONE = 0
    REFUSED = 1
    USAGE = 2
    FAILED = 3
    INTERRUPTED = 130  # as a shell reports SIGINT
    READER_GONE = 141  # and SIGPIPE


def exit_code(problem: Error) -> Exit:
    refused = problem.code in ("low_confidence", "not_text", "undecodable", "no_candidate")
    return Exit.REFUSED if refused else Exit.FAILED


def printable(text: str) -> str:
    """A file's name or text, with escapes for whatever a terminal would act on or hide."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def say(line: str, stream: TextIO) -> None:
    """Prints one line, in whatever characters the stream has."""
    stream.write(printable(line).encode(stream.encoding, "backslashreplace").decode(stream.encoding) + "\n")
    stream.flush()


def complain(name: str, detail: str) -> None:
    say(f"bytetell: {name}: {detail}", sys.stderr)


@contextmanager
def _reading() -> Iterator[None]:
    """Tells a failing input from a failing output, which is any other OSError."""
    try:
        yield
    except OSError as problem:
        raise Error("unreadable", f"{problem.strerror}.") from None


def open_input(name: str) -> AbstractContextManager[BinaryIO]:
    with _reading():
        return nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb")  # noqa: PTH123 (Path("") is ".")


def read_input(file: BinaryIO) -> Iterator[bytes]:
    with _reading():
        yield from chunks_of(file)


def progress(label: str, total: int | None) -> "tqdm[NoReturn]":
    """A bar of bytes on standard error, if that is a terminal. It leaves nothing behind."""
    return tqdm(
        desc=printable(label),
        total=total or None,
        unit="B",
        unit_scale=True,
        delay=_QUIET_SECONDS,
        miniters=0,
        leave=False,
        disable=None,
    )


def counted(chunks: Iterable[bytes], bar: "tqdm[NoReturn]") -> Iterator[bytes]:
    for chunk in chunks:
        bar.update(len(chunk))
        yield chunk
