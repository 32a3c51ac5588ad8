"""The public functions. Each imports what only it needs, so that `import bytetell` stays quick."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

from bytetell.detector import examine
from bytetell.errors import Error
from bytetell.files.content import judge, prepare
from bytetell.options import (
    ConvertKeywords,
    DetectKeywords,
    Options,
    ValueKeywords,
    parse_options,
    parse_value_options,
)
from bytetell.streams import Data, Source, Writable, check_target, chunks_of, split, write_all
from bytetell.verdict import Verdict

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from bytetell.files.places import PathLike
    from bytetell.results import Held, Result, Value

_DEFAULTS = Options()
_TEXT_IN_MEMORY = 1024 * 1024  # bytes; `open_text` keeps a longer text in a temporary file


def detect(data: Data, **options: Unpack[DetectKeywords]) -> Verdict:
    """How `data` is encoded, judged from its first 64 KB unless `scan="full"`."""
    if not options and type(data) is bytes:
        return examine((data,), _DEFAULTS)
    return judge(split(data), parse_options(options))


def detect_stream(source: Source, **options: Unpack[DetectKeywords]) -> Verdict:
    """How a binary file or an iterable of chunks is encoded, judged from all of it, in constant memory."""
    return judge(chunks_of(source), parse_options({**options, "scan": options.get("scan") or "full"}))


def convert(source: Source, target: Writable, **options: Unpack[ConvertKeywords]) -> Verdict:
    """Writes `source` to the binary file `target` as UTF-8, and returns the verdict on `source`.

    Nothing is written unless all of it can be converted as the options ask.
    """
    check_target(target)
    with prepare(chunks_of(source), parse_options(options, converting=True)) as conversion:
        write_all(target, conversion.chunks())
        return conversion.verdict


def decode(data: Data, **options: Unpack[ConvertKeywords]) -> str:
    """The text that `convert` would write."""
    with prepare(chunks_of(data), parse_options(options, converting=True)) as conversion:
        return b"".join(conversion.chunks()).decode()


def ungarble(text: str) -> str:
    """The text with its misreadings undone, such as `KÃ¶ln` for `Köln`. All other text is left alone."""
    from bytetell import conversion

    return conversion.ungarble(text)


def mend_values(values: Iterable[object], **options: Unpack[ValueKeywords]) -> list[Value]:
    """A result for each of many short texts with one origin, such as a column of a table.

    A `str` is ungarbled, `bytes` are decoded first, and anything else passes through. The values share their
    evidence, and each is judged by itself.
    """
    from bytetell.conversion import values as mending

    return mending.mend_values(values, parse_value_options(options))


class TextFile(io.TextIOWrapper):
    """Converted text to read, with the verdict on its source."""

    verdict: Verdict


def open_text(
    source: PathLike | Source, *, newline: str | None = None, **options: Unpack[ConvertKeywords]
) -> TextFile:
    """The text that `convert` would write, as a file, from a path, an fsspec URL or a binary file.

    All of the source is read and checked first, so reading never fails midway. `newline` is as in `open`.
    """
    from contextlib import ExitStack
    from tempfile import SpooledTemporaryFile

    from bytetell.files.urls import locate

    with ExitStack() as until_read, ExitStack() as on_failure:
        utf8 = on_failure.enter_context(SpooledTemporaryFile(_TEXT_IN_MEMORY, prefix="bytetell-"))
        text = TextFile(utf8, encoding="utf-8", newline=newline)
        if isinstance(source, str | os.PathLike):
            source = until_read.enter_context(locate(source).open())
        text.verdict = convert(source, utf8, **options)
        text.seek(0)
        on_failure.pop_all()
        return text


def detect_many(
    paths: PathLike | Iterable[PathLike],
    *,
    senders: PathLike | None = None,
    executor: Executor | None = None,
    filename_encoding: str | None = None,
    **options: Unpack[DetectKeywords],
) -> Iterator[Result]:
    """A result for each file that the paths, folders, globs and fsspec URLs stand for, in a stable order.

    `senders` names a senders file: each file is then judged beside its siblings and its sender's past.
    """
    from bytetell.files.batches import Runner, portable
    from bytetell.files.detecting import Detecting

    keywords = portable(options)
    parse_options(keywords)
    return Detecting(keywords, filename_encoding).run(_each(paths), Runner(executor), senders)


def convert_many(
    paths: PathLike | Iterable[PathLike],
    target: PathLike,
    *,
    quarantine: PathLike | None = None,
    senders: PathLike | None = None,
    executor: Executor | None = None,
    filename_encoding: str | None = None,
    **options: Unpack[ConvertKeywords],
) -> list[Result]:
    """Writes each file as UTF-8 under the folder `target`, and copies those it refuses to `quarantine`.

    A bad file never stops the rest: its result has the error. Finding no file at all raises `no_files`.
    """
    from bytetell.files.batches import Runner, portable
    from bytetell.files.converting import Converting

    work = Converting.into(target, quarantine, portable(options), filename_encoding)
    results = list(work.run(_each(paths), Runner(executor), senders))
    if all(result.error and result.error.code == "no_files" for result in results):
        names = ", ".join(str(result.filename) for result in results)
        raise Error("no_files", f"No file was found in {names or 'an empty list of paths'}.")
    return results


def review(quarantine: PathLike, *, senders: PathLike | None = None) -> list[Held]:
    """The files that a quarantine holds, by sender and cause, each with its likely readings."""
    from bytetell.files import reviewing
    from bytetell.files.roster import roster_at
    from bytetell.files.urls import locate

    return reviewing.review(locate(quarantine), roster_at(senders, {}))


def release(
    quarantine: PathLike,
    target: PathLike,
    names: PathLike | Iterable[PathLike] = (),
    *,
    accept: bool = False,
    senders: PathLike | None = None,
    filename_encoding: str | None = None,
    **options: Unpack[ConvertKeywords],
) -> list[Result]:
    """Converts held files into `target`, with `options` on top of their drop's, and takes them out.

    `names` are files, folders and globs below the quarantine; none means all. `encoding` lifts the gate on
    confidence, and `accept` the whole gate. A file that is still refused stays, with the status `held`.
    With `senders`, the files' senders learn from this, and their other files are released if they now pass.
    """
    from bytetell.files import releasing
    from bytetell.files.batches import portable
    from bytetell.files.destinations import Folders
    from bytetell.files.roster import roster_at

    keywords = portable({**options, "filename_encoding": filename_encoding})
    ruling = releasing.Ruling(keywords, accept, roster_at(senders, keywords))
    chosen = [os.fsdecode(name) for name in _each(names)]
    return list(releasing.release(Folders.at(target, quarantine), chosen, ruling))


def _each(paths: PathLike | Iterable[PathLike]) -> Iterable[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths
