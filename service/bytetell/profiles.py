"""What is known of a sender: how many of its files were in each encoding, and the prior that follows.

The model is a Chinese restaurant process. A sender's next file is in an encoding in proportion to that
encoding's count, or is drawn from the default prior in proportion to the sender's novelty.
"""

import math
import re
from binascii import crc32
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from bytetell.encodings.catalogue import BY_NAME, UTF8

# One sure file: the encodings that give its text, each with the chance that it is the one that was used.
Vote = Mapping[str, float]
Weights = tuple[tuple[str, float], ...]  # by encoding, the heaviest first

NEW = "new"
LONGEST = 512  # characters, as the contract says
_MEMORY = 8  # files: each vote fades the older ones by an eighth, so the counts never add up to more

_VERSION = 1
_TEXT = re.compile(r"v1\.(\d{1,4})((?:\.[\w-]+~\d{1,4})*)\.([0-9a-f]{8})", re.ASCII)
_MOST_ENCODINGS = 12  # the longest names then still fit
_LEAST_COUNT = 0.02
# The novelty of a sender that has kept to one code page. One sure file then weighs as `fallback` does, and
# eight times that is the most. In benchmarks/senders.py, a quarter of it settles hardly any more files, and
# doubles the few that pass wrong beside a stranger. Each further page adds `_SURPRISE`, as one file would.
_STEADY = 0.25
_SURPRISE = 1.0
_USUAL_SHARE = 0.03  # of the counts: below one in the 32 files that are heard of a drop


class Profile(NamedTuple):
    """`surprises` counts the times that a further code page turned up. It fades as `counts` do."""

    counts: Weights = ()
    surprises: float = 0.0

    @classmethod
    def parse(cls, text: object) -> Self:
        """Reads what `str` wrote, or `new`. Raises ValueError for anything else."""
        if not isinstance(text, str):
            raise ValueError(f"{text!r} is not a string")
        if (text := text.strip()).lower() == NEW:
            return cls()
        if (version := re.match(r"v(\d{1,4})\.", text)) and int(version[1]) > _VERSION:
            raise ValueError(f"the profile is of version {version[1]}, which needs a later bytetell")
        match = _TEXT.fullmatch(text) if len(text) <= LONGEST else None
        if match and text == _with_checksum(text.rpartition(".")[0]):
            pairs = [pair.split("~") for pair in match[2].split(".")[1:]]
            if all(name in BY_NAME and int(count) for name, count in pairs):
                return cls(tuple((name, int(count) / 100) for name, count in pairs), int(match[1]) / 100)
        raise ValueError(f"the profile is damaged. Give one as bytetell wrote it, or {NEW!r}")

    def __str__(self) -> str:
        counts = "".join(f".{name}~{round(100 * count)}" for name, count in self.counts)
        return _with_checksum(f"v{_VERSION}.{round(100 * self.surprises)}{counts}")

    def usual(self) -> list[str]:
        """The encodings that the sender is known to use, the commonest first."""
        least = _USUAL_SHARE * sum(count for _, count in self.counts)
        return [name for name, count in self.counts if count >= least]

    def after(self, votes: Sequence[Vote]) -> Self:
        """The profile with these votes learned. Their order does not matter."""
        if not votes:
            return self
        kept = (1 - 1 / _MEMORY) ** len(votes)
        each = _MEMORY * (1 - kept) / len(votes)  # as if they had come one by one, in every order
        known, pages = dict(self.counts), set(filter(_is_page, self.usual()))
        counts = {name: count * kept for name, count in self.counts}
        new_pages = 0 if pages else -1  # a sender's first page is no surprise
        for size, shares in _groups(votes):
            odds = _normalised({name: known.get(name, 0) + _STEADY * share for name, share in shares.items()})
            for name, chance in odds.items():
                counts[name] = counts.get(name, 0) + size * each * chance
            new_pages += any(map(_is_page, shares)) and pages.isdisjoint(shares)
        heaviest = _heaviest_first({name: round(count, 2) for name, count in counts.items()})
        return type(self)(
            tuple(pair for pair in heaviest[:_MOST_ENCODINGS] if pair[1] >= _LEAST_COUNT),
            round(self.surprises * kept + max(new_pages, 0), 2),
        )

    def taught(self, votes: Sequence[Vote]) -> Self:
        """The profile after a person's word. That counts as many files, and leaves no new doubt."""
        learned = self.after([*votes] * (_MEMORY // len(votes) or 1))
        return learned._replace(surprises=min(learned.surprises, self.surprises))

    def prior(self, votes: Sequence[Vote] = ()) -> Weights:
        """The weights to add to the default prior, for a file whose siblings gave these votes."""
        learned = self.after(votes)
        counts = dict(learned.counts)
        pages = list(filter(_is_page, counts))
        # Tonight outweighs history: pages that no sibling bears out weigh half of those that one does.
        unheard = [name for name in pages if not any(name in vote for vote in votes)]
        if heard := sum(counts[name] for name in pages if name not in unheard):
            shrunk = heard / max(heard, 2 * sum(counts[name] for name in unheard))
            counts |= {name: counts[name] * shrunk for name in unheard}
        novelty = _STEADY + _SURPRISE * learned.surprises
        weights = dict(_heaviest_first({name: count / novelty for name, count in counts.items()}))
        # A hint at UTF-16 or UTF-32 has every file tried in them, which only pays where they are the rule.
        weights = {
            name: weights[name] for at, name in enumerate(weights) if not at or BY_NAME[name].unit == 1
        }
        if pages:  # any sender may start to send UTF-8, so its pages must not crowd that out
            weights[UTF8.name] = max(weights.get(UTF8.name, 0), sum(weights[name] for name in pages))
        return tuple((name, _coarse(weight)) for name, weight in weights.items())


class Outlook(NamedTuple):
    """How a file is judged once its siblings have been heard."""

    past: Profile  # what was known before them
    prior: Weights
    learned: str | None = None  # the verdict's `profile`


def _with_checksum(text: str) -> str:
    return f"{text}.{crc32(text.encode()):08x}"


def _is_page(name: str) -> bool:
    return BY_NAME[name].kind not in ("utf8", "wide")


def _heaviest_first(weights: Mapping[str, float]) -> Weights:
    return tuple(sorted(weights.items(), key=lambda pair: (-pair[1], BY_NAME[pair[0]].index)))


def _normalised(weights: Mapping[str, float]) -> dict[str, float]:
    total = math.fsum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def _coarse(weight: float) -> float:
    """The nearest power of two, so that many senders share the tables that are built for one prior."""
    return 2.0 ** round(math.log2(weight))


def _groups(votes: Sequence[Vote]) -> Iterator[tuple[int, dict[str, float]]]:
    """Explains the votes by few encodings. Gives each group's size, and the encodings that fit all of it."""
    while votes:
        sizes = Counter(name for vote in votes for name in vote)
        best = max(sizes, key=lambda name: (sizes[name], -BY_NAME[name].index))
        group = [vote for vote in votes if best in vote]
        common = set(group[0]).intersection(*group)
        yield len(group), _normalised({name: math.fsum(vote[name] for vote in group) for name in common})
        votes = [vote for vote in votes if best not in vote]
