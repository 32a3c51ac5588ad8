"""`bytetell review` and `bytetell release`."""

import sys
from argparse import Namespace
from itertools import groupby

from bytetell.cli.convert import report_drop
from bytetell.cli.report import rounded_down
from bytetell.cli.stopping import Stopping
from bytetell.cli.terminal import Exit, Progress, print_json, say
from bytetell.errors import Error
from bytetell.files import releasing, reviewing
from bytetell.files.batches import portable
from bytetell.files.destinations import Folders
from bytetell.files.roster import roster_at
from bytetell.files.urls import locate
from bytetell.results import Held


def review(arguments: Namespace) -> Exit:
    files = reviewing.review(locate(arguments.quarantine), roster_at(arguments.senders, {}))
    if arguments.json:
        for held in files:
            print_json(held)
    else:
        for (sender, cause), group in groupby(files, lambda held: (held.sender, held.cause)):
            say(f"{sender}: {cause}", sys.stdout)
            for held in group:
                _print_text(held)
    say(f"{len(files):,} held", sys.stderr)
    return Exit.DONE


def _print_text(held: Held) -> None:
    detail = f"The answer for {held.asked_with} may settle it too." if held.asked_with else held.detail
    say(f"  {held.name}: {detail}", sys.stdout)
    for reading in held.readings:
        words = f": {'  '.join(reading.words)}" if reading.words else ""
        say(f"    {reading.encoding} ({rounded_down(reading.confidence)}){words}", sys.stdout)
        say(f"      {reading.command}", sys.stdout)
    if held.command and not held.readings:
        say(f"    {held.command}", sys.stdout)


def release(arguments: Namespace) -> Exit:
    if arguments.output == "-":
        raise Error("invalid_option", "Held files are released into a folder: use -o FOLDER.")
    folders = Folders.at(arguments.output, arguments.quarantine)
    keywords = portable(arguments.keywords | {"filename_encoding": arguments.filename_encoding})
    ruling = releasing.Ruling(keywords, arguments.accept, roster_at(arguments.senders, keywords))
    with Stopping() as stopping:
        results = releasing.release(folders, arguments.paths, ruling, stopping.is_asked)
        return report_drop(results, Progress("releasing", quiet=arguments.quiet), stopping, arguments)
