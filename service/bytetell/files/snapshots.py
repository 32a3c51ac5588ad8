"""Bytes that stay as they were read, however their source changes."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from bytetell.conversion.spool import Spool
from bytetell.files.quarantine import digest


class Snapshot(NamedTuple):
    spool: Spool
    sha256: str

    def chunks(self) -> Iterator[bytes]:
        return self.spool.blocks(0, self.spool.size)


@contextmanager
def snapshot(chunks: Iterable[bytes]) -> Iterator[Snapshot]:
    with closing(Spool(None)) as spool:
        yield Snapshot(spool, digest(spool.record(chunks)))
