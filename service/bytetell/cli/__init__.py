"""The `bytetell` command."""

import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from bytetell.cli.arguments import parse_arguments
from bytetell.cli.stopping import stop_signals
from bytetell.cli.terminal import Exit, complain, discard, exit_code
from bytetell.errors import Error


def main(argv: Sequence[str] | None = None) -> int:
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):  # names and the help may have characters that it lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parse_arguments(argv)
    if arguments.command == "serve":
        return _serve()
    return _run(arguments)


def _stand_in_for_closed_streams() -> None:
    """Python has None for a closed stream. With these, input and output fail, and messages are dropped."""
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def _serve() -> Exit:
    from bytetell.server.serve import serve  # the other commands need neither Flask nor gevent

    try:
        serve()
    except Error as problem:
        complain("serve", problem.detail)
        return Exit.USAGE
    return Exit.DONE


def _run(arguments: Namespace) -> int:
    if arguments.command == "detect":
        from bytetell.cli.detect import run
    elif arguments.command == "convert":
        from bytetell.cli.convert import run
    elif arguments.command == "review":
        from bytetell.cli.quarantine import review as run
    else:
        from bytetell.cli.quarantine import release as run

    # Ending by an exception removes a half-written output file, and stops the workers.
    for number in set(stop_signals()) - {signal.SIGINT}:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        return run(arguments)
    except Error as problem:  # of the whole run: a file's own errors are in its result
        complain(arguments.command, problem.detail)
        return exit_code(problem)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except OSError as problem:
        discard(sys.stdout)
        if isinstance(problem, BrokenPipeError):
            return Exit.READER_GONE
        complain("standard output", f"{problem.strerror}.")
        return Exit.FAILED
