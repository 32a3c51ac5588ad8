"""One input's content, unpacked if that is asked for, on its way to the detector or the converter."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bytetell.detector import examine
from bytetell.options import Options
from bytetell.streams import Pause, pausing
from bytetell.verdict import Verdict

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from bytetell.conversion import Conversion
    from bytetell.conversion.spool import Reserve


def _content(
    chunks: Iterable[bytes], options: Options, limit: int | None, pause: Pause | None
) -> Iterable[bytes]:
    """`pause` is called while unpacking, which can go long without reading."""
    if not options.unpack:
        return chunks
    from bytetell.files.compression import unpack

    return pausing(unpack(chunks, limit), pause)


def judge(
    chunks: Iterable[bytes], options: Options, *, unpack_limit: int | None = None, pause: Pause | None = None
) -> Verdict:
    """The verdict on a stream."""
    return examine(_content(chunks, options, unpack_limit, pause), options)


def prepare(
    chunks: Iterable[bytes],
    options: Options,
    *,
    unpack_limit: int | None = None,
    spool_limit: int | None = None,
    reserve: Reserve | None = None,
    pause: Pause | None = None,
) -> AbstractContextManager[Conversion]:
    """The conversion of a stream, once it can no longer be refused."""
    from bytetell.conversion import prepare_conversion  # a run that only detects starts sooner without it

    content = _content(chunks, options, unpack_limit, pause)
    return prepare_conversion(content, options, spool_limit=spool_limit, reserve=reserve, pause=pause)
