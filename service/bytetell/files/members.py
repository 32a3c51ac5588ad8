"""One file's bytes, whether it lies in an archive or stands alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from bytetell.errors import Error


class Member(NamedTuple):
    """`name` is its path in the outermost archive, or "" for the input itself.

    An error that belongs to no member, such as a cut between two, has the name of its archive.
    """

    name: str
    read: Callable[[], Iterator[bytes]]  # the file as it is
    content: Callable[[], Iterator[bytes]]  # the same, after the option `unpack`
    problem: Error | None = None  # if it is known before reading; both functions then raise it

    @classmethod
    def refused(cls, name: str, problem: Error) -> Self:
        def refuse() -> Iterator[bytes]:
            raise problem

        return cls(name, refuse, refuse, problem)

    def name_under(self, archive: str) -> str:
        return f"{archive}/{self.name}" if self.name else archive
