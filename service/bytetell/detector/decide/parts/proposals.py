"""Proposes other readings for the words that fit worst. The path decides whether any of them is there."""

import math
from collections.abc import Iterator
from functools import lru_cache

from bytetell.detector.decide.chains import (
    LEFT_CONTROLS,
    MACINTOSH,
    UTF16LE,
    Chain,
    Misreading,
    chain_of,
    inverse,
    through_a_mac,
)
from bytetell.detector.decide.guess import (
    Opinion,
    Surroundings,
    surroundings,
    with_kin,
)
from bytetell.detector.decide.parts.odds import PathOdds
from bytetell.detector.decide.parts.remains import has_remains
from bytetell.detector.decide.priors import Priors
from bytetell.detector.model import STEPS_PER_NAT, numbers, steps
from bytetell.encodings.catalogue import BY_NAME, CESU8, UTF8, WINDOWS_1252, Encoding
from bytetell.kernel.combine import Guess
from bytetell.kernel.counts import count_high, high_values
from bytetell.kernel.posterior import Posterior
from bytetell.kernel.reading import Reading
from bytetell.kernel.score import Scorer
from bytetell.kernel.screen import Screen
from bytetell.kernel.words import Words

# What programs misread text as, commonest first: the pages of Windows, the Mac and DOS consoles.
_READ_AS = [
    BY_NAME[name]
    for name in (
        *("windows-1252", "macintosh", "IBM437", "IBM850", "windows-1251", "windows-1250", "IBM866", "GBK"),
        *("Shift_JIS", "windows-1256", "KOI8-R", "EUC-KR", "Big5", "windows-1254", "windows-1253", "IBM852"),
        *(
            "windows-1257",
            "windows-1255",
            "windows-874",
            "windows-1258",
            "ISO-8859-2",
            "ISO-8859-15",
            "IBM775",
        ),
        *("IBM857", "IBM737", "x-mac-cyrillic", "x-mac-ce"),
    )
]
_PAGES_READ_AS = _READ_AS[:11]  # each of these costs a whole guess
# Western text has so few accents that it stays near to real text when misread, and so earns no guess.
_WESTERN_MISREADINGS = [Misreading(WINDOWS_1252, page) for page in _READ_AS[1:6]]
_LOAD_FILE_QUOTE = "\x14þ".encode()  # a delimiter, and so no letter in any page
_MOST_LAYERS = 4
_RUNS, _MOST_PROPOSALS = 4, 8
_MILD_SUSPECTS = 2  # with their neighbours, about the words that a guess starts from
_EXPLAINS_ALL = 0.75  # of the suspects: a reading that betters so many is tried before any page is guessed
_FAR_OFF = 2  # times a suspicious excess. Text that was misread as anything but Western is gibberish.

_Gain = tuple[tuple[float, int, int], Chain, list[int]]  # a rank, the reading, and the spans that it betters


@lru_cache(maxsize=256)
def _with_utf8_undone(chain: Chain) -> list[Chain]:
    """Each way in which the text of `chain` may be garbled UTF-8."""
    if len(chain.misreadings) == _MOST_LAYERS or chain.is_lossy or chain.strays:
        return []
    # UTF-8 that was read and saved in the same page is simply UTF-8.
    is_unicode = chain.encoding.kind not in ("single", "multi")
    pages = (
        _READ_AS if is_unicode or chain.misreadings else [p for p in _READ_AS[:7] if p is not chain.encoding]
    )
    found = [chain.undoing(Misreading(UTF8, page)) for page in pages]
    if is_unicode and not chain.misreadings:
        lossy = [page for page in _READ_AS if page is WINDOWS_1252 or page.kind == "multi"]
        found += [chain.undoing(Misreading(UTF8, page, is_lossy=True)) for page in lossy]
        found += [
            chain.undoing(*[Misreading(UTF8, WINDOWS_1252)] * 2),  # half way may be no better
            chain.undoing(LEFT_CONTROLS),
            through_a_mac(chain, WINDOWS_1252),
            through_a_mac(chain, UTF8),
            chain.undoing(Misreading(UTF8, UTF16LE)),
        ]
    return found


