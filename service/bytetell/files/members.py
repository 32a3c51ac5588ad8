"""One file's bytes, whether it lies in an archive or stands alone."""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple, Self

from bytetell.errors import Error
from bytetell.files.access import ANYONE, Access


class Member(NamedTuple):
    """`name` is its path in the outermost archive, or "" for the input itself.

    An error that belongs to no member, such as a cut between two, has the name of its archive.
    """

    name: str
    read: Callable[[], Iterator[bytes]]  # the file as it is
    unpack: Callable[[Iterator[bytes]], Iterator[bytes]] | None = None
    problem: Error | None = None  # if it is known before reading
    access: Access = ANYONE

    @classmethod
    def refused(cls, name: str, problem: Error) -> Self:
        def refuse() -> Iterator[bytes]:
            raise problem

        return cls(name, refuse, None, problem)

    def content(self) -> Generator[bytes]:
        """The file after the option `unpack`."""
        if self.problem:
            raise self.problem
        yield from self.unpack(self.read()) if self.unpack else self.read()

    def unpacking(self) -> Self:
        from bytetell.files.compression import unpack

        return self._replace(unpack=unpack)

    def name_under(self, archive: str) -> str:
        return f"{archive}/{self.name}" if self.name else archive
