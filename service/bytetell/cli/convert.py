"""`bytetell convert`: tells one file from a drop, and runs a drop."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import PurePosixPath

from bytetell.cli.one_file import convert_file
from bytetell.cli.report import worth_telling
from bytetell.cli.stopping import Stopping
from bytetell.cli.terminal import Exit, Progress, complain, exit_code, path_of, print_json, say
from bytetell.cli.workers import runner_for
from bytetell.errors import Error
from bytetell.files.listing import is_glob
from bytetell.files.places import FOLDER
from bytetell.files.urls import is_url, locate
from bytetell.results import Result
from bytetell.streams import chunks_of


def run(arguments: Namespace) -> Exit:
    if not _is_drop(arguments):
        if arguments.senders is not None:
            raise Error(
                "invalid_option", "--senders is for a drop: use -o FOLDER, or --profile for one file."
            )
        return convert_file(arguments)
    if arguments.in_place:
        raise Error("invalid_option", "--in-place takes one file, and no quarantine. Use -o FOLDER.")
    if arguments.output == "-" or "-" in arguments.paths:
        detail = "A folder, several files or --quarantine need -o FOLDER, and cannot read standard input."
        raise Error("invalid_option", detail)
    return _convert_drop(arguments)


def _is_drop(arguments: Namespace) -> bool:
    name, output = arguments.paths[0], arguments.output
    if len(arguments.paths) > 1 or arguments.quarantine is not None or is_glob(name):
        return True
    if name == "-" or arguments.in_place:
        return False
    if _is_folder(name):
        return True
    if output == "-":
        return False
    # A bucket has no folders before it has files in them, so there the names must tell.
    if (is_url(name) or is_url(output)) and PurePosixPath(output).suffix not in PurePosixPath(name).suffixes:
        return True
    return _is_folder(output) or bool(arguments.unpack and arguments.member is None and _is_archive(name))


def _is_folder(name: str) -> bool:
    with suppress(Exception):  # reading or writing it reports the cause
        return locate(name).size() == FOLDER
    return False


def _is_archive(name: str) -> bool:
    from bytetell.files.archives import find_archive

    if is_url(name) or os.path.isfile(name):  # a pipe could be read only once
        with suppress(Exception), locate(name).open() as file:
            return find_archive(chunks_of(file))[0]
    return False


def _convert_drop(arguments: Namespace) -> Exit:
    from bytetell.files.converting import Converting

    progress = Progress("converting", quiet=arguments.quiet)
    with Stopping() as stopping, runner_for(arguments, progress.add_bytes, stopping.is_asked) as runner:
        work = Converting.into(
            arguments.output, arguments.quarantine, arguments.keywords, arguments.filename_encoding
        )
        return report_drop(
            work.run(arguments.paths, runner, arguments.senders), progress, stopping, arguments
        )


def report_drop(
    results: Generator[Result], progress: Progress, stopping: Stopping, arguments: Namespace
) -> Exit:
    """Reports each result as it comes, and ends with a summary, unless the run was stopped."""
    worst, counts = Exit.DONE, Counter[str | None]()
    with progress, closing(results):
        for result in results:
            progress.add_file()
            _report(result, progress, arguments)
            counts[result.status] += 1
            worst = max(worst, Exit.REFUSED if result.status == "held" else exit_code(result.error))
    stopping.check()
    if not arguments.quiet:
        say(
            ", ".join(f"{counts[status]:,} {status}" for status in ("converted", "held", "failed")),
            sys.stderr,
        )
    return worst


def _report(result: Result, progress: Progress, arguments: Namespace) -> None:
    """Without --json, only the files that need a look."""
    if arguments.json:
        progress.make_room(sys.stdout)
        print_json(result)
    elif result.error:
        progress.make_room(sys.stderr)
        earlier = f" An earlier output remains: {result.earlier_output}" if result.earlier_output else ""
        complain(path_of(result), f"{result.status}: {result.error.detail}{earlier}")
    elif result.verdict and not arguments.quiet:
        for line in worth_telling(result.verdict):
            progress.make_room(sys.stderr)
            say(f"{path_of(result)}: {line}", sys.stderr)
