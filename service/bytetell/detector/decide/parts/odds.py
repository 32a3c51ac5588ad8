"""What a further reading is worth: how much cheaper it makes the best path, less what it costs to open."""

import math
from array import array
from functools import cached_property

from bytetell.detector.decide.chains import LEFT_CONTROLS, MACINTOSH, Chain, Misreading
from bytetell.detector.decide.priors import Priors
from bytetell.detector.model import STEPS_PER_NAT, steps
from bytetell.encodings.catalogue import UTF8, WINDOWS_1252
from bytetell.kernel.path import CHANGED, MOST_READINGS, WAY, Path
from bytetell.kernel.reading import Reading
from bytetell.kernel.score import Scorer
from bytetell.kernel.words import Words

_BLOCKS_A_WAY = 16  # for so many blocks of a long input, readings are taken to alternate as they did
_EVEN = math.log(2)


def _misreading_cost(misreading: Misreading, priors: Priors) -> float:
    """Nats against one layer of garbling."""
    fitted = priors.knowledge.fitted
    if misreading == LEFT_CONTROLS:
        return fitted.open_controls
    cost = fitted.open_lossy * misreading.is_lossy
    cost += fitted.open_elsewhere * (misreading.read_as is not WINDOWS_1252)
    if misreading.written_in is UTF8:
        return cost + fitted.open_garbled
    return cost + fitted.open_misread_page + priors.of_any_text.rarity(misreading.written_in)


def _garbling_cost(chain: Chain, priors: Priors) -> float:
    """Garbling once makes garbling again likely, so further layers are cheap."""
    costs = [_misreading_cost(misreading, priors) for misreading in chain.misreadings]
    if chain.written_in is chain.encoding is MACINTOSH:  # its page is the file's own, and so no new guess
        return priors.knowledge.fitted.open_misread_page
    if chain.encoding is MACINTOSH or (chain.misreadings[0].written_in is MACINTOSH and len(costs) > 1):
        return costs[-1] + priors.knowledge.fitted.open_elsewhere
    return max(costs) + priors.knowledge.fitted.open_layer * (len(costs) - 1)


