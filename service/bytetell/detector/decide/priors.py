"""How likely each reading and language is before the text is read. Every hint enters here, and only here."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from bytetell.detector.decide.readings import OFTEN_READ_AS, PAGES, READINGS, Reading, traits
from bytetell.detector.model import Knowledge, numbers, steps
from bytetell.encodings.catalogue import ASCII, BY_NAME, CATALOGUE, CESU8, UTF8, WINDOWS_1252, Encoding
from bytetell.encodings.languages import COLUMN, LANGUAGES, iso_code
from bytetell.kernel import priors as kernel
from bytetell.options import Options

# Encodings that people name for one another.
_FAMILIES = [
    "ISO-8859-1 windows-1252 ISO-8859-15",
    "ISO-8859-2 windows-1250",
    "ISO-8859-7 windows-1253",
    "ISO-8859-8 windows-1255",
    "ISO-8859-9 windows-1254",
    "ISO-8859-13 windows-1257",
    "TIS-620 ISO-8859-11 windows-874",
    "IBM437 IBM850 IBM00858",
    "KOI8-R KOI8-U",
    "GBK gb18030",
    "Big5 Big5-HKSCS",
]
_RELATIVES = {name: family.split() for family in _FAMILIES for name in family.split()}
_NEVER_USED = 1e-12  # ASCII reads no word, but a caller may name it
_TRAITS = bytes(map(traits, READINGS))


class Hints(NamedTuple):
    """What an input shows of its encoding before any word is weighed."""

    marked: Encoding | None = None
    declared: tuple[Encoding, ...] = ()
    suggested: tuple[Encoding, ...] = ()  # by a declaration that is often false, or by a convention
    cr_only: bool = False
    is_mail: bool = False  # so each part may have a label of its own


class _Usage:
    """How much each encoding is used, and for which languages, where nothing is known of the input."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._fitted = knowledge, knowledge.fitted
        pages = [encoding for encoding in CATALOGUE if encoding.use and encoding.kind != "escape"]
        self.weights = {page: sum(self._use(page)) * self._shift(page) for page in pages}
        total = sum(self.weights[page] for page in PAGES)
        self.weights = {page: weight / total for page, weight in self.weights.items()}
        self.weights[ASCII] = _NEVER_USED
        self.weights[UTF8] = math.exp(-self._fitted.utf8)
        self.weights[CESU8] = self.weights[UTF8] * math.exp(-self._fitted.cesu8)
        homes = {encoding: self._home(encoding) for encoding in self.weights}
        self.home = array("h")
        for reading in READINGS:
            self.home += homes[UTF8 if reading.fault == "unknown" else reading.written_in]
        self.garbling = [self._garbling(reading) if reading.misreadings else 0.0 for reading in READINGS]

    def _shift(self, page: Encoding) -> float:
        return math.exp(-self._knowledge.shifts.get(page.name, 0.0))

    def _use(self, page: Encoding) -> list[float]:
        weights = [0.0] * len(LANGUAGES)
        for language, share in page.use.items():
            weights[COLUMN[language]] = share * self._knowledge.shares[COLUMN[language]]
        return weights

    def _home(self, encoding: Encoding) -> "array[int]":
        """The rarity of each language in an encoding, in steps."""
        fitted, shares = self._fitted, self._knowledge.shares
        if not encoding.use:
            chances = [*shares[:-2], math.exp(fitted.many_in_unicode), math.exp(fitted.odd_in_unicode)]
        else:
            use, stray = self._use(encoding), math.exp(fitted.stray_language)
            total = sum(use)
            chances = [own / total + stray * share for own, share in zip(use[:-2], shares, strict=False)]
            chances += math.exp(fitted.many_in_page), math.exp(fitted.odd_in_page)
        return array("h", [steps(-math.log(chance)) for chance in chances])

    def _garbling(self, reading: Reading) -> float:
        """Nats against a reading's misreadings."""
        fitted, layers = self._fitted, reading.misreadings
        if layers[0].read_as is layers[0].written_in:
            return fitted.controls
        nats = fitted.garbled
        if reading.written_in is not UTF8 and not reading.is_in_own_page:
            nats = fitted.misread_page - math.log(self.weights[reading.written_in])
        rarest = max(
            0.0
            if each.read_as is WINDOWS_1252
            else fitted.elsewhere
            if each.read_as in OFTEN_READ_AS
            else fitted.seldom
            for each in layers
        )
        nats += (
            rarest + fitted.layer * (len(layers) - 1) + fitted.with_gaps * any(each.loss for each in layers)
        )
        return nats + fitted.beyond_mending * reading.is_beyond_mending


_usage = lru_cache(maxsize=2)(_Usage)


def usual_weight(knowledge: Knowledge, encoding: Encoding) -> float:
    """An encoding's prior weight with no hints, in the unit of `Options.usual`."""
    return _usage(knowledge).weights.get(encoding, 0.0)