@lru_cache(maxsize=256)
def _by_structure(
    chains: tuple[Chain, ...], priors: Priors, is_bytewise: bool, with_pages: bool
) -> tuple[list[Chain], list[Reading]]:
    """The readings that need no guess. Most take valid UTF-8, so trying one on a word is nearly free."""
    found = []
    if is_bytewise:
        found += [chain_of(encoding) for encoding in (UTF8, CESU8) if priors.options.allows(encoding)]
        if chain_of(UTF8) in chains:
            found += [chain_of(UTF8, (), c.encoding) for c in chains if c.encoding.kind == "single"]
        if with_pages and priors.options.allows(MACINTOSH) and not priors.options.encoding:
            found.append(through_a_mac(chain_of(MACINTOSH)))
        if chain_of(MACINTOSH) in chains:  # its own text may have come back from Windows
            found.append(chain_of(MACINTOSH).undoing(Misreading(MACINTOSH, WINDOWS_1252)))
    found += [undone for chain in chains for undone in _with_utf8_undone(chain)]
    may_be_utf8 = is_bytewise and not with_pages and priors.options.allows(UTF8)
    for chain in filter(_is_plain_unicode, (*chains, *[chain_of(UTF8)] * may_be_utf8)):
        found += map(chain.undoing, _WESTERN_MISREADINGS)
    found = [chain for chain in dict.fromkeys(found) if chain not in chains]
    return found, [chain.reading for chain in found]


