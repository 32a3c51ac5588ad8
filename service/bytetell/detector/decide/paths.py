"""Follows an input block by block through the readings that it is in: one, for an ordinary file.

The first block gets a guess. Then, in each block, the words that fit worst are tried in other readings, and
one that makes the best path cheaper by more than it costs to open becomes a track.
"""

import math
from array import array
from functools import cached_property, partial

from bytetell.detector.decide.chains import Chain, chain_of
from bytetell.detector.decide.guess import Opinion, opinion, surroundings, weigh
from bytetell.detector.decide.priors import Field, Priors
from bytetell.detector.decide.proposals import Proposer, garbling_cost, remains_of_garbling
from bytetell.detector.decide.tracks import Track
from bytetell.detector.facts import Place, place_in
from bytetell.detector.model import STEPS_PER_NAT, steps
from bytetell.encodings.catalogue import ASCII, UTF8, Encoding
from bytetell.kernel.familiar import Familiar
from bytetell.kernel.path import MOST_READINGS, Path
from bytetell.kernel.reading import LABEL
from bytetell.kernel.scan import skip_ascii
from bytetell.kernel.score import Scorer
from bytetell.kernel.screen import Screen
from bytetell.kernel.shares import Share, count_words, divide_lines
from bytetell.kernel.words import SCORED_BYTES, Words

_WORST_WORDS = 2  # join the guess, since a pruned reading may be the one that suits them
_MOST_EXAMPLES = 12
_WORDS_TO_RECONSIDER = 400
_LONGEST_CODE = 16


