"""A track: one reading that a path may take, with all that has been gathered for it."""

import math
from dataclasses import dataclass, field

from bytetell.detector.decide.chains import Chain, Misreading, chain_of
from bytetell.detector.decide.guess import Opinion, Surroundings, opinion, weigh, with_kin
from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.proposals import any_page, as_written, without_utf8
from bytetell.detector.facts import Place
from bytetell.encodings.catalogue import UTF8
from bytetell.kernel.scan import high_values
from bytetell.kernel.score import Scorer
from bytetell.kernel.screen import Screen
from bytetell.kernel.shares import MOST_RANGES
from bytetell.kernel.words import Digest, Words

_WORDS_A_BYTE = 24  # kept from a long input for each byte value: enough to settle any two pages that can be
_WORST_WORDS = 2


@dataclass(slots=True)
class Extent:
    """The bytes and lines that something takes up."""

    size: int = 0
    offset: int = 0
    ranges: list[tuple[int, int]] = field(default_factory=list)

    def add(self, offset: int, size: int, ranges: list[tuple[int, int]]) -> None:
        if not size:
            return
        self.offset = min(self.offset, offset) if self.size else offset
        self.size += size
        joined: list[tuple[int, int]] = []
        for first, last in sorted(self.ranges + ranges):
            if joined and joined[-1][1] >= first - 1:
                joined[-1] = joined[-1][0], max(last, joined[-1][1])
            else:
                joined.append((first, last))
        self.ranges = joined[:MOST_RANGES]


class Track:
    """`odds` is the log odds that the input really has text in this reading."""

    opinion: Opinion | None = None
    around: Surroundings | None = None
    is_fixed = False  # the caller, a mark or a mail header named it
    is_new = True  # no earlier block has used it
    high_bytes = changed = 0  # the second counts words that its misreadings mend
    first: Place | None = None
    first_change: Place | None = None
    merged_into: "Track | None" = None
    _digest: Digest | None = None

    def __init__(self, chain: Chain, odds: float = math.inf) -> None:
        self.chain, self.odds = chain, odds
        self.extent = Extent()
        self.examples: list[tuple[int, bytes]] = []  # changed words, each with its line

    @property
    def digest(self) -> Digest:
        self._digest = self._digest or Digest(_WORDS_A_BYTE)
        return self._digest

    @property
    def final(self) -> "Track":
        return self.merged_into.final if self.merged_into else self

    def merge_into(self, other: "Track") -> None:
        self.merged_into = other
        other.high_bytes += self.high_bytes
        other.first = min(filter(None, (self.first, other.first)), default=None)
        other.extent.add(self.extent.offset, self.extent.size, self.extent.ranges)
        other.digest.excerpts += self.digest.excerpts
        if other.chain.misreadings:
            other.changed += self.changed
            other.first_change = min(filter(None, (self.first_change, other.first_change)), default=None)

    def reconsider(self, excerpts: list[bytes], scorer: Scorer, priors: Priors, kin: Opinion | None) -> None:
        """Guesses again from its own words alone, and takes the winner as its reading."""
        assert self.around
        chain, data = self.chain, b"\n".join([*excerpts, b""])
        field = None
        if chain.misreadings and chain.written_in is not UTF8:
            before = chain_of(chain.encoding, chain.misreadings[:-1]).reading.text(data) or ""
            read_as = chain.misreadings[-1].read_as
            data = b"\n".join(filter(None, (as_written(word, read_as) for word in before.split("\n"))))
            priors = any_page(priors)
            field = priors.pages
        elif chain.strays:
            data = without_utf8(data)
            field = priors.pages
        elif not chain.misreadings and not self.is_fixed:
            field = {"single": priors.pages, "multi": priors.pages}.get(chain.encoding.kind)
            field = priors.ebcdic_pages if chain.encoding.kind == "ebcdic" else field
        words = Words(data)
        around = with_kin(self.around, kin, priors) if kin and field else self.around
        chosen = field or priors.only(chain.written_in, chain.reading)
        guess = weigh(scorer, words, chosen, around, high_values(data))
        if guess.count < words.distinct and chosen is field:
            leader = chain_of(chosen.encodings[guess.leader]).reading
            screen = Screen(scorer, words, priors.knowledge.languages, [leader], [guess.language()], b"")
            guess.take(screen.suspects[:_WORST_WORDS])
            guess.settle()
        self.opinion = opinion(guess, words, chosen, around, priors)
        if chosen is field and words.count:
            page = self.opinion.encoding
            if chain.misreadings:
                misreading = Misreading(page, chain.misreadings[-1].read_as)
                self.chain = chain_of(chain.encoding, (*chain.misreadings[:-1], misreading))
            elif chain.strays:
                self.chain = chain_of(UTF8, (), page) if page.has_table else chain
            else:
                self.chain = chain_of(page)
