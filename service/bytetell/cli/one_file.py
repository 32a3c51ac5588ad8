"""`bytetell convert` of one file: to another file, to a stream, or in place."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import BinaryIO

from bytetell.cli.in_place import refuse_converting_twice, replace_source
from bytetell.cli.report import changed_bytes, summary, worth_telling
from bytetell.cli.terminal import Exit, Progress, complain, exit_code, print_json, say
from bytetell.errors import Error
from bytetell.files.access import Access, access_of
from bytetell.files.content import prepare
from bytetell.files.drafts import replacing
from bytetell.files.places import as_error, failing_as
from bytetell.files.reading import read_chunks, refusing_packed
from bytetell.files.urls import is_url, locate
from bytetell.options import Options, parse_options
from bytetell.results import GATE, Result
from bytetell.streams import write_all
from bytetell.verdict import Verdict

_MOST_LINKS = 40  # as Linux follows in one path


def convert_file(arguments: Namespace) -> Exit:
    (name,) = arguments.paths
    output = name if arguments.in_place else arguments.output
    defaults = GATE if arguments.in_place else {}  # it destroys its source
    options = parse_options({**defaults, **arguments.keywords}, converting=True)
    descriptor = None if arguments.in_place else _descriptor(output)
    _check_usage(arguments, descriptor)
    blamed = name
    try:
        verdict, remarks = _convert(
            name, output, descriptor, options, in_place=arguments.in_place, quiet=arguments.quiet
        )
        result = Result.of(name, verdict, None, "converted", output)
    except (OSError, Error) as problem:
        if isinstance(problem, OSError) and descriptor == 1:
            raise  # every command handles a failing standard output alike
        error = as_error(problem, "unwritable")
        blamed = output if error.code == "unwritable" else name
        result = Result.of(name, error.verdict, error, "failed", None, _earlier(name, output, descriptor))
    if arguments.json:
        print_json(result)
    elif result.error:
        complain(blamed, result.error.detail)
    if not result.error and not arguments.quiet:
        source = verdict.encoding if options.encoding and verdict.encoding else summary(verdict)
        say(f"{name}: converted from {source}", sys.stderr)
        remarks += [f"profile: {verdict.profile}"] if verdict.profile else []
        for line in (*worth_telling(verdict), *remarks):
            say(f"  {line}", sys.stderr)
    return exit_code(result.error)


def _earlier(name: str, output: str, descriptor: int | None) -> str | None:
    with suppress(Exception):
        place = locate(output)
        if descriptor is None and place.is_file() and place.identity() != locate(name).identity():
            return output
    return None


def _check_usage(arguments: Namespace, descriptor: int | None) -> None:
    (name,) = arguments.paths
    if arguments.in_place and (
        name == "-" or is_url(name) or arguments.unpack or arguments.member is not None
    ):
        raise Error(
            "invalid_option",
            "--in-place needs a named local file, and cannot be used with --unpack or --member.",
        )
    if arguments.output[-1:] in ("", "/", os.sep):
        raise Error("invalid_option", "--output needs the name of a file, or of a folder that exists.")
    if arguments.json and descriptor == 1:
        raise Error("invalid_option", "--json takes standard output, so the text needs -o or --in-place.")


def _descriptor(output: str) -> int | None:
    """The open file that `-`, /dev/fd/3 or /dev/stderr stands for. Replacing it would lose what it holds."""
    if output == "-":
        return 1
    for _ in range(_MOST_LINKS):
        folder, last = os.path.split(output)
        if last.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last)
        if not os.path.islink(output):
            break
        output = os.path.join(folder, os.readlink(output))
    return None


def _convert(
    name: str, output: str, descriptor: int | None, options: Options, *, in_place: bool, quiet: bool
) -> tuple[Verdict, list[str]]:
    """The verdict, and what else the user should hear."""
    old = _status(output, descriptor)  # now, before the input might be given that descriptor
    if in_place and old and not stat.S_ISREG(old.st_mode):  # opening a pipe would wait for its writer
        raise Error("invalid_option", "Only a regular file can be replaced. Leave out --in-place.")
    with ExitStack() as stack:
        with failing_as("unreadable"):
            source = sys.stdin.buffer if name == "-" else stack.enter_context(locate(name).open())
        before = None if is_url(name) else os.fstat(source.fileno())
        if in_place and options.encoding:
            refuse_converting_twice(source, options.encoding)
        if not in_place:
            if (name == output and is_url(name)) or _is_same_file(before, old):
                raise Error("invalid_option", "The output is the input. Use --in-place to replace it.")
            write = _open_output(output, descriptor, old, access_of(source), stack)
        with Progress(f"reading {name}", before and before.st_size, quiet=quiet) as reading:
            chunks = read_chunks(source, reading.add_bytes)
            if not options.unpack and options.member is None:
                chunks = refusing_packed(chunks, options)
            conversion = stack.enter_context(prepare(chunks, options, pause=reading.add_bytes))
        remarks = changed_bytes(conversion.replaced, conversion.verdict, options)
        with Progress(f"writing {name}", quiet=quiet) as writing:
            if in_place and before:
                path = os.path.realpath(name)
                if not replace_source(path, source, before, conversion.chunks(), writing.add_bytes):
                    return conversion.verdict, ["nothing to change, so the file is untouched"]
            else:
                to_screen = descriptor is not None and os.isatty(descriptor)
                write(conversion.chunks() if to_screen else _counted(conversion.chunks(), writing))
    if old and descriptor is None and stat.S_ISREG(old.st_mode) and old.st_nlink > 1:
        remarks.append(f"{output} was a hard link: the file's other names keep the old content")
    return conversion.verdict, remarks


def _status(output: str, descriptor: int | None) -> os.stat_result | None:
    if descriptor is not None:
        return os.fstat(sys.stdout.fileno() if descriptor == 1 else descriptor)
    with suppress(OSError):  # reading or writing it reports the cause
        return os.stat(output)
    return None


def _is_same_file(read: os.stat_result | None, written: os.stat_result | None) -> bool:
    return bool(read and written and stat.S_ISREG(read.st_mode) and os.path.samestat(read, written))


def _open_output(
    output: str, descriptor: int | None, old: os.stat_result | None, access: Access, stack: ExitStack
) -> Callable[[Iterator[bytes]], None]:
    """The function that writes the output. A file appears when `stack` closes without an error."""
    file: BinaryIO
    if is_url(output):
        return failing_as("unwritable")(locate(output).write)
    if descriptor is not None:
        number = sys.stdout.fileno() if descriptor == 1 else descriptor
        file = stack.enter_context(open(number, "wb", buffering=0, closefd=False))  # noqa: SIM115
    elif old and not stat.S_ISREG(old.st_mode):  # a pipe or a device cannot be replaced
        file = stack.enter_context(open(output, "wb"))  # noqa: SIM115
    else:
        file = stack.enter_context(replacing(os.path.realpath(output), access))
    return partial(write_all, file)


def _counted(chunks: Iterator[bytes], progress: Progress) -> Iterator[bytes]:
    for chunk in chunks:
        progress.add_bytes(len(chunk))
        yield chunk
