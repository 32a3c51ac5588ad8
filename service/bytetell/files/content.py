"""One input's content for the detector or the converter, after the options `member` and `unpack`."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from bytetell.detector import examine
from bytetell.options import Options
from bytetell.streams import Pause, pausing
from bytetell.verdict import Verdict

if TYPE_CHECKING:
    from bytetell.conversion import Conversion
    from bytetell.conversion.spool import Reserve
    from bytetell.files.archives import Limits


def content_of(
    chunks: Iterable[bytes],
    options: Options,
    limits: Limits | None,
    reserve: Reserve | None,
    pause: Pause | None,
) -> Generator[bytes]:
    """The bytes to judge. Close it when done."""
    if options.member is None:
        for chunk in _unpacked(chunks, options, limits, pause):  # noqa: UP028 (that would close the caller's)
            yield chunk
        return
    from bytetell.files.archives import Limits
    from bytetell.files.one_member import read_member

    limits = limits or Limits()
    with closing(read_member(iter(chunks), options.member, options, limits, pause, reserve)) as member:
        yield from _unpacked(member, options, limits, pause)


def _unpacked(
    chunks: Iterable[bytes], options: Options, limits: Limits | None, pause: Pause | None
) -> Iterable[bytes]:
    """`pause` is called while unpacking, which can go long without reading."""
    if not options.unpack:
        return chunks
    from bytetell.files.compression import unpack

    return pausing(unpack(chunks, limits.size if limits else None), pause)


def judge(
    chunks: Iterable[bytes],
    options: Options,
    *,
    limits: Limits | None = None,
    reserve: Reserve | None = None,
    pause: Pause | None = None,
) -> Verdict:
    """Returns the verdict on a stream. `limits` bound what it unpacks to."""
    with closing(content_of(chunks, options, limits, reserve, pause)) as content:
        return examine(content, options)


@contextmanager
def prepare(
    chunks: Iterable[bytes],
    options: Options,
    *,
    limits: Limits | None = None,
    spool_limit: int | None = None,
    reserve: Reserve | None = None,
    pause: Pause | None = None,
) -> Iterator[Conversion]:
    """Gives the conversion of a stream, once it can no longer be refused."""
    from bytetell.conversion import prepare_conversion  # a run that only detects starts sooner without it

    with (
        closing(content_of(chunks, options, limits, reserve, pause)) as content,
        prepare_conversion(content, options, spool_limit=spool_limit, reserve=reserve, pause=pause) as done,
    ):
        yield done
