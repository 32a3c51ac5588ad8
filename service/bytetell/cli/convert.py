"""`bytetell convert`."""

import os
import secrets
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bytetell.cli.report import describe_note, summary
from bytetell.cli.terminal import Exit, complain, counted, exit_code, open_input, progress, read_input, say
from bytetell.conversion import Conversion
from bytetell.errors import Error
from bytetell.files.content import prepare
from bytetell.options import Options
from bytetell.streams import write_all

# Links to wherever the shell sends the output. Replacing that file would lose what it already holds.
_STANDARD_OUTPUT = ("/dev/stdout", "/dev/fd/1")


def run(arguments: Namespace) -> Exit:
    name = arguments.input
    output = name if arguments.in_place else arguments.output
    if output in _STANDARD_OUTPUT:
        output = "-"
    try:
        with open_input(name) as source:
            if arguments.in_place and not stat.S_ISREG(os.fstat(source.fileno()).st_mode):
                complain(name, "Only a regular file can be replaced. Leave out --in-place.")
                return Exit.USAGE
            if not arguments.in_place and _is_same_file(source, output):
                complain(name, "The output is the input. Use --in-place to replace it.")
                return Exit.USAGE
            with _open_output(output) as target:
                conversion = _convert(name, source, target, arguments.options)
    except OSError as problem:
        if output == "-":
            raise  # every command handles a failing standard output alike
        complain(output, f"{problem.strerror}.")
        return Exit.FAILED
    except Error as problem:
        complain(name, problem.detail)
        return exit_code(problem)
    _report(name, conversion, named=arguments.options.encoding is not None)
    return Exit.DONE


def _convert(name: str, source: BinaryIO, target: BinaryIO, options: Options) -> Conversion:
    with ExitStack() as stack:
        with progress(f"reading {name}", os.fstat(source.fileno()).st_size) as reading:
            chunks = counted(read_input(source), reading)
            conversion = stack.enter_context(prepare(chunks, options, pause=lambda: reading.update(0)))
        with progress(f"writing {name}", None) as writing:
            write_all(
                target, conversion.chunks() if target.isatty() else counted(conversion.chunks(), writing)
            )
        target.flush()
    return conversion


def _report(name: str, conversion: Conversion, *, named: bool) -> None:
    verdict, other = conversion.verdict, conversion.plan.repaired_as
    say(
        f"{name}: converted from {verdict.encoding if named and verdict.encoding else summary(verdict)}",
        sys.stderr,
    )
    for note in verdict.notes:
        if note.severity == "warning":
            say(f"  {describe_note(note)}", sys.stderr)
    if conversion.replaced:
        treatment = f"repaired as {other.name}" if other else "replaced by U+FFFD"
        say(f"  bytes {treatment}: {conversion.replaced:,}", sys.stderr)


def _is_same_file(source: BinaryIO, output: str) -> bool:
    read = os.fstat(source.fileno())
    try:
        written = os.fstat(sys.stdout.fileno()) if output == "-" else Path(output).stat()
    except FileNotFoundError:
        return False
    return stat.S_ISREG(read.st_mode) and os.path.samestat(read, written)


@contextmanager
def _open_output(name: str) -> Iterator[BinaryIO]:
    if name == "-":
        yield sys.stdout.buffer
    elif Path(name).exists() and not Path(name).is_file():  # a pipe or a device cannot be replaced
        with Path(name).open("wb") as file:
            yield file
    else:
        with _replacing(Path(name).resolve()) as file:
            yield file


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, with the old one's owner and permissions."""
    draft = path.with_name(f".bytetell-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                old = path.stat()
                # Only root may give a file away, and Windows has no chown.
                with suppress(PermissionError, AttributeError):
                    os.chown(draft, old.st_uid, old.st_gid)
                draft.chmod(stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
