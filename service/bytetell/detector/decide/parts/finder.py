"""Follows an input block by block through the readings that it is in: one, for an ordinary file.

The first block gets a guess. Then, in each block, the words that fit worst are tried in other readings, and
one that makes the best path cheaper by more than it costs to open becomes a track.
"""

import math
from functools import cached_property

from bytetell.detector.decide.chains import Chain, chain_of
from bytetell.detector.decide.guess import WORST_WORDS, opinion, surroundings, weigh, weigh_worst
from bytetell.detector.decide.parts.odds import PathOdds
from bytetell.detector.decide.parts.pooling import pool
from bytetell.detector.decide.parts.proposals import Proposer
from bytetell.detector.decide.parts.remains import find_remains
from bytetell.detector.decide.parts.tracks import EXTRA_QUOTAS, Track, divide, kin_among, pages_last
from bytetell.detector.decide.priors import Field, Priors
from bytetell.detector.facts import Place, place_in
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.kernel.counts import skip_ascii
from bytetell.kernel.familiar import Familiar
from bytetell.kernel.path import MOST_READINGS
from bytetell.kernel.reading import LABEL
from bytetell.kernel.score import Scorer
from bytetell.kernel.screen import Screen
from bytetell.kernel.shares import Share, count_words
from bytetell.kernel.words import SCORED_BYTES, Words

_FEW_WORDS = 48  # in a block with more, a reading is first tried where it does best
_HOPELESS = -3.0  # log odds there, below which the other words are not asked


