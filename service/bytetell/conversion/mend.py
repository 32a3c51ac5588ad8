"""Mends text that is already decoded, by the same search as a conversion. It sees through escapes."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator

from bytetell.conversion.decode import MARK, Losses, render, word_texts
from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.mixture import garblings_of
from bytetell.detector.decide.pieces import safe_end
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.decide.scans import BLOCK_SIZE
from bytetell.detector.decide.tracks import Stream
from bytetell.detector.facts import Place, place_in
from bytetell.detector.model import knowledge
from bytetell.encodings.catalogue import UTF8
from bytetell.encodings.notation import Unescaped, last_border
from bytetell.kernel.counts import count_high, high_values
from bytetell.kernel.words import Words
from bytetell.options import Options

_NO_OPTIONS = Options()
# `ungarble` has no gate, and harming right text is taken to be nine times as bad as leaving garbled text.
_WORTH_THE_RISK = 0.9
_MOST_PASSES = 4
_REPLACEMENT = "\ufffd"


def ungarble(text: str) -> str:
    """`text` with its misreadings undone, such as `KÃ¶ln` for `Köln`. All other text is left alone."""
    if not isinstance(text, str):
        raise TypeError(f"ungarble mends a str, not {type(text).__name__}")
    # Mending one fault can bare another, where layers are uneven or bytes were lost.
    for _ in range(_MOST_PASSES):
        if (mended := _ungarbled(text)) == text:
            break
        text = mended
    return text


def _ungarbled(text: str) -> str:
    if text.isascii() and "&" not in text and "\\u" not in text:
        return text
    try:
        data = text.encode()
    except UnicodeEncodeError:  # lone surrogates stay, and the text between them is mended
        return re.sub("[^\ud800-\udfff]+", lambda stretch: _ungarbled(stretch[0]), text)
    mending = Mending(lambda _: [data], _NO_OPTIONS, with_json=True)
    if not mending.is_needed or mending.chance_of_garbling < _WORTH_THE_RISK:
        return text
    mended = b"".join(mending.texts()).decode()
    return mended if data.startswith(MARK) else mended.lstrip("\ufeff")


class Mending:
    """Weighs all of a UTF-8 text once, and then gives it mended as often as it is asked.

    `source` gives the text from its start each time. Places in it count from the offset `start`.
    """

    replacements = 0  # the U+FFFD of the mended text, escaped or not, once `texts` has run

    def __init__(
        self,
        source: Callable[[Losses | None], Iterable[bytes]],
        options: Options,
        *,
        with_json: bool,
        start: int = 0,
    ) -> None:
        self._source, self._with_json, self._start = source, with_json, Place(start, 1)
        stream = self._stream = Stream(priors_for(knowledge(), options, Hints(), UTF8))
        self._labels: list[bytes] = []  # by block. Compressed, since a long text has millions of words.
        for block, place, is_whole in self._blocks(None):
            labels, text = b"", block.text
            if high_bytes := count_high(text):
                labels = stream.follow(
                    text, high_values(text), high_bytes, place, is_whole=is_whole, is_open=False
                )
            self._labels.append(zlib.compress(labels, 1) if len(labels) > 1 else labels)
        readings = [track.reading for track in stream.tracks]
        self._readings = [each.as_it_is if each.is_beyond_mending else each for each in readings]
        self.is_needed = any(track.changed and not track.reading.is_beyond_mending for track in stream.tracks)

    @property
    def confidence(self) -> float:
        """The probability that the mended text is the one that was written."""
        tracks = self._stream.tracks
        if any(track.changed and track.reading.is_beyond_mending for track in tracks):
            return 0.0
        return self._stream.text_chance if tracks else 1.0

    @property
    def chance_of_garbling(self) -> float:
        """The probability that any of the text was misread."""
        return self._stream.chance(lambda each: any(reading.misreadings for reading in each.readings))

    def _blocks(self, losses: Losses | None) -> Iterator[tuple[Unescaped, Place, bool]]:
        """Each with its place, and whether it is the only one. Chunks have no say in where they end."""
        waiting, place = bytearray(), self._start
        for chunk in self._source(losses):
            waiting += chunk
            while len(waiting) > BLOCK_SIZE:
                block = bytes(waiting[:BLOCK_SIZE])
                block = block[: safe_end(block, UTF8)]
                block = block[: last_border(block)]
                yield Unescaped(block, with_json=self._with_json), place, False
                place = place_in(block, place, len(block))
                del waiting[: len(block)]
        yield Unescaped(bytes(waiting), with_json=self._with_json), place, place is self._start

    def texts(self, losses: Losses | None = None) -> Iterator[bytes]:
        """The mended text. What it changes is written in the notation that it came in."""
        replacements = 0
        for (block, place, _), packed in zip(self._blocks(losses), self._labels, strict=True):
            labels = zlib.decompress(packed) if len(packed) > 1 else packed
            if not labels:
                yield block.source
                continue
            rendered = render(block.text, labels, self._readings)
            replacements += rendered.utf8.count(_REPLACEMENT.encode())
            if losses is not None and rendered.lost:
                first = place_in(block.source, place, block.in_source(rendered.first_lost))
                losses.add(rendered.lost, rendered.lost_bytes, *first)
            if block.has_escapes:
                words = Words(block.text)
                changes = word_texts(words, labels, self._readings, range(words.count)).items()
                yield block.edited([(*words.place(span), text) for span, text in changes])
            else:
                yield rendered.utf8
        self.replacements = replacements

    def applied_to(self, decision: Decision) -> Decision:
        """The decision on the source, with the garblings that were found here and the confidence in them."""
        first = min(each.first for each in decision.garblings)  # the scan knows its offset in the input
        garblings = tuple(each._replace(first=first) for each in garblings_of([self._stream]))
        return decision._replace(garblings=garblings, mending_confidence=self._stream.text_chance)
