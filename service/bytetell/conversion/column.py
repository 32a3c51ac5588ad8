"""Reads each value's text, and the chance that it is right, off the posterior over its block."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import prod
from operator import ne
from typing import NamedTuple

from bytetell.conversion.accents import normalised
from bytetell.conversion.decode import word_texts
from bytetell.detector.decide.column import Block, weigh_column
from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.readings import Reading
from bytetell.detector.decide.segmentation import Labelling
from bytetell.streams import Pause

Edit = tuple[int, int, str]  # the text of a range of bytes

PADDING = b"\0 "
# The first blank after a misread lead byte may be the rest of its letter, as in `voilÃ `.
_LEADS = tuple(lead.encode() for lead in "ÃÅÐ")


class Judgement(NamedTuple):
    """What is found of one value. All that lies between its edits is UTF-8."""

    number: int
    edits: list[Edit]
    confidence: float
    is_mended: bool  # a misreading is undone


def judge_column(
    values: list[bytes], priors: Priors, pause: Pause | None, *, ungarble: bool = True
) -> Iterator[Judgement]:
    """Leaves out the values that surely are right UTF-8. Each must have a byte above 7F."""
    cores = [value.strip(PADDING) for value in values]
    if cores == values:
        for block in weigh_column(values, priors, pause):
            yield from _Judge(block, ungarble).judgements()
        return
    owners: dict[bytes, list[int]] = defaultdict(list)
    for number, (value, core) in enumerate(zip(values, cores, strict=True)):
        owners[core + b" " if core.endswith(_LEADS) and core + b" " in value else core].append(number)
    cores = list(owners)
    for block in weigh_column(cores, priors, pause):
        for found in _Judge(block, ungarble).judgements():
            for number in owners[cores[found.number]]:
                shift = len(values[number]) - len(values[number].lstrip(PADDING))
                edits = [(start + shift, end + shift, text) for start, end, text in found.edits]
                yield found._replace(number=number, edits=edits)


def edited(value: bytes, edits: list[Edit]) -> str:
    pieces: list[str] = []
    kept_from = 0
    for start, end, text in edits:
        pieces += value[kept_from:start].decode(), text
        kept_from = end
    return "".join([*pieces, value[kept_from:].decode()])


class _Judge:
    def __init__(self, block: Block, ungarble: bool) -> None:
        self._block, self._ungarble = block, ungarble
        self._leader = block.posterior[0]
        self._texts = self._texts_in(self._leader, range(block.first_span, block.words.count))

    def _as_written(self, reading: Reading) -> Reading:
        return reading if self._ungarble and not reading.is_beyond_mending else reading.as_it_is

    def _texts_in(self, labelling: Labelling, spans: Iterable[int]) -> dict[int, str]:
        readings = list(map(self._as_written, labelling.readings))
        return word_texts(self._block.words, labelling.labels, readings, spans)

    def _disputed(self, labelling: Labelling) -> list[int]:
        """The spans whose text is not the leader's, if this labelling is the true one."""
        leader, labels = self._leader, labelling.labels
        is_lost = [
            each.fault == "unknown" or (self._ungarble and each.is_beyond_mending)
            for each in labelling.readings
        ]
        spans = self._block.spans(labels.translate(bytes(is_lost).ljust(256))) if any(is_lost) else []
        if labelling is leader:
            return spans
        places = bytes(
            leader.readings.index(each) if each in leader.readings else 255 for each in labelling.readings
        )
        others = self._block.spans(map(ne, labels.translate(places.ljust(256)), leader.labels))
        texts = self._texts_in(labelling, others)
        return spans + [span for span in others if texts.get(span) != self._texts.get(span)]

    def _doubts(self) -> dict[int, float]:
        """By value, the chance that the leader's text for it is wrong."""
        doubts: dict[int, float] = defaultdict(float)
        for labelling in self._block.posterior:
            # Words that would change together have one doubt, which counts once.
            of_words: dict[int, set[float]] = defaultdict(set)
            for span in self._block.spans(labelling.doubts):
                of_words[self._block.owner(span)].add(labelling.doubts[span])
            for span in self._disputed(labelling):
                of_words[self._block.owner(span)].add(1.0)
            for value, own in of_words.items():
                doubts[value] += labelling.chance * (1 - prod([1 - doubt for doubt in own]))
        return doubts

    def judgements(self) -> Iterator[Judgement]:
        block, leader, doubts = self._block, self._leader, self._doubts()
        mends = [bool(self._as_written(reading).misreadings) for reading in leader.readings]
        composes = [self._as_written(reading).written_in.has_separate_accents for reading in leader.readings]
        edits: dict[int, list[Edit]] = defaultdict(list)
        mended = set()
        for span, text in self._texts.items():
            value, (start, end) = block.owner(span), block.words.place(span)
            if block.words.block[end - 1] == 0x0A:  # it may stand for a NUL, or be no part of the value
                end, text = end - 1, text.removesuffix("\n")
            text = normalised(text) if composes[leader.labels[span]] else text
            edits[value].append((start - block.starts[value], end - block.starts[value], text))
            if mends[leader.labels[span]]:
                mended.add(value)
        for value in edits.keys() | doubts.keys():
            confidence = max(1 - doubts.get(value, 0.0), 0.0)
            yield Judgement(block.numbers[value], edits.get(value, []), confidence, value in mended)
