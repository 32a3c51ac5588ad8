"""`bytetell detect`."""

import sys
from argparse import Namespace
from contextlib import closing
from typing import BinaryIO

from bytetell.cli.report import details, summary
from bytetell.cli.terminal import Exit, Progress, complain, exit_code, path_of, print_json, say
from bytetell.cli.workers import runner_for
from bytetell.errors import Error
from bytetell.files.detecting import Detecting
from bytetell.files.places import LocalPlace
from bytetell.results import Result


class _StandardInput(LocalPlace):
    def open(self, read_ahead: int = 0) -> BinaryIO:
        return open(sys.stdin.fileno(), "rb", closefd=False)


def run(arguments: Namespace) -> Exit:
    if "-" in arguments.paths and (arguments.scheduler or arguments.jobs > 1):
        raise Error("invalid_option", "Workers cannot read standard input. Leave out --jobs and --scheduler.")
    paths = [_StandardInput(path, path) if path == "-" else path for path in arguments.paths]
    work = Detecting(arguments.keywords, arguments.filename_encoding)
    worst = Exit.DONE
    with (
        Progress("reading") as progress,
        runner_for(arguments, progress.add_bytes) as runner,
        closing(work.run(paths, runner, arguments.senders)) as results,
    ):
        for result in results:
            progress.add_file()
            progress.make_room(sys.stderr if result.error else sys.stdout)
            (print_json if arguments.json else _print_text)(result)
            worst = max(worst, exit_code(result.error))
    return worst


def _print_text(result: Result) -> None:
    if verdict := result.verdict:
        say(f"{path_of(result)}: {summary(verdict)}", sys.stdout)
        for line in details(verdict, verdict.explanation) if verdict.explanation else ():
            say(f"  {line}", sys.stdout)
        if verdict.profile:
            say(f"  profile: {verdict.profile}", sys.stdout)
    if result.error:
        complain(path_of(result), result.error.detail)
