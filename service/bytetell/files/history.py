"""What a quarantine knows of an input's path: the copies held there, and the decisions made."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bytetell.files.decisions import Decision, read_decisions
from bytetell.files.places import Place, failing_as
from bytetell.files.quarantine import Copy, family, names_in, read_reason


class Past(NamedTuple):
    """Of one family of paths. The reasons are read only when an input of that family comes."""

    names: list[str]
    decisions: list[Decision]

    def copies(self, quarantine: Place, path: str) -> Iterator[Copy]:
        found = (read_reason(quarantine, name) for name in self.names)
        return (copy for copy in found if copy and copy.origin.path == path)

    def decision(self, path: str, sha256: str) -> Decision | None:
        return next((each for each in self.decisions if (each.path, each.sha256) == (path, sha256)), None)


History = dict[bytes, Past]  # by family


class Histories:
    """The quarantine is listed once, as a run starts, and each task takes its own share along."""

    def __init__(self, quarantine: Place | None, skipped: Collection[str]) -> None:
        self._below: dict[bytes, History] = defaultdict(dict)
        with failing_as("unreadable"):
            if quarantine and quarantine.exists():
                for decision in read_decisions(quarantine):
                    self._past(decision.path).decisions.append(decision)
                for name in names_in(quarantine, skipped):
                    self._past(name).names.append(name)

    def _past(self, path: str) -> Past:
        above = key = family(path)
        past = self._below[key].get(key, Past([], []))
        while above:  # any folder above it may be an archive
            self._below[above][key] = past
            above = posixpath.dirname(above).strip(b"/")
        return past

    def of(self, path: str) -> History | None:
        """For the input at `path`, and for its members."""
        return self._below.get(family(path)) if self._below else None
