"""The option `member`: one file out of an archive that arrives as a stream."""

import io
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import IO, cast

from bytetell.conversion.spool import Reserve, Spool
from bytetell.errors import Error
from bytetell.files.archives import Limits, find_archive, open_archive
from bytetell.files.member_names import as_typed
from bytetell.files.members import Member
from bytetell.files.rewindable import Rewindable
from bytetell.options import Options
from bytetell.results import valid_text
from bytetell.streams import Pause, pausing

_NAMES_SHOWN = 5


def read_member(
    chunks: Iterator[bytes],
    name: str,
    options: Options,
    limits: Limits,
    pause: Pause | None,
    reserve: Reserve | None,
) -> Generator[bytes]:
    """Yields the bytes of the member that a listing calls `name`, or raises `no_member`.

    With the option `unpack`, the name may lead into an inner archive, as `inner.zip/a.csv` does.
    """
    if limits.depth < 1:
        raise Error("too_large", "The member lies in too many nested archives.")
    is_archive, chunks = find_archive(chunks)
    if not is_archive:
        raise Error("no_member", f"There is no zip or tar archive in which to look for {name!r}.")
    file = Rewindable(pausing(chunks, pause), reserve)
    try:
        file.seek(0, io.SEEK_END)
        flat = replace(options, unpack=False)
        with open_archive(
            cast(IO[bytes], file), flat, limits=limits, pause=pause, reserve=reserve
        ) as archive:
            member, rest = _find(list(archive.members()), name, nested=options.unpack)
            if rest:
                inner_limits = limits._replace(depth=limits.depth - 1)
                yield from read_member(member.content(), rest, options, inner_limits, pause, reserve)
            else:
                yield from pausing(member.content(), pause)
    finally:
        Spool.run_slow_step(file.close)


def _find(members: list[Member], name: str, *, nested: bool) -> tuple[Member, str]:
    """Returns the member and "", or an inner archive and the rest of the name."""
    wanted = as_typed(name)
    found = [each for each in members if each.name == name]
    found = found or [each for each in members if as_typed(each.name) == wanted]
    if len(found) > 1:
        raise Error("bad_member", f"The archive has {len(found)} members called {name!r}.")
    if found and name:
        return found[0], ""
    for member in members:
        if not member.name and member.problem:  # the archive breaks off, perhaps before the wanted member
            raise member.problem
        if nested and wanted.startswith(folder := f"{as_typed(member.name)}/"):
            return member, wanted.removeprefix(folder)
    names = ", ".join(repr(valid_text(each.name)) for each in members[:_NAMES_SHOWN]) or "no file"
    more = f" and {len(members) - _NAMES_SHOWN:,} more" if len(members) > _NAMES_SHOWN else ""
    raise Error("no_member", f"The archive has no member {name!r}. It holds {names}{more}.")
