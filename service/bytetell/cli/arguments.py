"""The command's arguments and its help."""

import os
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import version
from typing import get_args

from bytetell.errors import Error
from bytetell.options import ConvertKeywords, ErrorMode, parse_options

_EXIT_CODES = """exit codes:
  0  done
  1  refused: below --min-confidence, not text, undecodable, or no allowed encoding fits
  2  wrong usage
  3  a file could not be read, unpacked or written"""


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    """The arguments, with the detector's options checked and gathered in `options`."""
    parser = ArgumentParser(prog="bytetell", description="Tells how files are encoded, and converts them.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('bytetell')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, summary: str, epilog: str) -> ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=epilog,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    _describe_detect(add_command("detect", "tell how each file is encoded", _EXIT_CODES))
    _describe_convert(add_command("convert", "write a file as UTF-8", _EXIT_CODES))
    add_command(
        "serve",
        "run the HTTP service",
        "It is set by environment variables, such as BYTETELL_BIND (127.0.0.1:8000) and BYTETELL_WORKERS.",
    )

    arguments, rest = parser.parse_known_args(argv)
    command = commands.choices[arguments.command]
    # argparse takes only the first run of paths, and leaves those that follow a flag.
    if arguments.command == "detect" and not any(word.startswith("-") and word != "-" for word in rest):
        arguments.paths += rest
    elif rest:
        command.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.command == "detect" and arguments.min_confidence is not None:
        arguments.scan = "full"  # a gate must not vouch for bytes that it has not seen
    if arguments.command == "convert" and arguments.in_place and (arguments.input == "-" or arguments.unpack):
        command.error("--in-place needs a named file, and cannot be used with --unpack")
    if arguments.command == "convert" and arguments.output[-1:] in ("", "/", os.sep):
        command.error("--output needs the name of a file")
    known = ConvertKeywords.__optional_keys__
    try:
        keywords = {name: value for name, value in vars(arguments).items() if name in known}
        arguments.options = parse_options(keywords, converting=True)
    except Error as problem:
        command.error(problem.detail)
    return arguments


def _describe_detect(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="FILE|DIR|-", help="files, folders to search, or - for standard input")
    add("--json", action="store_true", help="print one JSON object a file")
    add("--explain", action="store_true", help="show the reasons, and the text in each leading candidate")
    add("--full", action="store_const", const="full", dest="scan", help="read all, not just the first 64 KB")
    add("--min-confidence", type=float, metavar="P", help="scan in full; fail on binary or less sure files")
    _describe_hints(parser)


def _describe_convert(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="FILE|-", help="a file, or - for standard input")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    target.add_argument("--in-place", action="store_true", help="replace the input")
    add("--encoding", metavar="NAME", help="skip detection, and read the input as this")
    add("--errors", choices=get_args(ErrorMode), help="what to do with undecodable bytes (default: strict)")
    add("--min-confidence", type=float, metavar="P", help="refuse a guess that is less sure")
    _describe_hints(parser)


def _describe_hints(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--unpack", action="store_true", help="look inside gzip, bzip2 and xz")
    add("--fallback", metavar="NAME", help="your local code page, favoured in a close guess")
    add("--include", action="append", metavar="NAMES", help="consider only these encodings")
    add("--exclude", action="append", metavar="NAMES", help="never answer these encodings")
    add("--language", action="append", metavar="CODES", help="likely languages, such as pl,cs")
    add("--charset", metavar="LABEL", help="what the sender said the encoding is")
