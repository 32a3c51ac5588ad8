"""A track: one reading that a path may take, with all that has been gathered for it."""

import math
from dataclasses import dataclass, field

from bytetell.detector.decide.chains import Chain, Misreading, chain_of
from bytetell.detector.decide.guess import (
    Opinion,
    Surroundings,
    opinion,
    surroundings,
    weigh,
    weigh_worst,
    with_kin,
)
from bytetell.detector.decide.parts.proposals import as_written, without_utf8
from bytetell.detector.decide.priors import Priors
from bytetell.detector.facts import Place, place_in
from bytetell.encodings.catalogue import UTF8
from bytetell.kernel.counts import high_values, skip_ascii
from bytetell.kernel.score import Scorer
from bytetell.kernel.shares import MOST_RANGES, Share, divide_lines
from bytetell.kernel.words import SCORED_BYTES, Digest, Words

ENOUGH_WORDS = 400  # to guess from
EXTRA_QUOTAS = 12  # of a digest, for words that fit badly: those are the ones that tell pages apart
_MOST_EXAMPLES = 12
_LONGEST_CODE = 16
_WORDS_A_BYTE = 24  # kept from a long input for each byte value: enough to settle any two pages that can be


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
        if not ranges or (len(self.ranges) == MOST_RANGES and ranges[0][0] > self.ranges[-1][1] + 1):
            return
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

    def take_all(self, high_bytes: int) -> "Track":
        """For a block that is all in this track."""
        self.high_bytes += high_bytes
        self.is_new = False
        return self

    def credit(self, share: Share, words: Words, place: Place, scorer: Scorer, priors: Priors) -> None:
        """Takes its share of a labelled block that starts at `place`."""
        self.take_all(share.high_bytes)
        if not share.spans:
            return

        def place_of(span: int) -> Place:
            return place_in(words.block, place, skip_ascii(words.block, words.bounds(span)[0]))

        first = share.firsts[0]
        self.around = self.around or surroundings(scorer, priors, words, first, share.high_bytes, share.spans)
        self.changed += share.changed
        self.digest.add(words, share.firsts)
        self.first = self.first or place_of(first)
        for span in share.examples[: _MOST_EXAMPLES - len(self.examples)]:
            (start, end), where = words.bounds(span), place_of(span)
            self.first_change = self.first_change or where
            self.examples.append((where.line, words.block[start : min(end, start + SCORED_BYTES)]))

    def merge_into(self, other: "Track") -> None:
        self.merged_into = other
        other.high_bytes += self.high_bytes
        other.first = min(filter(None, (self.first, other.first)), default=None)
        other.extent.add(self.extent.offset, self.extent.size, self.extent.ranges)
        other.digest.excerpts += self.digest.excerpts
        if other.chain.misreadings:
            other.changed += self.changed
            other.first_change = min(filter(None, (self.first_change, other.first_change)), default=None)

    def weigh_late_error(self, words: Words, scorer: Scorer, priors: Priors) -> None:
        """Only the start of a long word is scored, and a character of a wider page may come later in it."""
        at = self.chain.encoding.decoding.transcode(words.block, False).first_bad
        if at >= 0 and self.opinion:
            late = words.block[at : at + _LONGEST_CODE]
            self.digest.add(Words(late), [0], EXTRA_QUOTAS)
            self.reconsider([late, *map(words.excerpt, self.opinion.guess.spans())], scorer, priors, None)

    def guess_from(
        self, share: Share, words: Words, scorer: Scorer, priors: Priors, kin: Opinion | None
    ) -> None:
        middle = share.firsts[len(share.firsts) // 2]
        self.around = surroundings(scorer, priors, words, middle, share.high_bytes, share.spans)
        spans = share.firsts[:: len(share.firsts) // ENOUGH_WORDS + 1]
        self.reconsider(list(map(words.excerpt, spans)), scorer, priors, kin)

    def keep(self, chain: Chain) -> None:
        """Goes back to a reading that its last guess gave up, with the chance that the guess left it."""
        assert self.opinion
        chances, page = dict(self.opinion.texts), chain.written_in
        texts = [(page, chances.pop(page, 0.0)), *chances.items()]
        self.chain, self.opinion = chain, self.opinion._replace(texts=texts)

    def reconsider(self, excerpts: list[bytes], scorer: Scorer, priors: Priors, kin: Opinion | None) -> None:
        """Guesses again from its own words alone, and takes the winner as its reading."""
        assert self.around
        chain, data = self.chain, b"\n".join([*excerpts, b""])
        field = None
        if chain.misreadings and chain.written_in is not UTF8:
            before = chain_of(chain.encoding, chain.misreadings[:-1]).reading.text(data) or ""
            read_as = chain.misreadings[-1].read_as
            data = b"\n".join(filter(None, (as_written(word, read_as) for word in before.split("\n"))))
            priors = priors.of_any_text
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
        if field:
            weigh_worst(guess, scorer, words, field, priors)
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


def pages_last(tracks: list[Track]) -> list[Track]:
    """Unicode text is sure of its language, and the code pages can then lean on that."""
    return sorted(tracks, key=lambda track: track.chain.written_in.kind in ("single", "multi"))


def kin_among(tracks: list[Track], own: Track | None) -> Opinion | None:
    """The opinion on the language of the other tracks: from Unicode text, if there is any."""
    opinions = [
        (
            track.chain.written_in.kind not in ("single", "multi"),
            track.opinion.words.count,
            -number,
            track.opinion,
        )
        for number, track in enumerate(tracks)
        if track is not own and track.opinion and track.opinion.guess.count
    ]
    return max(opinions)[-1] if opinions else None


def divide(tracks: list[Track], shares: list[Share], words: Words, labels: bytes, place: Place) -> None:
    """Gives each track its bytes and lines of a labelled block."""
    parts = [track.chain.part for track in tracks]
    sizes = dict.fromkeys(parts, 0)
    for track in tracks:
        sizes[track.chain.part] += track.high_bytes
    main = parts.index(max(sizes, key=sizes.__getitem__))
    divide_lines(words, labels, bytes(map(parts.index, parts)), main, shares)
    for track, share in zip(tracks, shares, strict=True):
        ranges = [(place.line + first, place.line + last) for first, last in share.ranges]
        track.extent.add(place.offset + share.offset, share.size, ranges)