class PathOdds:
    """`start` is the reading that the text before ended in, and `blocks` how many there have been."""

    start: Chain | None = None
    blocks = 0
    certainty = 1.0  # that the last labels give the right text
    _way: tuple[list[Chain], int] | None = None  # of the last labels

    def __init__(self, scorer: Scorer, priors: Priors) -> None:
        self._scorer, self._priors, self._fitted = scorer, priors, priors.knowledge.fitted
        self._costed: tuple[Words | None, dict[frozenset[Chain], tuple[int, int]]] = None, {}

    @cached_property
    def _path(self) -> Path:
        return Path(self._scorer, self._priors.knowledge.languages)

    def opening(self, chain: Chain, others: list[Chain]) -> float:
        """Nats against one more reading. A long input has many places in which to find one by chance."""
        fitted, chance = self._fitted, math.log(max(self.blocks, 1))
        if chain.misreadings:
            known = [_garbling_cost(other, self._priors) for other in others if other.misreadings]
            if not known:
                return _garbling_cost(chain, self._priors) + chance
            # A misread code page is a second guess, and so never as cheap as one more layer of UTF-8.
            is_guess = chain.written_in is not UTF8 and chain.misreadings[-1] != LEFT_CONTROLS
            least = fitted.open_misread_page if is_guess else fitted.open_layer
            return max(_garbling_cost(chain, self._priors) - max(known), least) + chance
        pages = {other.part for other in others if other.part.kind != "utf8"}
        if chain.part in pages:
            return fitted.open_layer
        if not pages and chain.part in self._priors.options.include:
            return 0.0  # the caller expects this page
        if chain.part.kind == "utf8" or not pages:
            return fitted.open_utf8
        return fitted.open_page + self._priors.rarity(chain.part) + chance

    def of(self, chain: Chain, others: list[Chain], words: Words, spans: list[int] | None = None) -> float:
        """The log odds that the words, or some spans of them, need this reading beside the others."""
        if chain.misreadings and chain.as_it_is() not in others and len(others) + 2 <= MOST_READINGS:
            others = [*others, chain.as_it_is()]  # it must earn its place by what it mends
        without, having = (
            self._cheapest(words, spans, chains) if spans else self._of_block(words, chains)
            for chains in (others, [*others, chain])
        )
        if without[0] <= having[0]:
            return -math.inf
        gain = (without[0] - having[0]) / STEPS_PER_NAT / self._fitted.path_temperature
        return gain - self.opening(chain, others)

    def is_far_worse(self, chains: list[Chain], others: list[Chain], words: Words) -> bool:
        """Whether the words cost more in `chains` than in `others`, by what would pay for one more page."""
        loss = self._of_block(words, list(dict.fromkeys(chains)))[0] - self._of_block(words, others)[0]
        return loss > steps(2 * self._fitted.open_page * self._fitted.path_temperature)

    def labels(self, words: Words, chains: list[Chain]) -> bytes:
        """Each span's reading. There are none where all is in one encoding."""
        if len(chains) == 1 and not chains[0].misreadings:
            return b""
        if not self._way or self._way[0] != chains or self.certainty < 1 or self.blocks % _BLOCKS_A_WAY < 2:
            self._way = chains, self._of_block(words, chains)[1]
        used = [chain for chain in chains if not self._is_idle(chain, chains, words)]
        changes = self._ways(words, chains)[1][WAY * self._way[1] :][:WAY]
        readings, home, start = self._arguments(used)
        labels = self._path.label(words, readings, home, changes, start)
        self.certainty = self._path.certainty
        if len(used) == len(chains):
            return labels
        numbers = bytes(map(chains.index, used)).ljust(CHANGED)
        return labels.translate(numbers + bytes(number | CHANGED for number in numbers))

    def _is_idle(self, chain: Chain, chains: list[Chain], words: Words) -> bool:
        """Beside a misread code page, the text as it is must earn its place: most such files have none."""
        others = [other for other in chains if other != chain]
        if not any(
            other.misreadings and other.written_in is not UTF8 and other.as_it_is() == chain
            for other in others
        ):
            return False
        gain = self._of_block(words, others)[0] - self._of_block(words, chains)[0]
        return gain < steps(self._fitted.open_utf8 * self._fitted.path_temperature)

    def _ways(self, words: Words, chains: list[Chain]) -> tuple[list[float], "array[int]"]:
        """How readings may take turns: in blocks, by row or by field.

        Each way has its cost in nats, and in steps that of a change between words, fields and lines, then
        that of none.
        """
        fitted = self._fitted
        pages = {chain.written_in for chain in chains if chain.written_in.kind in ("single", "multi")}
        is_between_pages = len(pages) > 1 or any(c.misreadings and c.written_in in pages for c in chains)
        inside = fitted.change_in_line if is_between_pages else 0.0
        rare = fitted.change + math.log(words.distinct + 1)
        costs, changes = [0.0], [rare + 2 * inside, rare + inside, rare, 0, 0, 0]
        if len(chains) > 1:
            costs += fitted.by_row + inside, fitted.by_field + inside
            changes += rare + 2 * inside, rare + inside, _EVEN, 0, 0, _EVEN
            changes += fitted.by_row + 2 * inside, _EVEN + inside, _EVEN, 0, _EVEN, _EVEN
        return costs, array("i", map(steps, changes))

    def _arguments(self, chains: list[Chain]) -> tuple[list[Reading], "array[int]", int]:
        home = array("h")
        for chain in chains:
            home += self._priors.home(chain.written_in)
        start = chains.index(self.start) if self.start in chains else -1
        return [chain.reading for chain in chains], home, start

    def _cheapest(self, words: Words, spans: list[int], chains: list[Chain]) -> tuple[int, int]:
        """The cost of the best path through these readings, and the number of its way."""
        readings, home, start = self._arguments(chains)
        costs, changes = self._ways(words, chains)
        paths = self._path.cost(words, spans, readings, home, changes, start)
        temperature = self._fitted.path_temperature
        return min((paths[way] + steps(cost * temperature), way) for way, cost in enumerate(costs))

    def _of_block(self, words: Words, chains: list[Chain]) -> tuple[int, int]:
        """The same for all of a block, in which a repeated word counts once."""
        if words is not self._costed[0]:
            self._costed = words, {}
        known, key = self._costed[1], frozenset(chains)
        if key not in known:
            known[key] = self._cheapest(words, words.distinct_spans(), chains)
        return known[key]
