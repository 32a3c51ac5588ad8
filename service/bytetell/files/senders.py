"""Which sender a file belongs to, and how that sender's files are judged. Workers get these records."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from bytetell.detector import examine
from bytetell.detector.sender import without_sender
from bytetell.detector.witness import Witness
from bytetell.encodings.catalogue import UTF8
from bytetell.errors import Error
from bytetell.files.members import Member
from bytetell.options import Options, parse_options
from bytetell.profiles import Outlook
from bytetell.results import PASSING, valid_text

_PIN_WEIGHT = 256.0  # a person's word outweighs any profile, and still gives way to a few clear words


class Sender(NamedTuple):
    """`keywords` are its entry's options. A sender that is only known by the option `profile` has no name."""

    name: str | None
    keywords: Mapping[str, object]
    outlook: Outlook

    def options(self, keywords: Mapping[str, object]) -> Options:
        """A drop's options for this sender's files. Its entry overrides them."""
        return replace(parse_options({**keywords, **self.keywords}, converting=True), outlook=self.outlook)

    def check_pin(self, member: Member, options: Options) -> None:
        """Refuses a file that reads otherwise than the entry's `encoding`, even under a heavy prior."""
        if not (pin := options.encoding) or "encoding" not in self.keywords:
            return
        witness = Witness(options.scan)
        unpinned = replace(
            without_sender(options), encoding=None, scan=options.scan, usual=((pin, _PIN_WEIGHT),)
        )
        found = examine(witness.watch(member.content()), unpinned)
        if found.kind == "binary":
            raise Error("not_text", f"The input is {found.format or 'binary'} data, not text.", verdict=found)
        # A conversion sees parts in UTF-8 for itself, whatever encoding is named.
        read_in = [part.encoding for part in found.parts if part.encoding != UTF8.name] or [
            found.encoding or pin.name
        ]
        others = [name for name in read_in if not witness.reads_alike(pin.name, name)]
        # An unsure guess cannot speak against an encoding or a language that it has no model of.
        is_modelled = pin.use and all(note.code != "poor_fit" for note in found.notes)
        if others and (is_modelled or found.parts or found.confidence >= PASSING):
            detail = f"Its sender's entry says {pin.name}, but it has text in {others[0]}."
            raise Error("other_reading", detail, verdict=found)


class Routes(NamedTuple):
    """The entries' `paths` in order, each split at its slashes and with its sender's name."""

    globs: tuple[tuple[list[str], str], ...] = ()

    def sender(self, path: str, otherwise: str) -> str:
        """The sender of the file at `path` below the input."""
        parts = valid_text(path).split("/")
        return next((name for glob, name in self.globs if _matches(glob, parts)), valid_text(otherwise))


def _matches(glob: list[str], parts: list[str]) -> bool:
    """Whether the glob matches the path, or a folder or an archive above it."""
    if not glob:
        return True
    if glob[0] == "**":
        return any(_matches(glob[1:], parts[at:]) for at in range(len(parts)))
    return bool(parts) and fnmatchcase(parts[0], glob[0]) and _matches(glob[1:], parts[1:])


class Senders(NamedTuple):
    """For one input: the sender that its place gives it, and those that may claim it or its members."""

    by_place: Sender
    routes: Routes = Routes()
    routed: Mapping[str, Sender] = {}

    def of(self, path: str) -> Sender:
        return self.routed.get(self.routes.sender(path, ""), self.by_place)
