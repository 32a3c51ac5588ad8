"""Follows one stream of text block by block, in bounded memory.

A *track* is one of the stream's readings, with all that has been gathered for it. Each block is searched
together with a digest of the earlier words, so the latest segmentation is that of the whole stream.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.readings import NUMBERS, Reading, text_for
from bytetell.detector.decide.segmentation import Hypothesis, Segmentation, segment
from bytetell.detector.facts import Place, place_in
from bytetell.encodings.catalogue import Encoding
from bytetell.kernel.context import REACH
from bytetell.kernel.counts import count_high, high_values, skip_ascii
from bytetell.kernel.familiar import Familiar
from bytetell.kernel.shares import Share, note_doubts
from bytetell.kernel.words import SCORED_BYTES, Digest, Words

_WORDS_A_BYTE = 24  # kept for each byte value: enough to settle any two pages that can be
_MOST_KEPT = 4000  # words of one track, with those that were weighed
_MOST_DOUBTS = 50_000  # words. Beyond these, a word may count again.
_MOST_EXAMPLES = 12
_MOST_TRACKS = 256  # a label is one byte
_DOUBTFUL = 1e-3  # the chance of a rival from which the words that it was weighed on are kept


@dataclass(eq=False)
class Track:
    reading: Reading
    high_bytes: int = 0
    first: Place | None = None
    changed: int = 0  # words that its misreadings mend
    first_change: Place | None = None
    examples: list[tuple[int, bytes]] = field(default_factory=list)  # of those, each with its line
    digest: Digest | None = None


class Stream:
    """The text of one layout, or of the parts of a mailbox that have one label."""

    segmentation: Segmentation | None = None
    is_consistent = True  # no earlier block was labelled otherwise than its words now are
    _familiar: Familiar | None = None
    _certainty = 1.0
    _earlier = 0  # words

    def __init__(self, priors: Priors) -> None:
        self.priors = priors
        self.tracks: list[Track] = []
        self._token = object()  # an idle search may keep this, but not the stream
        self._doubts: dict[int, float] = {}
        self._foreseen: dict[bytes, Segmentation | None] = {}  # by piece
        self.latest: tuple[Words, int, bytes] | None = None  # the last labels, their words and first span

    @property
    def hypotheses(self) -> list[Hypothesis]:
        return self.segmentation.hypotheses if self.segmentation else []

    def chance(self, holds: Callable[[Hypothesis], object]) -> float:
        """The posterior probability of the hypotheses for which something holds."""
        return sum([each.chance for each in self.hypotheses if holds(each)])

    @property
    def certainty(self) -> float:
        """Given the leader, the probability that every word has its right reading."""
        return (
            self._certainty * self.is_consistent * math.prod([1 - doubt for doubt in self._doubts.values()])
        )

    @property
    def text_chance(self) -> float:
        """The probability that the leader's text is right, with its misreadings undone."""
        return self.chance(lambda each: not each.in_input | each.in_text) * self.certainty

    def bits(self, tracks: list[Track]) -> int:
        """Those of these tracks' readings, as a hypothesis has them."""
        readings = [track.reading for track in tracks]
        return sum(1 << at for at, reading in enumerate(self.hypotheses[0].readings) if reading in readings)

    def high_bytes_in(self, encoding: Encoding) -> int:
        return sum([track.high_bytes for track in self.tracks if track.reading.encoding is encoding])

    def follow(
        self, data: bytes, values: bytes, high_bytes: int, place: Place, *, is_whole: bool, is_open: bool
    ) -> bytes:
        """Searches a block with `high_bytes` bytes above 7F, which have `values`, and returns its labels.

        There is one for each span, or a single one for all. Each is a place in `tracks`. If the block
        `is_whole`, no other follows; if it `is_open`, its last character may be cut.
        """
        self.latest = None
        if data in self._foreseen:
            found, first, size = self._foreseen[data], 0, 0
        else:
            found, first, size = self._weigh(data, values, high_bytes, is_open)
        if found and not (is_whole and self._is_uniform()):
            return self._share_out(found, first, size, place)
        number = self._track_for(self.hypotheses[0].readings[0])
        self.tracks[number].high_bytes += high_bytes
        return bytes([number])

    def foresee(self, pieces: list[bytes], *, is_open: bool) -> None:
        """Weighs in one search the pieces that `follow` will get next. One search for each would be slow."""
        block = b"\n".join(pieces)
        found, first, _ = self._weigh(block, high_values(block), count_high(block), is_open)
        self._foreseen = dict.fromkeys(pieces)
        if not found:
            return
        for piece in pieces:
            words = Words(piece)
            end = first + words.count
            weighed = [span - first for span in found.weighed if first <= span < end]
            self._foreseen[piece] = found._replace(
                words=words, labels=found.labels[first:end], doubts=found.doubts[first:end], weighed=weighed
            )
            first = end

    def _weigh(
        self, data: bytes, values: bytes, high_bytes: int, is_open: bool
    ) -> tuple[Segmentation | None, int, int]:
        """The segmentation that has a block, and how many spans and bytes come before the block in it.

        There is none if the block is in the stream's one reading, like all before it.
        """
        self._foreseen = {}
        if not self.segmentation:
            self.segmentation = segment(Words(data, is_open), self.priors, values, high_bytes)
            return self.segmentation, 0, 0
        if self._is_uniform():
            self._familiar = self._familiar or Familiar()
            if not (strange := self._familiar.strange_lines(data)):
                return None, 0, 0
            self._familiar.learn(strange)
            first, _ = self._search(strange, values, high_bytes, is_open)
            if self._is_uniform():
                self._keep_words(self.segmentation, first, self._track_for(self.segmentation.readings[0]), 0)
                return None, 0, 0
        first, size = self._search(data, values, high_bytes, is_open)
        return self.segmentation, first, size

    def _is_uniform(self) -> bool:
        """Whether all words so far have one plain reading. If so, only unfamiliar lines are searched."""
        found = self.segmentation
        return bool(found and not found.labels and not found.readings[0].misreadings)

    def _search(self, data: bytes, values: bytes, high_bytes: int, is_open: bool) -> tuple[int, int]:
        """Searches the digest and a block. Returns how many spans and bytes come before the block."""
        assert self.segmentation
        kept = [b"\n".join([*track.digest.excerpts, b""]) if track.digest else b"" for track in self.tracks]
        digest, counts = b"".join(kept), [Words(each).count for each in kept]
        high_bytes += sum(track.high_bytes for track in self.tracks)
        words, start = Words(digest + data, is_open), self.segmentation.readings
        values = high_values(digest + values)
        found = self.segmentation = segment(
            words, self.priors, values, high_bytes, self._earlier, start, self._token
        )
        self.is_consistent, first = True, 0
        for track, count in zip(self.tracks, counts, strict=True):
            self._revise(track, found, range(first, first + count))
            first += count
        return first, len(digest)

    def _revise(self, track: Track, found: Segmentation, spans: range) -> None:
        """Gives a track the reading that most of its words now have."""
        labels = Counter(found.labels[spans.start : spans.stop] or b"\0")
        reading = found.readings[labels.most_common(1)[0][0]]
        if reading.misreadings != track.reading.misreadings and spans:
            self._recount(track, reading, found.words, spans)
        track.reading = reading
        for span in spans if len(labels) > 1 else ():
            if (now := found.readings[found.labels[span]]) != reading:
                word = found.words.block[slice(*found.words.place(span))]
                self.is_consistent &= now.text(word) == reading.text(word)

    def _recount(self, track: Track, reading: Reading, words: Words, spans: range) -> None:
        """Earlier words turn out to be garbled. Only those of the digest can still be counted."""
        kept = (words.block[slice(*words.place(span))][:SCORED_BYTES] for span in spans)
        changed = [word for word in kept if reading.text(word) != reading.as_it_is.text(word)]
        track.changed, track.first_change = len(changed), track.first if changed else None
        track.examples = [(track.first.line, word) for word in changed[:1] if track.first]

    def _track_for(self, reading: Reading) -> int:
        for number, track in enumerate(self.tracks):
            if track.reading == reading:
                return number
        if len(self.tracks) == _MOST_TRACKS:
            self._certainty = 0.0
            return 0
        self.tracks.append(Track(reading))
        return len(self.tracks) - 1

    def _share_out(self, found: Segmentation, first: int, size: int, place: Place) -> bytes:
        """Credits each track with its words of the block, which follows `first` spans and `size` bytes."""
        words, numbers, text = found.words, bytearray(256), text_for(SCORED_BYTES)
        block = words.block[size:]

        def place_of(span: int) -> Place:
            return place_in(block, place, skip_ascii(words.block, words.place(span)[0]) - size)

        for label, reading in enumerate(found.readings):
            share = Share(words, first, found.labels, label, NUMBERS[reading], text)
            if share.first < 0:
                continue
            numbers[label] = self._track_for(reading)
            track = self.tracks[numbers[label]]
            track.high_bytes += share.high_bytes
            track.changed += share.changed
            track.first = track.first or place_of(share.first)
            for span in share.examples[: _MOST_EXAMPLES - len(track.examples)]:
                (start, end), where = words.place(span), place_of(span)
                track.first_change = track.first_change or where
                track.examples.append((where.line, words.block[start : min(end, start + SCORED_BYTES)]))
            self._keep_words(found, first, numbers[label], label)
        if not found.labels:
            return bytes(numbers[:1])
        note_doubts(words, first, found.doubts, self._doubts)
        if len(self._doubts) > _MOST_DOUBTS:
            self._certainty *= math.prod([1 - doubt for doubt in self._doubts.values()])
            self._doubts.clear()
        labels = found.labels.translate(numbers)
        self.latest = words, first, labels
        return labels[first:]

    def _keep_words(self, found: Segmentation, first: int, number: int, label: int) -> None:
        """Adds to a track's digest from the spans with this label. A word's doubt must outlast its block."""
        track, words = self.tracks[number], found.words
        digest = track.digest = track.digest or Digest(_WORDS_A_BYTE)
        digest.add(words, first, found.labels, label, REACH)
        if len(found.readings) > 1 or 1 - found.hypotheses[0].chance > _DOUBTFUL:
            for span in found.weighed:
                is_own = span >= first and (not found.labels or found.labels[span] == label)
                if is_own and len(digest.excerpts) < _MOST_KEPT:
                    digest.keep(words, span)
        self._earlier += 0 if label else words.count - first
