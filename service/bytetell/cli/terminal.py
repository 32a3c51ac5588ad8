"""What the commands share: exit codes, signals, messages and progress."""

import os
import re
import sys
import time
from binascii import a2b_base64
from enum import IntEnum
from typing import Any, Self, TextIO

from bytetell.errors import Error
from bytetell.results import REFUSALS, Held, Result, encode_json

_QUIET_SECONDS = 1.0  # work that is done sooner shows no progress
# JSON allows DEL, the C1 controls, U+2028 and U+2029, but terminals act on them or readers end a line there.
_UNSAFE_IN_A_LINE = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


class Exit(IntEnum):
    DONE = 0
    REFUSED = 1
    USAGE = 2
    FAILED = 3
    INTERRUPTED = 130  # as a shell reports SIGINT
    READER_GONE = 141  # and SIGPIPE


def exit_code(problem: Error | None) -> Exit:
    if problem is None:
        return Exit.DONE
    if problem.code in ("invalid_option", "missing_extra"):
        return Exit.USAGE
    return Exit.REFUSED if problem.code in {*REFUSALS, "source_changed", "already_utf8"} else Exit.FAILED


def printable(text: str) -> str:
    """A file's name or text, with escapes for whatever a terminal would act on or hide."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def path_of(result: Result) -> str:
    """The input's name as the system gave it."""
    return os.fsdecode(a2b_base64(result.filename_bytes)) if result.filename_bytes else str(result.filename)


def say(line: str, stream: TextIO) -> None:
    try:
        print(printable(line), file=stream, flush=True)
    except OSError:
        if stream is not sys.stderr:
            raise
        discard(stream)  # a full log must not stop the work


def discard(stream: TextIO) -> None:
    """Sends a failed stream nowhere. Python would otherwise try its write again at exit, and fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(name: str, detail: str) -> None:
    say(f"bytetell: {name}: {detail}", sys.stderr)


def print_json(result: Result | Held) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    line = encode_json(result)
    if not line.isascii() or b"\x7f" in line:
        line = _UNSAFE_IN_A_LINE.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), line)
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


class Progress:
    """A bar of bytes and files on standard error, if that is a terminal. It leaves nothing behind."""

    def __init__(self, label: str, total: int | None = None, *, quiet: bool = False) -> None:
        self._label = label
        self._total = total
        self._bytes = 0
        self._files = 0
        self._due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() and not quiet else float("inf")
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def add_bytes(self, count: int = 0) -> None:
        self._bytes += count
        if self._bar is not None:
            self._bar.update(count)
        elif time.monotonic() > self._due:
            from tqdm import tqdm  # importing it takes longer than most runs

            label, total = printable(self._label), self._total or None
            self._bar = tqdm(
                None, label, total, False, unit="B", unit_scale=True, initial=self._bytes, miniters=0
            )

    def add_file(self) -> None:
        self._files += 1
        if self._bar is not None:
            self._bar.set_postfix_str(f"{self._files:,} files", refresh=False)
        self.add_bytes()

    def make_room(self, stream: TextIO) -> None:
        """Clears the bar's line if the next line written to `stream` would land on it."""
        if self._bar is not None and stream.isatty():
            self._bar.clear()