class Priors:
    """`layout` is None for bytewise text. Wide and escaped text is UTF-8 by the time its words are read."""

    def __init__(
        self, knowledge: Knowledge, options: Options, hints: Hints, layout: Encoding | None = None
    ) -> None:
        self.knowledge, self.options, self.hints, self.layout = knowledge, options, hints, layout
        # What the input says of itself speaks of its main reading. What the caller knows speaks of any.
        self._said = [(hints.marked, numbers.MARK_WEIGHT)] if hints.marked else []
        self._said += [(encoding, numbers.DECLARED_WEIGHT) for encoding in hints.declared]
        self._known = sorted(options.usual, key=lambda usual: -usual[1])
        self._known += [(options.fallback, numbers.FALLBACK_WEIGHT)] if options.fallback else []
        self._known += [(encoding, numbers.SUGGESTED_WEIGHT) for encoding in hints.suggested]
        # The order in which to name equivalents.
        self.preferred = tuple(e for e, _ in self._said + self._known if options.allows(e))
        self.hints_at_layout = any(
            e.kind == "wide" or e.is_ebcdic for e in (*self.preferred, *options.include)
        )
        self.allowed = sum(encoding.bit for encoding in CATALOGUE if options.allows(encoding))

    def for_piece(self, layout: Encoding | None, label: Encoding | None) -> "Priors":
        """Those of text in a layout, or under a mail header's label, which stands for the declaration."""
        if not layout and not label:
            return self
        hints = self.hints._replace(declared=(label,), suggested=()) if label else self.hints
        return priors_for(self.knowledge, self.options, hints, layout)

    def named(self, equivalents: Sequence[Encoding]) -> Encoding:
        for encoding in self.preferred:
            if encoding in equivalents:
                return encoding
        return equivalents[0]

    @cached_property
    def costs(self) -> kernel.Priors:
        """The priors as the search takes them."""
        usage, fitted = _usage(self.knowledge), self.knowledge.fitted
        candidates, forced = self._candidates(), self.options.encoding if not self.layout else None
        any_text = _with_hints(self._weights(candidates), self._known)
        main, further = _with_hints(any_text, self._said), _with_hints(any_text, self._spoken())
        pages = sum(further[page] for page in PAGES if page in candidates) or 1.0
        first, second = array("i", [kernel.NEVER]) * len(READINGS), array("i", [kernel.NEVER]) * len(READINGS)
        for number, (reading, garbling) in enumerate(zip(READINGS, usage.garbling, strict=True)):
            encoding, fault = reading.encoding, reading.fault
            if fault == "unknown":
                if candidates != {UTF8} and not self.options.encoding:
                    first[number], second[number] = (
                        steps(fitted.unknown),
                        steps(fitted.unknown + fitted.second),
                    )
                continue
            if encoding not in candidates or (fault == "strays" and UTF8 not in candidates):
                continue
            if garbling and self.layout and self.layout.is_ebcdic:  # mainframes do not hold misread UTF-8
                continue
            # The caller's page may be the one that was misread.
            if garbling and reading.written_in.kind != "utf8":
                garbling -= math.log(any_text[reading.written_in] / usage.weights[reading.written_in])
                garbling = max(garbling, fitted.garbled)
            delimited = fitted.delimited * bool(reading.delimiter)
            rarity = 0.0 if encoding is UTF8 else -math.log(further[encoding] / pages)
            if garbling:
                is_guessed = _TRAITS[number] & kernel.GUESSED
                partly = fitted.partly_misread if is_guessed else fitted.partly_garbled
                second[number] = steps(rarity + garbling + partly)
            else:
                strays = fitted.strays + fitted.other_strays * (encoding is not WINDOWS_1252)
                extra = {"damaged": fitted.damaged, "strays": strays}.get(fault, delimited)
                second[number] = steps(rarity + fitted.second + extra)
            if fault:  # the file is UTF-8, and all of its few words have the fault
                first[number] = min(first[0] + second[number] + steps(fitted.only_damaged), kernel.NEVER)
            elif not forced or encoding is forced or forced not in candidates:
                first[number] = steps(garbling + delimited - math.log(main[encoding]))
        odds = steps(math.log(numbers.LANGUAGE_ODDS)) if self.options.language else 0
        favoured = array("h", [odds * (iso_code(name) not in self.options.language) for name in LANGUAGES])
        return kernel.Priors(first, second, _TRAITS, usage.home, favoured, self.knowledge.languages)

    def _weights(self, candidates: set[Encoding]) -> defaultdict[Encoding, float]:
        """Before any hint names an encoding. The allowed pages share the weight of all."""
        weights = defaultdict(float, _usage(self.knowledge).weights)
        pages = [page for page in PAGES if page in candidates]
        total = sum(weights[page] for page in pages)
        for page in pages:
            is_favoured = self.hints.cr_only and "mac" in page.name
            weights[page] *= math.exp(self.knowledge.fitted.mac_with_cr * is_favoured) / total
        return weights

    def _spoken(self) -> list[tuple[Encoding, float]]:
        """Hints at the pages of the caller's languages. The path already favours them as the main reading."""
        uses = ((page, name, use) for page in PAGES for name, use in page.use.items())
        wanted = self.options.language
        return [
            (page, numbers.FALLBACK_WEIGHT * use / 100)
            for page, name, use in uses
            if iso_code(name) in wanted
        ]

    def _candidates(self) -> set[Encoding]:
        """The encodings that the text may be in. If none is allowed, all are: they still show what it is."""
        forced = self.options.encoding
        if self.layout and self.layout.kind != "ebcdic":
            return {UTF8}
        if self.layout and forced:
            return {forced}
        every = {e for e in _usage(self.knowledge).weights if (e.kind == "ebcdic") == bool(self.layout)}
        return set(filter(self.options.allows, every)) | (every & {forced}) or every


def _with_hints(
    weights: defaultdict[Encoding, float], hints: list[tuple[Encoding, float]]
) -> defaultdict[Encoding, float]:
    weights = weights.copy()
    for encoding, weight in hints:
        for name in _RELATIVES.get(encoding.name, [encoding.name]):
            weights[BY_NAME[name]] += weight * (1 if name == encoding.name else numbers.RELATIVE_SHARE)
    return weights


priors_for = lru_cache(maxsize=256)(Priors)