class PathFinder:
    """For the text of one layout. `is_bytewise` is false where that was turned into UTF-8 or a view."""

    is_mixed_up = False  # it has more readings than a path can hold
    certainty = 1.0  # that each word has its right track
    remains: Place | None = None  # of garbling that cannot be undone
    _current = 0  # the track of the last word
    _blocks = _trials = 0
    _familiar: Familiar | None = None
    _unsaved: tuple[Words, Place] | None = None  # the first block, until there is a second

    def __init__(
        self, scorer: Scorer, priors: Priors, *, is_bytewise: bool, is_searched: bool = True
    ) -> None:
        self.scorer, self.priors = scorer, priors
        self._is_bytewise, self._is_searched = is_bytewise, is_searched
        self.tracks: list[Track] = []
        self._costed: tuple[Words | None, dict[frozenset[Chain], tuple[int, array[int]]]] = None, {}
        self.rejected: dict[Chain, float] = {}  # readings that came close, with their log odds

    @cached_property
    def _path(self) -> Path:
        return Path(self.scorer, self.priors.knowledge.languages)

    @property
    def current(self) -> Track:
        return self.tracks[self._current]

    def begin(
        self, words: Words, field: Field, high_bytes: int, values: bytes, chain: Chain | None = None
    ) -> Screen | None:
        """Opens the first track: `chain`, or else the guess. Returns its screen, if that was needed."""
        around = surroundings(self.scorer, self.priors, words, words.count // 2, high_bytes, words.count)
        guess = weigh(self.scorer, words, field, around, values)
        screen = None
        if not chain and guess.count < words.distinct:
            leader = guess.leader
            screen = self._screen(words, [chain_of(field.encodings[leader])], [guess.language()], b"")
            guess.take(screen.suspects[:_WORST_WORDS])
            guess.settle()
            screen = screen if guess.leader == leader else None
        found = opinion(guess, words, field, around, self.priors)
        track = Track(chain or chain_of(found.encoding))
        track.opinion, track.around = found, around
        self.tracks.append(track)
        if not chain and words.longest > SCORED_BYTES and found.encoding.kind == "multi":
            self._weigh_late_error(words, track)
        return screen if track.chain.encoding is field.encodings[guess.leader] else None

    def _weigh_late_error(self, words: Words, track: Track) -> None:
        """Only the start of a long word is scored, and a character of a wider page may come later in it."""
        at = track.chain.encoding.decoding.transcode(words.block, False).first_bad
        if at >= 0 and track.opinion:
            late = words.block[at : at + _LONGEST_CODE]
            track.digest.add(Words(late), [0], _MOST_EXAMPLES)
            weighed = map(words.excerpt, track.opinion.guess.spans())
            track.reconsider([late, *weighed], self.scorer, self.priors, None)

    def expect(self, encoding: Encoding) -> None:
        """The next block is labelled with this encoding, so its path starts there."""
        chain = chain_of(encoding)
        if chain not in self._chains() and len(self.tracks) < MOST_READINGS:
            self.tracks.append(Track(chain))
        if chain in self._chains():
            self._current, self._familiar = self._chains().index(chain), None
            self.tracks[self._current].is_fixed = True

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
        if self._familiar and self._passes_as_before(block, place, is_utf8):
            return self.give_all(self.current, high_bytes)
        words = words or Words(block)
        labels = self._search(words, place, screen, is_utf8)
        if not labels and self._blocks == 1 and self.current.opinion:
            self._unsaved = words, place
            return self.give_all(self.current, high_bytes)
        labels = labels or bytes(words.count)
        self._share_out(words, labels, place)
        self._current, self._familiar = labels[-1] & LABEL, None
        if labels.count(self._current) == len(labels) and not self.tracks[self._current].chain.misreadings:
            self._familiar = Familiar()
            self._familiar.learn(block)
        return labels

    def _save_first_block(self) -> None:
        if self._unsaved:
            (words, place), first, self._unsaved = self._unsaved, self.tracks[0], None
            first.digest.add(words, words.distinct_spans())
            first.first = place_in(words.block, place, skip_ascii(words.block)) if self._is_bytewise else None

    def give_all(self, track: Track, high_bytes: int) -> Track:
        track.high_bytes += high_bytes
        track.is_new = False
        return track

    def _passes_as_before(self, block: bytes, place: Place, is_utf8: bool) -> bool:
        """Whether the lines that show anything new are in the current track too."""
        assert self._familiar
        if not (strange := self._familiar.strange_lines(block)):
            return True
        words, tracks, remains = Words(strange), len(self.tracks), self.remains
        labels = self._search(words, place, None, is_utf8, is_trial=True)
        if len(self.tracks) > tracks or labels.count(self._current) < len(labels) or self.remains != remains:
            self.remains = remains
            return False
        self._familiar.learn(strange)
        digest = self.tracks[self._current].digest
        digest.add(words, self._suspects[:_WORST_WORDS], _MOST_EXAMPLES)
        digest.add(words, words.distinct_spans())
        return True

    def _chains(self) -> list[Chain]:
        return [track.chain for track in self.tracks]

    def _screen(self, words: Words, chains: list[Chain], columns: list[int], labels: bytes) -> Screen:
        readings = [chain.reading for chain in chains]
        return Screen(self.scorer, words, self.priors.knowledge.languages, readings, columns, labels)

    def _search(
        self, words: Words, place: Place, screen: Screen | None, is_utf8: bool, is_trial: bool = False
    ) -> bytes:
        """Opens the tracks that the words call for, and labels them. With one track there are no labels."""
        self._suspects: list[int] = []
        if not self._is_searched:
            return b""
        labels = self._label(words)
        encoding = self.priors.options.encoding
        with_pages = self._is_bytewise and not is_utf8 and encoding in (None, UTF8, ASCII)
        tried: set[Chain] = set()
        for _ in range(MOST_READINGS + 2):
            chains = self._chains()
            columns = [track.opinion.column if track.opinion else 0 for track in self.tracks]
            screen = screen or self._screen(words, chains, columns, labels)
            proposer = Proposer(
                self.scorer, self.priors, words, screen, chains, partial(self._opening, others=chains)
            )
            self._suspects = screen.suspects
            for chain in proposer.proposals(self._kin(None), self._is_bytewise, with_pages):
                if chain not in tried and self._opens(chain, words):
                    break
                tried.add(chain)
            else:
                break
            tried.add(chain)
            labels, screen = self._refine(words), None
        if self._suspects and not self.remains:
            self._find_remains(words, labels, place)
        if labels and not is_trial:
            self.certainty *= self._path.certainty
        return labels

    def _kin(self, own: Track | None) -> Opinion | None:
        """The opinion on the language of the rest: from Unicode text if there is any, since that is sure."""
        others = [t for t in self.tracks if t is not own and t.opinion and t.opinion.guess.count]
        sure = [t for t in others if t.chain.written_in.kind not in ("single", "multi")]
        return (
            max(sure or others, key=lambda t: t.opinion.words.count if t.opinion else 0).opinion
            if others
            else None
        )

    def _opening(self, chain: Chain, others: list[Chain]) -> float:
        """Nats against one more reading. A long input has many places in which to find one by chance."""
        fitted, chance = self.priors.knowledge.fitted, math.log(max(self._blocks, 1))
        if chain.misreadings:
            known = [garbling_cost(other, self.priors) for other in others if other.misreadings]
            return max(garbling_cost(chain, self.priors) - max(known, default=0), fitted.open_layer) + chance
        pages = {other.part for other in others if other.part.kind != "utf8"}
        if chain.part in pages:
            return fitted.open_layer
        if chain.part.kind == "utf8" or not pages:
            return fitted.open_utf8
        return fitted.open_page + self.priors.rarity(chain.part) + chance

    def _odds(self, chain: Chain, others: list[Chain], words: Words) -> float:
        """The log odds that the words need this reading beside the others."""
        if chain.misreadings and chain.as_it_is() not in others and len(others) + 2 <= MOST_READINGS:
            others = [*others, chain.as_it_is()]  # it must earn its place by what it mends
        gain = self._cheapest(words, others)[0] - self._cheapest(words, [*others, chain])[0]
        return gain / STEPS_PER_NAT / self.priors.knowledge.fitted.path_temperature - self._opening(
            chain, others
        )

    def _opens(self, chain: Chain, words: Words) -> bool:
        if len(self.tracks) == MOST_READINGS:
            self.is_mixed_up = True
            return False
        odds = self._odds(chain, self._chains(), words)
        if odds <= 0:
            self.rejected[chain] = max(odds, self.rejected.get(chain, odds))
            return False
        self.tracks.append(Track(chain, odds))
        self.rejected.clear()  # they may have been rivals for the same words
        return True

    def _changes(self, words: Words, chains: list[Chain]) -> list[tuple[float, "array[int]"]]:
        """The ways in which readings take turns: in blocks, by row or by field.

        Each has its cost in nats, and in steps that of a change between words, fields and lines, then of none.
        """
        fitted = self.priors.knowledge.fitted
        pages = {chain.written_in for chain in chains if chain.written_in.kind in ("single", "multi")}
        is_between_pages = len(pages) > 1 or any(c.misreadings and c.written_in in pages for c in chains)
        inside = fitted.change_in_line if is_between_pages else 0.0
        rare, even = fitted.change + math.log(words.distinct + 1), math.log(2)
        ways = [
            (0.0, [rare + 2 * inside, rare + inside, rare, 0, 0, 0]),
            (fitted.by_row, [rare + 2 * inside, rare + inside, even, 0, 0, even]),
            (fitted.by_field, [fitted.by_row + 2 * inside, even + inside, even, 0, even, even]),
        ]
        return [
            (cost + inside * bool(cost), array("i", map(steps, nats)))
            for cost, nats in ways[: 1 if len(chains) == 1 else 3]
        ]

    def _arguments(self, chains: list[Chain]) -> tuple[list, "array[int]", int]:  # type: ignore[type-arg]
        home = array("h")
        for chain in chains:
            home += self.priors.home(chain.written_in)
        current = self.tracks[self._current] if self._current < len(self.tracks) else None
        is_continued = current and (current.is_fixed or not current.is_new) and current.chain in chains
        start = chains.index(current.chain) if current and is_continued and self._blocks else -1
        return [chain.reading for chain in chains], home, start

    def _cheapest(self, words: Words, chains: list[Chain]) -> tuple[int, "array[int]"]:
        """The cost of the best path through these readings, and the way that it changes between them."""
        if words is not self._costed[0]:
            self._costed = words, {}
        known, key = self._costed[1], frozenset(chains)
        if key not in known:
            known[key] = self._cost(words, chains)
        return known[key]

    def _cost(self, words: Words, chains: list[Chain]) -> tuple[int, "array[int]"]:
        readings, home, start = self._arguments(chains)
        temperature = self.priors.knowledge.fitted.path_temperature
        return min(
            (self._path.cost(words, readings, home, changes, start) + steps(cost * temperature), changes)
            for cost, changes in self._changes(words, chains)
        )

    def _label(self, words: Words) -> bytes:
        chains = self._chains()
        if len(chains) == 1 and not chains[0].misreadings:
            return b""
        readings, home, start = self._arguments(chains)
        return self._path.label(words, readings, home, self._cheapest(words, chains)[1], start)

    def _refine(self, words: Words) -> bytes:
        """Lets each new track guess again from its own words, and drops those that are no longer needed."""
        shares = count_words(words, self._label(words) or bytes(words.count), len(self.tracks))
        by_size = sorted(zip(self.tracks, shares, strict=True), key=lambda pair: pair[1].high_bytes)
        for track, share in sorted(
            by_size, key=lambda pair: pair[0].chain.written_in.kind in ("single", "multi")
        ):
            if track.is_new and share.firsts:
                middle = share.firsts[len(share.firsts) // 2]
                track.around = surroundings(
                    self.scorer, self.priors, words, middle, share.high_bytes, share.spans
                )
                spans = share.firsts[:: len(share.firsts) // _WORDS_TO_RECONSIDER + 1]
                track.reconsider(list(map(words.excerpt, spans)), self.scorer, self.priors, self._kin(track))
        for track, share in by_size:
            others = [other.chain for other in self.tracks if other is not track]
            is_base = any(other.misreadings and other.as_it_is() == track.chain for other in others)
            if track.is_new and not track.is_fixed and others and (track.chain in others or not is_base):
                track.odds = (
                    self._odds(track.chain, others, words) if track.chain not in others else -math.inf
                )
                if track.chain.misreadings or not any(other.part is UTF8 for other in others):
                    track.odds -= max(track.opinion.misfit, 0) if track.opinion else 0  # gibberish is no find
                is_last = (
                    not track.chain.misreadings and all(other.misreadings for other in others) and share.spans
                )
                if track.odds <= 0 and not is_last:
                    self.rejected[track.chain] = track.odds if share.spans else -math.inf
                    self._remove(track)
        return self._label(words)

    def _remove(self, track: Track) -> None:
        current = self.tracks[self._current]
        self.tracks.remove(track)
        self._current = self.tracks.index(current) if current is not track else 0

    def _find_remains(self, words: Words, labels: bytes, place: Place) -> None:
        misreadings = [m for chain in self._chains() for m in chain.misreadings if m.written_in is UTF8]
        pattern = remains_of_garbling(misreadings[-1].read_as if misreadings else None)
        for span in sorted(self._suspects):
            start, end = words.bounds(span)
            chain = self.tracks[labels[span] & LABEL if labels else 0].chain
            if chain.encoding.kind not in ("single", "multi"):
                # A sign may start in the word before, and end in the next.
                if span and words.bounds(span - 1)[1] == start:
                    start = words.bounds(span - 1)[0]
                if span + 1 < words.count and words.bounds(span + 1)[0] == end:
                    end = words.bounds(span + 1)[1]
                nearby = words.block[start:end]
                if pattern.search(chain.reading.text(nearby) or ""):
                    self.remains = place_in(words.block, place, start)
                    return

    def _share_out(self, words: Words, labels: bytes, place: Place) -> None:
        shares = count_words(words, labels, len(self.tracks))
        parts = [track.chain.part for track in self.tracks]
        sizes = dict.fromkeys(parts, 0)
        for track, share in zip(self.tracks, shares, strict=True):
            self._credit(track, share, words, place)
            sizes[track.chain.part] += track.high_bytes
        if not self._is_bytewise:
            return
        main = parts.index(max(sizes, key=sizes.__getitem__))
        divide_lines(words, labels, bytes(map(parts.index, parts)), main, shares)
        for track, share in zip(self.tracks, shares, strict=True):
            ranges = [(place.line + first, place.line + last) for first, last in share.ranges]
            track.extent.add(place.offset + share.offset, share.size, ranges)

    def _credit(self, track: Track, share: Share, words: Words, place: Place) -> None:
        track.is_new = False
        if not share.spans:
            return
        if not track.around:
            track.around = surroundings(
                self.scorer, self.priors, words, share.firsts[0], share.high_bytes, share.spans
            )
        track.high_bytes += share.high_bytes
        track.changed += share.changed
        track.digest.add(words, share.firsts)
        track.first = track.first or place_in(
            words.block, place, skip_ascii(words.block, words.bounds(share.firsts[0])[0])
        )
        for span in share.examples[: _MOST_EXAMPLES - len(track.examples)]:
            start, end = words.bounds(span)
            where = place_in(words.block, place, skip_ascii(words.block, start))
            track.first_change = track.first_change or where
            track.examples.append((where.line, words.block[start : min(end, start + SCORED_BYTES)]))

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
            self._pool()
        return [track for track in self.tracks if track.high_bytes and not track.merged_into] or self.tracks[
            :1
        ]

    def _pool(self) -> None:
        """Early blocks may have held too little to tell their page. Now all the blocks' words are at hand."""
        self._save_first_block()
        used = sorted([t for t in self.tracks if t.digest.excerpts and t.around], key=lambda t: t.high_bytes)
        for track in sorted(used, key=lambda t: t.chain.written_in.kind in ("single", "multi")):
            track.reconsider(
                track.digest.excerpts, self.scorer, self.priors, self._kin(track) if len(used) > 1 else None
            )
        self._blocks = 0
        for track in used:
            others = [other for other in used if other is not track and not other.merged_into]
            if (
                others
                and not track.chain.misreadings
                and not (track.is_fixed and self.priors.options.encoding)
            ):
                self._merge_if_unneeded(track, others)

    def _merge_if_unneeded(self, track: Track, others: list[Track]) -> None:
        own = b"\n".join([*track.digest.excerpts, b""])
        others = [other for other in others if not other.chain.misreadings]
        for other in reversed(others):
            if other.chain.reading.text(own) == track.chain.reading.text(own):
                track.merge_into(other)
                return
        if track.is_fixed or not others:
            return
        for other in others:
            both = Words(own + b"\n".join(other.digest.excerpts[:_WORDS_TO_RECONSIDER]))
            odds = self._odds(track.chain, [other.chain], both)
            track.odds = min(track.odds, odds)
            if odds <= 0:
                track.merge_into(other)
                other.reconsider(other.digest.excerpts, self.scorer, self.priors, None)
                return
