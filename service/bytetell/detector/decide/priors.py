"""How likely each encoding and language is before the text is read. Every hint enters here."""

import math
from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide.chains import chain_of
from bytetell.detector.model import STEPS_PER_NAT, Knowledge, numbers, steps
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE, UTF8, Encoding
from bytetell.encodings.languages import COLUMN, LANGUAGES, iso_code
from bytetell.kernel.candidates import Candidates
from bytetell.kernel.reading import Reading
from bytetell.options import Options

PAGES = [encoding for encoding in CATALOGUE if encoding.kind in ("single", "multi") and encoding.use]
# The encodings that extend a commoner one.
BASES = {
    BY_NAME[superset]: BY_NAME[base]
    for superset, base in [
        ("gb18030", "GBK"),
        ("Big5-HKSCS", "Big5"),
        ("Shift_JIS-2004", "Shift_JIS"),
        ("EUC-JIS-2004", "EUC-JP"),
    ]
}


class Hints(NamedTuple):
    """What an input shows of its encoding before any word is weighed."""

    marked: Encoding | None = None
    declared: tuple[Encoding, ...] = ()
    suggested: tuple[Encoding, ...] = ()  # by a declaration that is often false, or by a convention
    cr_only: bool = False
    is_mail: bool = False  # so each part may have a label of its own
    delimiter: bytes | None = None  # a letter that parts the fields


class Field(NamedTuple):
    """The candidates of a guess."""

    encodings: Sequence[Encoding]
    candidates: Candidates


class Priors:
    def __init__(self, knowledge: Knowledge, options: Options, hints: Hints) -> None:
        self.knowledge, self.options, self.hints = knowledge, options, hints
        self._hinted: list[tuple[Encoding | None, float]] = [
            (hints.marked, numbers.MARK_WEIGHT),
            *((encoding, numbers.DECLARED_WEIGHT) for encoding in hints.declared),
            *options.usual,
            (options.fallback, numbers.FALLBACK_WEIGHT),
            *((encoding, knowledge.fitted.weak_hint) for encoding in hints.suggested),
        ]
        # The order in which to name equivalents.
        self.preferred = tuple(e for e, _ in self._hinted if e and options.allows(e))
        self.hints_at_layout = any(e.kind in ("wide", "ebcdic") for e in (*self.preferred, *options.include))
        self.allowed = sum(encoding.bit for encoding in CATALOGUE if options.allows(encoding))
        self._shares = [
            share * (numbers.LANGUAGE_ODDS if options.language and iso_code(name) in options.language else 1)
            for name, share in zip(LANGUAGES, knowledge.shares, strict=True)
        ]
        self._homes: dict[Encoding, array[int]] = {}
        self._rarities: dict[Encoding, float] = {}
        self._fields: dict[Reading, Field] = {}

    @cached_property
    def of_any_text(self) -> "Priors":
        """`include` and declarations speak of the file, and not of what its text was once written in."""
        options = Options(fallback=self.options.fallback, language=self.options.language)
        return priors_for(self.knowledge, options, Hints())

    def named(self, equivalents: Sequence[Encoding]) -> Encoding:
        for encoding in self.preferred:
            if encoding in equivalents:
                return encoding
        return equivalents[0]

    def weights_of(self, encoding: Encoding) -> tuple[list[float], float]:
        """The joint weight of this encoding with each language, and with many at once."""
        fitted = self.knowledge.fitted
        prior = self.knowledge.priors.get(encoding.name) if encoding.kind != "escape" else None
        use: Mapping[str, float] = prior["use"] if prior else {}
        stray, many = (
            (prior["stray"], prior["many"]) if prior else (math.exp(fitted.utf8), fitted.many_in_unicode)
        )
        hint = sum(weight for hinted, weight in self._hinted if hinted is encoding)
        odds = math.exp(fitted.mac_with_cr) if self.hints.cr_only and "mac" in encoding.name else 1.0
        abroad = odds * stray + hint * (numbers.HINT_ABROAD if use else 1)
        weights = [abroad * share for share in self._shares]
        for language, share in use.items():
            is_home = encoding.use[language] >= 1
            column = COLUMN[language]
            weights[column] += self._shares[column] * (odds * share + hint * is_home)
        return weights, many * sum(weights)

    def _field(self, encodings: Iterable[Encoding], readings: list[Reading] | None = None) -> Field:
        chosen = list(encodings)
        weights, many = array("d"), array("d")
        for encoding in chosen:
            by_language, as_many = self.weights_of(encoding)
            weights.fromlist(by_language)
            many.append(as_many)
        readings = readings or [chain_of(encoding).reading for encoding in chosen]
        families = [0 if e.has_table else 1 + BASES.get(e, e).index for e in chosen]
        return Field(chosen, Candidates(readings, weights, many, families, STEPS_PER_NAT))

    @cached_property
    def pages(self) -> Field:
        """If none is allowed, all are: they still show that the input is in none of the others."""
        fitted = [page for page in PAGES if page.name in self.knowledge.priors]
        return self._field(
            list(filter(self.options.allows, PAGES if self.options.include else fitted)) or fitted
        )

    @cached_property
    def pages_and_utf8(self) -> Field:
        return self._field([UTF8] * self.options.allows(UTF8) + list(self.pages.encodings))

    @cached_property
    def ebcdic_pages(self) -> Field:
        return self._field(list(filter(self.options.allows, ebcdic.PAGES)) or ebcdic.PAGES)

    def only(self, encoding: Encoding, reading: Reading) -> Field:
        """One reading with the languages of `encoding`, where only the language is to be guessed."""
        if reading not in self._fields:
            self._fields[reading] = self._field([encoding], [reading])
        return self._fields[reading]

    def home(self, encoding: Encoding) -> "array[int]":
        """Each language's rarity in this encoding, in steps."""
        if encoding not in self._homes:
            weights = self.weights_of(encoding)[0]
            total = sum(weights)
            self._homes[encoding] = array("h", [steps(math.log(total / weight)) for weight in weights])
        return self._homes[encoding]

    def rarity(self, page: Encoding) -> float:
        """Nats for this page, where all that is known is that some page is used."""
        if page not in self._rarities:
            self._rarities[page] = max(-math.log(sum(self.weights_of(page)[0])), 0.0)
        return self._rarities[page]


priors_for = lru_cache(maxsize=128)(Priors)