class Proposer:
    """For one block, as the readings so far label it."""

    def __init__(
        self,
        scorer: Scorer,
        priors: Priors,
        words: Words,
        screen: Screen,
        chains: list[Chain],
        odds: PathOdds,
        tried: set[Chain],
    ) -> None:
        self._scorer, self._priors, self._words, self._screen = scorer, priors, words, screen
        self._chains = tuple(chains)
        self._odds, self._tried = odds, tried

    def proposals(
        self, kin: Opinion | None, is_bytewise: bool, with_pages: bool
    ) -> Iterator[tuple[Chain, list[int]]]:
        """The likeliest first, each with the spans that it betters.

        Code pages are only proposed `with_pages`: valid UTF-8 is in none.
        """
        suspects = self._screen.suspects
        ranked = self._gains(suspects, *_by_structure(self._chains, self._priors, is_bytewise, with_pages))
        tried = None
        if ranked and len(min(ranked)[2]) >= _EXPLAINS_ALL * len(suspects):
            _, tried, better = min(ranked)
            yield tried, better
        judged, pages = self._pages_for_runs(kin, with_pages)
        ranked += self._gains(judged, pages, [chain.reading for chain in pages])
        covered: set[int] = set()
        for _, chain, better in sorted(ranked)[:_MOST_PROPOSALS]:
            if not covered.issuperset(better):  # else a likelier reading betters the same words
                covered.update(better)
                if chain is not tried:
                    yield chain, better

    def _pages_for_runs(self, kin: Opinion | None, with_pages: bool) -> tuple[list[int], list[Chain]]:
        """Guesses again on the worst runs of words. Returns the suspicious spans, and the new readings."""
        plain = list(filter(_is_plain_unicode, self._chains))
        least = steps(numbers.RUN_SUSPICION)
        judged = set(self._screen.suspects)
        found: list[Chain] = []
        runs = self._screen.worst_runs(_RUNS, least) if plain or with_pages else []
        if plain and not with_pages and not runs:
            # Turkish misread as Western looks Icelandic, and Czech Italian: no run of it is very bad.
            runs = [(self._screen.neighbourhood(self._screen.suspects[:_MILD_SUSPECTS]), 0)]
        for spans, excess in runs:
            judged.update(spans)
            excerpts = list(map(self._words.excerpt, spans))
            found += self._other_pages(spans, excerpts, kin) if with_pages else ()
            if plain and (valid := list(filter(_is_utf8, excerpts))):
                found += self._misread_pages(plain[0], valid, is_far_off=excess > _FAR_OFF * least)
        return sorted(judged), [chain for chain in dict.fromkeys(found) if chain not in self._chains]

    def _gains(self, spans: list[int], chains: list[Chain], readings: list[Reading]) -> list[_Gain]:
        ranked = []
        for gain, number, better in self._screen.gains(spans, readings) if chains else ():
            chain = chains[number]
            if chain in self._tried:
                continue
            nats = gain / STEPS_PER_NAT - self._odds.opening(chain, list(self._chains))
            if nats > self._priors.knowledge.fitted.least_gain:
                ranked.append(((-nats, number, len(chains)), chain, better))
        return [gain for gain in ranked if not (gain[1].is_lossy and _needs_no_loss(gain, ranked))]

    def _best_pages(self, data: bytes, around: Surroundings, priors: Priors) -> list[Encoding]:
        words = Words(data)
        if not words.count:
            return []
        guess = Guess(self._scorer, words, priors.pages.candidates, around.odds, high_values(data))
        guess.beam = steps(numbers.PROPOSAL_BEAM)
        guess.take_spread()
        guess.settle()
        close = math.exp(-numbers.PROPOSAL_BEAM)
        return [
            priors.pages.encodings[number] for chance, number in Posterior(guess).texts[:2] if chance > close
        ]

    def _around(self, span: int, data: bytes, count: int) -> Surroundings:
        high_bytes = count_high(data)
        return surroundings(self._scorer, self._priors, self._words, span, high_bytes, count)

    def _other_pages(self, spans: list[int], excerpts: list[bytes], kin: Opinion | None) -> Iterator[Chain]:
        has_utf8 = chain_of(UTF8) in self._chains
        if has_utf8:
            excerpts = [word for word in excerpts if not _is_utf8(word)]
        data = b"\n".join(excerpts)
        around = self._around(spans[len(spans) // 2], data, len(excerpts))
        around = with_kin(around, kin, self._priors) if kin else around
        yield from map(chain_of, self._best_pages(data, around, self._priors))
        if has_utf8 and (strays := without_utf8(data)) != data:
            pages = self._best_pages(strays, around, self._priors)
            yield from (chain_of(UTF8, (), page) for page in pages if page.has_table)

    def _misread_pages(self, plain: Chain, excerpts: list[bytes], *, is_far_off: bool) -> Iterator[Chain]:
        texts = [text for word in excerpts if not has_remains(text := word.decode(errors="replace"))]
        if _LOAD_FILE_QUOTE in self._words.block:
            texts = [text.replace("þ", "") for text in texts]
        tried = set()
        for read_as in _PAGES_READ_AS if is_far_off else [WINDOWS_1252]:
            written = [data for text in texts if (data := as_written(text, read_as))]
            data = b"\n".join(written)
            if written and 2 * len(written) >= len(texts) and data not in tried:
                tried.add(data)
                priors = self._priors.of_any_text
                around = surroundings(self._scorer, priors, Words(data), 0, count_high(data), len(written))
                for page in self._best_pages(data, around, priors):
                    if page is not read_as:
                        yield plain.undoing(Misreading(page, read_as))


def _is_plain_unicode(chain: Chain) -> bool:
    """Only such text is tried as one code page that was misread as another."""
    return chain.part.kind not in ("single", "multi") and not chain.misreadings


def _needs_no_loss(lossy: _Gain, ranked: list[_Gain]) -> bool:
    """Whether the same misreading betters as many words with nothing lost."""
    _, chain, better = lossy
    whole = tuple(each._replace(is_lossy=False) for each in chain.misreadings)
    return any(other.misreadings == whole and len(spans) >= len(better) for _, other, spans in ranked)


def _is_utf8(word: bytes) -> bool:
    return not UTF8.decoding.transcode(word, False).bad_places


def without_utf8(data: bytes) -> bytes:
    """The stray bytes among their ASCII neighbours, with an e for each letter that is UTF-8."""
    text = data.decode(errors="surrogateescape")
    kept = (c if c.isascii() or "\udc80" <= c <= "\udcff" else "e" if c.isalpha() else " " for c in text)
    return "".join(kept).encode(errors="surrogateescape")


def as_written(text: str, read_as: Encoding) -> bytes | None:
    """The bytes that gave `text` when they were read as this page, if any can have."""
    table, written = inverse(read_as, False), bytearray()
    for point in map(ord, text):
        code = point if point < 0x80 else table[point] if point <= 0xFFFF else 0
        if point and not code:
            return None
        written += code.to_bytes(1 + (code > 0xFF))
    return bytes(written)
