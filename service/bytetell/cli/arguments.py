"""The command's arguments and its help. The options' flags are made from their declarations."""

from argparse import (
    Action,
    ArgumentParser,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Mapping, Sequence
from typing import Any

from bytetell.errors import Error
from bytetell.options import CONVERT_OPTIONS, DETECT_OPTIONS, Option, parse_options

_EXIT_CODES = """exit codes:
  0  done
  1  refused or held: not text, not sure enough, undecodable, mixed, or with a note of --fail-on
  2  wrong usage
  3  a file could not be found, read, unpacked or written"""
# `detect` takes these too, as a gate.
_GATES = {
    "min_confidence": "Scan in full, and fail on a file that is binary or less certain.",
    "fail_on": "Scan in full, and fail on any of these notes. `damage` is all that mean wrong or lost text.",
}
_UNPACK = "Look inside gzip, bzip2, xz and Zstandard, and open zip and tar."
_METAVARS = {"string": "NAME", "list": "LIST", "probability": "P", "count": "N"}


class _Version(Action):
    """Looks the version up only when asked, since that is slow."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        from bytetell.kernel import COMPILED

        print(f"bytetell {version('bytetell')} ({'compiled' if COMPILED else 'uncompiled'})")
        parser.exit()


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    """The arguments. The options that were given are gathered, checked, in `keywords`."""
    parser = ArgumentParser(prog="bytetell", description="Tells how files are encoded, and converts them.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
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
    _describe_convert(add_command("convert", "write a file, or a whole drop, as UTF-8", _EXIT_CODES))
    _describe_review(add_command("review", "show what a quarantine holds, and how to release it", ""))
    _describe_release(
        add_command("release", "convert held files, and take them out of the quarantine", _EXIT_CODES)
    )
    add_command(
        "serve",
        "run the HTTP service",
        "It is set by environment variables, such as BYTETELL_BIND (127.0.0.1:8000) and BYTETELL_WORKERS.",
    )

    arguments, rest = parser.parse_known_args(argv)
    command = commands.choices[arguments.command]
    # argparse takes only the first run of paths, and leaves those that follow a flag.
    if "paths" in arguments and not any(word.startswith("-") and word != "-" for word in rest):
        arguments.paths += rest
    elif rest:
        command.error(f"unrecognized arguments: {' '.join(rest)}")
    if "paths" in arguments:
        _check(command, arguments)
    return arguments


def _check(command: ArgumentParser, arguments: Namespace) -> None:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    arguments.keywords = {name: value for name, value in given.items() if name in CONVERT_OPTIONS}
    if arguments.command != "detect" or given.keys() & _GATES:
        arguments.keywords["scan"] = "full"  # a gate must not vouch for bytes that it has not seen
    if given.get("jobs", 1) < 1:
        command.error("--jobs needs a number from 1")
    try:
        parse_options(arguments.keywords, converting=True)
    except Error as problem:
        command.error(problem.detail)


def _describe_detect(parser: ArgumentParser) -> None:
    _describe_inputs(parser)
    parser.add_argument("--full", action="store_const", const="full", dest="scan", help="As --scan full.")
    gates = {name: CONVERT_OPTIONS[name]._replace(help=text) for name, text in _GATES.items()}
    _describe_options(parser, DETECT_OPTIONS | gates)


def _describe_convert(parser: ArgumentParser) -> None:
    _describe_inputs(parser)
    target = parser.add_mutually_exclusive_group().add_argument
    target("-o", "--output", default="-", metavar="PATH", help="A file or folder. Default: standard output.")
    target(
        "--in-place",
        action="store_true",
        help="Replace the input, which is one file. "
        "Makes --min-confidence 0.95 and --fail-on damage the defaults.",
    )
    parser.add_argument(
        "--quarantine",
        metavar="DIR",
        help="Copy refused files here, each with its result. "
        "Makes --unpack, --min-confidence 0.95 and --fail-on damage the defaults.",
    )
    _describe_conversion(parser)


def _describe_review(parser: ArgumentParser) -> None:
    parser.add_argument("quarantine", metavar="DIR", help="The quarantine.")
    parser.add_argument("--json", action="store_true", help="Print each held file as a line of JSON.")
    parser.add_argument("--senders", metavar="FILE", help="The senders file. Ask about each sender once.")


def _describe_release(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("quarantine", metavar="DIR", help="The quarantine.")
    add(
        "paths", nargs="*", default=[], metavar="NAME", help="A file, folder or glob below DIR. Default: all."
    )
    add("-o", "--output", required=True, metavar="FOLDER", help="The drop's output folder.")
    add("--accept", action="store_true", help="Lift the whole gate. It needs a NAME.")
    _describe_results(parser)
    _describe_conversion(parser)


def _describe_conversion(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-q", "--quiet", action="store_true", help="Say nothing, but of files that are not converted."
    )
    _describe_options(parser, {name: option for name, option in CONVERT_OPTIONS.items() if name != "scan"})


def _describe_inputs(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        metavar="INPUT",
        help="A file, folder, glob or fsspec URL, or - for standard input.",
    )
    _describe_results(parser)
    workers = parser.add_mutually_exclusive_group().add_argument
    workers("--jobs", type=int, default=1, metavar="N", help="Work in this many processes.")
    workers("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")


def _describe_results(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--json", action="store_true", help="Print each file's result as a line of JSON.")
    add(
        "--senders",
        metavar="FILE",
        help="Judge files beside their sender's others, and keep what is learned here.",
    )
    add("--filename-encoding", metavar="NAME", help="Read the names in archives as this, and do not guess.")


def _describe_options(parser: ArgumentParser, options: Mapping[str, Option]) -> None:
    """A flag that is not given is None, so that the option keeps its default."""
    for name, option in options.items():
        how: dict[str, Any] = {"help": option.help.replace("%", "%%")}
        if name == "unpack":  # --quarantine turns it on, so it also has --no-unpack
            how = {"action": BooleanOptionalAction, "help": _UNPACK}
        elif option.kind == "flag":  # a release may have to take back its drop's --ungarble
            how["action"] = BooleanOptionalAction if name == "ungarble" else "store_true"
        elif option.kind == "choice":
            how["choices"] = option.choices
        else:
            how["metavar"] = "TEXT" if name == "profile" else _METAVARS[option.kind]
            how["action"] = "append" if option.kind == "list" else "store"
            how["type"] = {"probability": float, "count": int}.get(option.kind, str)
        parser.add_argument(f"--{name.replace('_', '-')}", default=None, **how)
