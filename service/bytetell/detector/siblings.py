"""What the files of one sender say together, in bounded memory and whatever their order."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from bytetell.detector.facts import SAMPLE_SIZE
from bytetell.detector.pipeline import examine
from bytetell.detector.sender import votes_of, without_sender
from bytetell.detector.witness import Witness, has_words, words_of
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.profiles import Outlook, Profile, Vote
from bytetell.verdict import Verdict

# Kept apart, so that UTF-8 and binary files cannot crowd out the code pages. So many of those nearly always
# show a page that one file in ten has. Of UTF-8 it is enough to know that it is used.
_MOST_CLUES = {"page": 24, "utf8": 2, "other": 6}
_ASCII_SEARCHED = 4 * 2**20  # bytes; a file that is ASCII for longer is not read twice in full


class Clue(NamedTuple):
    """A little of one file, and a digest that tells it from files with the same words."""

    data: bytes
    digest: int


def clue_in(chunks: Iterable[bytes], options: Options) -> Clue | None:
    """Reads no more of a file than it must. Gives None for plain ASCII."""
    witness, size = Witness(options.scan), 0
    for chunk in witness.watch(chunks):
        size += len(chunk)
        if size > SAMPLE_SIZE and (
            options.scan == "sample" or witness.is_telling() or size > _ASCII_SEARCHED
        ):
            break
    return Clue(witness.clue(), _digest(witness.head)) if witness.is_telling() else None


class Siblings:
    """Keeps the distinct clues that have the lowest hashes."""

    def __init__(self) -> None:
        self._clues: dict[str, dict[int, bytes]] = {kind: {} for kind in _MOST_CLUES}
        self._digests = 0

    def add(self, clue: Clue | None) -> None:
        if not clue:
            return
        self._digests += clue.digest
        is_utf8 = clue.data.decode(errors="ignore").encode() == clue.data
        kind = "other" if not has_words(clue.data) else "utf8" if is_utf8 else "page"
        kept = self._clues[kind]
        kept[_digest(clue.data)] = clue.data
        if len(kept) > _MOST_CLUES[kind]:
            del kept[max(kept)]

    def digest(self) -> str | None:
        """The same for the same files, and None if none gave a clue."""
        return f"{self._digests % 2**64:016x}" if self._digests else None

    def votes(self, options: Options) -> list[Vote]:
        """The votes of the files that are sure alone, and one for the others if they are sure together.

        The others pool their distinct words, so the same few signs in many files count once.
        """
        options, votes, unsure = without_sender(options), [], []
        for kind, clues in self._clues.items():
            for _, data in sorted(clues.items()):
                if verdict := _verdict(data, options):
                    votes += (own := votes_of(verdict, options))
                    unsure += [data] if not own and kind == "page" else []
        if len(unsure) > 1:
            pool = dict.fromkeys(word for data in unsure for word in words_of(data))
            if verdict := _verdict(b"\n".join([*pool, b""]), options):
                votes += votes_of(verdict, options)
        return votes

    def outlook(self, profile: Profile, options: Options) -> Outlook:
        """For a caller who keeps the profile."""
        votes = self.votes(options)
        return Outlook(profile, profile.prior(votes), str(profile.after(votes)))


def _digest(data: bytes) -> int:
    return int.from_bytes(sha256(data).digest()[:8])


def _verdict(data: bytes, options: Options) -> Verdict | None:
    """None unless it is text in an allowed encoding."""
    with suppress(Error):
        verdict = examine([data], options)
        return verdict if verdict.encoding else None
    return None
