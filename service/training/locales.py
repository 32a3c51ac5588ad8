"""How each country writes numbers, money, measures and quotations, by CLDR."""

from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

from babel import Locale, localedata, numbers

from bytetell.encodings.languages import SHARE
from training.corpus import RECIPES

# Files in code pages are old as often as new, so the currencies that the euro replaced count too.
_CURRENCY_YEARS = date(1998, 1, 1), date(2025, 1, 1)
_WITH_SCRIPT = {"zh": "zh_Hans", "zh-Hant": "zh_Hant", "sr": "sr_Cyrl", "az": "az_Latn"}
EAST_ASIAN = ("ja", "zh", "zh-Hant", "ko")


@dataclass(frozen=True)
class Region:
    """A language as one country writes it."""

    language: str
    cldr: Locale
    share: float  # of all files

    @cached_property
    def currencies(self) -> list[str]:
        """Codes, the present one last."""
        return numbers.get_territory_currencies(self.cldr.territory or "", *_CURRENCY_YEARS)

    @cached_property
    def units(self) -> dict[str, list[str]]:
        """The abbreviated patterns of each unit, such as `{0} m²`."""
        patterns = self.cldr._data["unit_patterns"]  # Babel can format a unit, but not list them
        forms = {
            unit: [patterns[unit].get(length, {}) for length in ("short", "narrow")] for unit in patterns
        }
        found = {unit: [form["other"] for form in forms[unit] if "other" in form] for unit in sorted(forms)}
        return {unit: found[unit] for unit in found if found[unit]}

    def quotes(self, marks: dict[str, str]) -> str:
        """Its own pair among the quotation marks of all locales."""
        return marks.get(str(self.cldr)) or marks.get(self.cldr.language) or marks["root"]


@cache
def regions() -> list[Region]:
    found = []
    for recipe in RECIPES:
        code = _WITH_SCRIPT.get(recipe.language, recipe.language)
        names = [f"{code}_{country}" for country in recipe.countries]
        known = list(filter(localedata.exists, names))
        found += [
            Region(recipe.language, Locale.parse(name), SHARE[recipe.language] / len(known)) for name in known
        ]
    return found
