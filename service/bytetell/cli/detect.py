"""`bytetell detect`."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from bytetell.cli.report import details, summary
from bytetell.cli.terminal import Exit, complain, counted, exit_code, open_input, progress, read_input, say
from bytetell.conversion import require_sure_text
from bytetell.errors import Error
from bytetell.files.content import judge
from bytetell.verdict import Verdict

_VERSION_CONTROL = {".git", ".hg", ".svn"}


def run(arguments: Namespace) -> Exit:
    worst = Exit.DONE
    show = _show_json if arguments.json else _show_text
    for name in (name for path in arguments.paths for name in _files(path)):
        verdict, problem = _outcome(name, arguments)
        show(name, verdict, problem)
        if problem:
            worst = max(worst, exit_code(problem))
    return worst


def _files(path: str) -> Iterator[str]:
    """The path itself, or the files under it in order of name."""
    if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where access is denied)
        yield path
        return
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        yield path  # opening it reports the cause
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if entry.name not in _VERSION_CONTROL:
                yield from _files(entry.path)
        elif not _is_special(Path(entry.path)):
            yield entry.path


def _is_special(path: Path) -> bool:
    """Whether it is a pipe or a device, which may never end, or a link to a folder, which may loop."""
    try:
        return path.exists() and not path.is_file()
    except OSError:
        return False


def _outcome(name: str, arguments: Namespace) -> tuple[Verdict | None, Error | None]:
    try:
        with open_input(name) as file, progress(name, os.fstat(file.fileno()).st_size) as bar:
            verdict = judge(counted(read_input(file), bar), arguments.options)
        if arguments.min_confidence is not None:
            require_sure_text(verdict, arguments.min_confidence)
    except Error as problem:
        return problem.verdict, problem
    return verdict, None


def _show_text(name: str, verdict: Verdict | None, problem: Error | None) -> None:
    if verdict:
        say(f"{name}: {summary(verdict)}", sys.stdout)
        for line in details(verdict, verdict.explanation) if verdict.explanation else ():
            say(f"  {line}", sys.stdout)
    if problem:
        complain(name, problem.detail)


def _show_json(name: str, verdict: Verdict | None, problem: Error | None) -> None:
    fields = verdict and asdict(verdict)
    if fields and not fields["explanation"]:
        del fields["explanation"]
    error = problem and {"code": problem.code, "detail": problem.detail}
    print(json.dumps({"filename": name, "verdict": fields, "error": error}), flush=True)
