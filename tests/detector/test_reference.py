"""The search takes short cuts. On small inputs, they must not change the answer."""

import random
from functools import cache
from statistics import fmean

import pytest

from bytetell.detector.decide.segmentation import segment
from bytetell.kernel.counts import count_high, high_values
from bytetell.kernel.words import Words
from tests.conversion.checks import misread
from tests.detector.phrases import PHRASES
from tests.detector.reference import Reference, plain_priors

SEEDS = range(12)
TIE = 0.35  # nats: two steps of the kernel's rounding
MOST_DIFFERENCE, MOST_MEAN_DIFFERENCE = 0.05, 0.01  # in confidence
NOT_BYTEWISE = {"iso2022_jp", "iso2022_kr", "hz", "cp037", "cp273", "cp424", "cp875", "cp1026"}


def some_words(chance):
    """A few words beyond ASCII, and a code page that has them."""
    text, codecs = chance.choice(list(PHRASES.values()))
    words = text.split() if text.count(" ") > 1 else [text[at : at + 4] for at in range(0, len(text), 4)]
    start = chance.choice([at for at, word in enumerate(words) if not word.isascii()])
    codec = chance.choice([codec for codec in codecs.split() if codec not in NOT_BYTEWISE])
    return " ".join(words[start : start + chance.randint(1, 4)]) + "\n", codec


def clean(chance):
    text, codec = some_words(chance)
    return text.encode(chance.choice([codec, codec, "utf-8"]))


def mixed(chance):
    (one, first), (other, second) = some_words(chance), some_words(chance)
    return one.encode(first) + other.encode(chance.choice([second, "utf-8", "utf-8"]))


def garbled(chance):
    text, codec = some_words(chance)
    page, written_in = chance.choice([("cp1252", "utf-8"), ("mac-roman", "utf-8"), ("cp1252", codec)])
    return (misread(text, page, written_in=written_in) + chance.choice(["", text])).encode()


@cache
def compared(kind, seed):
    """The input, both confidences, and the gap and the readings of the best rival with another text."""
    data = kind(random.Random(seed))
    found = segment(Words(data), plain_priors(), high_values(data), count_high(data))
    confidence = sum(each.chance for each in found.hypotheses if not each.in_text)
    return data, confidence, *Reference(data).judge(found.readings)


MISSED = {(mixed, 4)}
kinds = pytest.mark.parametrize("kind", [clean, mixed, garbled], ids=lambda kind: kind.__name__)


@kinds
@pytest.mark.parametrize("seed", SEEDS)
def test_no_reading_or_pair_beats_what_the_search_finds(kind, seed, request):
    if (kind, seed) in MISSED:
        request.applymarker(pytest.mark.xfail(strict=True, reason="a pair is half a nat better"))
    data, _, _, gap, rival = compared(kind, seed)
    assert gap > -TIE, (data, rival)


@kinds
def test_the_confidence_is_nearly_the_exhaustive_one(kind):
    differences = {data: abs(ours - right) for data, ours, right, *_ in (compared(kind, s) for s in SEEDS)}
    assert {data: each for data, each in differences.items() if each > MOST_DIFFERENCE} == {}
    assert fmean(differences.values()) <= MOST_MEAN_DIFFERENCE
