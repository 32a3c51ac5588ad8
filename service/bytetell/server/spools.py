"""The budget for spools, which all of an instance's workers share."""

import mmap
from collections.abc import Collection

MOST_ACCOUNTS = 1024  # a reload runs old and new workers side by side, so this is twice the most workers


class SpoolBudget:
    """Made before the workers are forked. Each counts its bytes in its own account, in shared memory.

    So no lock is needed, and the master can clear what a killed worker held.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.account = 0
        self._held = memoryview(mmap.mmap(-1, 8 * MOST_ACCOUNTS)).cast("q")

    def open_account(self, taken: Collection[int]) -> int:
        """For the master, just before a fork: chooses the account that the new worker inherits."""
        self.account = next(number for number in range(MOST_ACCOUNTS) if number not in taken)
        return self.account

    def close_account(self, account: int) -> None:
        self._held[account] = 0

    def take(self, size: int) -> bool:
        """Whether there was room. It counts before it checks, so two workers cannot take the same room."""
        self._held[self.account] += size
        if sum(self._held) > self.limit:
            self.give_back(size)
            return False
        return True

    def give_back(self, size: int) -> None:
        self._held[self.account] -= size