class PathFinder:
    """For the text of one layout. `is_bytewise` is false where that was turned into UTF-8 or a view."""

    is_mixed_up = False  # it has more readings than a path can hold
    certainty = 1.0  # that each word has its right track
    remains: Place | None = None  # of garbling that cannot be undone
    _current = 0  # the track of the last word
    _blocks = 0
    _familiar: Familiar | None = None
    _unsaved: tuple[Words, Place] | None = None  # the first block, until there is a second

    def __init__(
        self, scorer: Scorer, priors: Priors, *, is_bytewise: bool, is_searched: bool = True
    ) -> None:
        self._scorer, self._priors = scorer, priors
        self._is_bytewise, self._is_searched = is_bytewise, is_searched
        self._suspects: list[int] = []
        self.tracks: list[Track] = []
        self.rejected: dict[Chain, float] = {}  # readings that came close, with their log odds

    @cached_property
    def _odds(self) -> PathOdds:
        return PathOdds(self._scorer, self._priors)

    @property
    def current(self) -> Track:
        return self.tracks[self._current]

    def _chains(self) -> list[Chain]:
        return [track.chain for track in self.tracks]

    def begin(
        self, words: Words, field: Field, high_bytes: int, values: bytes, chain: Chain | None = None
    ) -> Screen | None:
        """Opens the first track: `chain`, or else the guess. Returns its screen, if that was needed."""
        scorer, priors = self._scorer, self._priors
        around = surroundings(scorer, priors, words, words.count // 2, high_bytes, words.count)
        guess = weigh(scorer, words, field, around, values)
        screen = None if chain else weigh_worst(guess, scorer, words, field, priors)
        found = opinion(guess, words, field, around, priors)
        track = Track(chain or chain_of(found.encoding))
        track.opinion, track.around = found, around
        self.tracks.append(track)
        if not chain and words.longest > SCORED_BYTES and found.encoding.kind == "multi":
            track.weigh_late_error(words, scorer, priors)
        return screen if track.chain.encoding is field.encodings[guess.leader] else None

    def expect(self, encoding: Encoding) -> None:
        """The next block is labelled with this encoding, so its path starts there."""
        chain = chain_of(encoding)
        if chain not in self._chains() and len(self.tracks) < MOST_READINGS:
            self.tracks.append(Track(chain))
        if chain in self._chains():
            self._current, self._familiar = self._chains().index(chain), None
            self.current.is_fixed = True

    def follow(
        self,
        block: bytes,
        place: Place,
        high_bytes: int,
        words: Words | None,
        screen: Screen | None,
        is_utf8: bool,
    ) -> bytes | Track:
        """The track of the whole block, or each word's label. `words` and `screen` may be at hand already."""
        self._blocks += 1
        if self._unsaved:
            self._familiar = Familiar()
            self._familiar.learn(self._unsaved[0].block)
            self._save_first_block()
        if self._familiar and self._passes_as_before(self._familiar, block, is_utf8):
            return self.current.take_all(high_bytes)
        words = words or Words(block)
        labels = self._search(words, screen, is_utf8)
        if labels:
            self.certainty *= self._odds.certainty
        if not self.remains and (start := self._remains_in(words, labels)) is not None:
            self.remains = place_in(block, place, start)
        if not labels and self._blocks == 1 and self.current.opinion:
            self._unsaved = words, place
            return self.current.take_all(high_bytes)
        labels = labels or bytes(words.count)
        shares = count_words(words, labels, len(self.tracks))
        for track, share in zip(self.tracks, shares, strict=True):
            track.credit(share, words, place, self._scorer, self._priors)
        if self._is_bytewise:
            divide(self.tracks, shares, words, labels, place)
        self._current, self._familiar = labels[-1] & LABEL, None
        if labels.count(self._current) == len(labels) and not self.current.chain.misreadings:
            self._familiar = Familiar()
            self._familiar.learn(block)
        return labels

    def _save_first_block(self) -> None:
        if self._unsaved:
            (words, place), first, self._unsaved = self._unsaved, self.tracks[0], None
            first.digest.add(words, words.distinct_spans())
            first.first = place_in(words.block, place, skip_ascii(words.block)) if self._is_bytewise else None

    def _passes_as_before(self, familiar: Familiar, block: bytes, is_utf8: bool) -> bool:
        """Whether the lines that show anything new are in the current track too."""
        if not (strange := familiar.strange_lines(block)):
            return True
        words, tracks = Words(strange), len(self.tracks)
        labels = self._search(words, None, is_utf8)
        if len(self.tracks) > tracks or labels.count(self._current) < len(labels):
            return False
        if not self.remains and self._remains_in(words, labels) is not None:
            return False
        familiar.learn(strange)
        self.current.digest.add(words, self._suspects[:WORST_WORDS], EXTRA_QUOTAS)
        self.current.digest.add(words, words.distinct_spans())
        return True

    def _remains_in(self, words: Words, labels: bytes) -> int | None:
        return find_remains(words, self._suspects, self._chains(), labels) if self._suspects else None

    def _search(self, words: Words, screen: Screen | None, is_utf8: bool) -> bytes:
        """Opens the tracks that the words call for, and labels them. With one track there are no labels."""
        if not self._is_searched:
            return b""
        labels = self._labels(words) if len(self.tracks) > 1 or self.current.chain.misreadings else b""
        tried: set[Chain] = set()
        for _ in range(MOST_READINGS + 2):  # some that are opened take the place of others
            screen = screen or self._screen(words, labels)
            self._suspects = screen.suspects
            if not self._suspects or not self._opens_track(words, screen, is_utf8, tried):
                break
            self._refine(words)
            labels, screen = self._labels(words), None
        return self._labels(words) if tried and self._drops_gibberish(words) else labels

    def _drops_gibberish(self, words: Words) -> bool:
        """A new page whose own words are likelier in no known encoding is no find."""
        count = len(self.tracks)
        for track in self.tracks[1:]:
            if (
                track.is_new
                and not track.is_fixed
                and track.opinion
                and self.tracks[0].chain.part is not UTF8
            ):
                odds = self._priors.knowledge.fitted.open_gibberish - track.opinion.misfit
                if odds < 0:
                    self._reject(track, odds)
        return len(self.tracks) < count

    def _reject(self, track: Track, odds: float) -> None:
        current, self.rejected[track.chain] = self.current, odds
        self.tracks.remove(track)
        self._current = self.tracks.index(current) if current is not track else 0

    def _screen(self, words: Words, labels: bytes) -> Screen:
        readings = [track.chain.reading for track in self.tracks]
        columns = [track.opinion.column if track.opinion else 0 for track in self.tracks]
        return Screen(self._scorer, words, self._priors.knowledge.languages, readings, columns, labels)

    def _odds_here(self) -> PathOdds:
        odds, current = self._odds, self.current
        odds.blocks, odds.start = (
            self._blocks,
            current.chain if current.is_fixed or not current.is_new else None,
        )
        return odds

    def _labels(self, words: Words) -> bytes:
        return self._odds_here().labels(words, self._chains())

    def _opens_track(self, words: Words, screen: Screen, is_utf8: bool, tried: set[Chain]) -> bool:
        """Adds the likeliest new reading that pays for itself, if there is one."""
        chains, odds = self._chains(), self._odds_here()
        with_pages = (
            self._is_bytewise and not is_utf8 and self._priors.options.encoding in (None, UTF8, ASCII)
        )
        proposer = Proposer(self._scorer, self._priors, words, screen, chains, odds, tried)
        for chain, better in proposer.proposals(kin_among(self.tracks, None), self._is_bytewise, with_pages):
            tried.add(chain)
            if len(chains) == MOST_READINGS:
                self.is_mixed_up = True
                return False
            nats = (
                odds.of(chain, chains, words, screen.neighbourhood(better))
                if words.distinct > _FEW_WORDS
                else 0
            )
            nats = odds.of(chain, chains, words) if nats > _HOPELESS else nats
            if nats > 0:
                self.tracks.append(Track(chain, nats))
                self.rejected.clear()  # they may have been rivals for the same words
                return True
            self.rejected[chain] = max(nats, self.rejected.get(chain, nats))
        return False

    def _refine(self, words: Words) -> None:
        """Lets each new track guess again from its own words, and drops those that are no longer needed."""
        shares = dict(
            zip(self.tracks, count_words(words, self._labels(words), len(self.tracks)), strict=True)
        )
        by_size = sorted(self.tracks, key=lambda track: shares[track].high_bytes)
        for track in pages_last(by_size):
            if track.is_new and shares[track].firsts:
                self._guess_again(track, shares[track], words)
        for track in by_size:
            others = [other.chain for other in self.tracks if other is not track]
            if track.is_new and not track.is_fixed and others:
                self._drop_if_unneeded(track, others, words, has_words=shares[track].spans > 0)

    def _guess_again(self, track: Track, share: Share, words: Words) -> None:
        """A share that still holds a third page's words can mislead the guess, so the path has a veto."""
        before, proposed = self._chains(), track.chain
        track.guess_from(share, words, self._scorer, self._priors, kin_among(self.tracks, track))
        if track.chain != proposed and self._odds_here().is_far_worse(self._chains(), before, words):
            track.keep(proposed)

    def _drop_if_unneeded(self, track: Track, others: list[Chain], words: Words, *, has_words: bool) -> None:
        chain = track.chain
        if chain in others:
            track.odds = -math.inf
        elif any(other.misreadings and other.as_it_is() == chain for other in others):
            return  # the text as it is stays beside its garblings
        else:
            track.odds = self._odds_here().of(chain, others, words)
        if track.opinion and (chain.misreadings or not any(other.part is UTF8 for other in others)):
            # Gibberish is no find, and least of all is it worth changing text for.
            misfit = track.opinion.misfit
            track.odds = (
                min(track.odds, -misfit) if chain.misreadings and misfit > 0 else track.odds - max(misfit, 0)
            )
        is_last_plain = has_words and not chain.misreadings and all(other.misreadings for other in others)
        if track.odds <= 0 and not is_last_plain:
            self._reject(track, track.odds if has_words else -math.inf)

    def relocate(self, utf8: bytes, start: Place, unit: Encoding) -> None:
        """Turns the places just found in transcoded text, whose offsets are negative, into the input's."""

        def moved(place: Place | None) -> Place | None:
            if not place or place.offset >= 0:
                return place
            before = utf8[: place.offset + len(utf8)].decode(errors="ignore")
            return Place(start.offset + len(unit.encode(before)), place.line)

        self.remains = moved(self.remains)
        for track in self.tracks:
            track.first, track.first_change = moved(track.first), moved(track.first_change)

    def finish(self) -> list[Track]:
        """The tracks that have text, each with an opinion from all of it."""
        if self._blocks > 1 or not all(track.opinion for track in self.tracks):
            self._save_first_block()
            pool(self.tracks, self._scorer, self._priors)
            self._blocks = 0
        with_text = [track for track in self.tracks if track.high_bytes and not track.merged_into]
        return with_text or self.tracks[:1]
