"""Lays real text and CLDR's formats out as files hold them: in paragraphs, tables, frames and trees.

Only the shapes of this text are learned, never its words. No choice has a weight of its own: the options
are equally likely, or as likely as in the sources, or listed so that each is half as likely as the last.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from babel import dates, numbers

from training import habits
from training.alphabet import is_letter
from training.locales import EAST_ASIAN, Region

Option = TypeVar("Option")

# Commonest first. The controls are those of instruments, HL7, and legal and library exports.
_SEPARATORS = [
    ",",
    ";",
    "\t",
    "   ",
    "|",
    " | ",
    "</td><td>",
    "^",
    "\x1f",
    "\x01",
    "\x14",
    "¦",
    "¬",
    "§",
    "¢",
]
_RECORDS = [
    "{}\r\n",
    "{}\n",
    "{}\r",
    "\x02{}\r\x03\r\n",
    "\x0b{}\x1c\r",
    "{}\x1e",
    "\x05\x02{}\x17\x04",
    "{}\x1d",
]
_HEADINGS = ["{} ({})", "{} [{}]", "{} {}", "{}({})", "{}[{}]", "{1}", "{}/{}", "{}_{}"]
_FRAMES = ["┌─┬┐│├┼┤└┴┘", "╔═╦╗║╠╬╣╚╩╝", "╒═╤╕│╞╪╡╘╧╛", "╓─╥╖║╟╫╢╙╨╜"]
_BRANCHES = [
    ("│   ", "── "),
    ("│   ", "───"),
    ("│  ", "─"),
]  # `tree` on Unix, Windows, and East Asian Windows
_BLOCKS = ["█ ", "▄▀", "░▒▓▌▐", ["■", "\x1b[1;30m"]]
# What people mark and rule plain text with, commonest first.
_BULLETS, _FOOTNOTES, _TRADE_MARKS, _RULES = "•·–■»—§", "†‡", "®™©", "─═•—·▄▀█░━¯…"
_COMMENTS = ["{}", "// {}", "//{}", "/*{}*/", "* {}", "/* {} */", '"{}"', "# {}", ";{}", "'{}'", "<p>{}</p>"]
_SIGNED_DIGITS = "{{{{ABCDEFGHI}JKLMNOPQR"  # amounts are mostly round
_COLUMNS = _ROWS = 6
_POOL = 100_000  # weighted choices, drawn ahead because that is quicker
_RARE_SIGN, _COMMON_SIGN = 8, 1000  # uses. A rarer sign is more often named than used
_LISTED_FRAMES, _CLOCKWISE = 0.3, (0, 1, 3, 4, 10, 1, 8, 4)
_ROUNDS_A_SIGN, _ROUNDS_A_DRAWING = 4, 20
_STAND_IN_CHANCE = 0.1  # that a text with a sign has it in another form
_EXCERPT = re.compile(r"(?<![^ \n])[^ \n]{1,16}(?: [^ \n]{1,16}){0,2}(?![^ \n])")


class Material(NamedTuple):
    """Real text, in pieces."""

    paragraphs: list[list[str]]  # by source
    cells: list[str]
    names: list[str]
    code: list[str]
    western: list[str]  # text from which to take signs in use
    quotation_marks: dict[str, str]  # by CLDR locale
    units: dict[str, float]  # symbols, and how often each is used


def _excerpts_by_sign(texts: list[str]) -> dict[str, list[str]]:
    """A few words around each use of a sign. The signs that windows-1252 lacks count as one."""
    found = defaultdict(list)
    for excerpt in _EXCERPT.findall(habits.with_western_signs(habits.autocorrected("\n".join(texts), "“”"))):
        for sign in [] if excerpt.isascii() else dict.fromkeys(excerpt):
            if not (sign.isascii() or is_letter(sign)):
                found[sign.encode("cp1252", "replace").decode("cp1252")].append(excerpt.rstrip(",;"))
    return found


class _Writer:
    def __init__(self, material: Material, regions: list[Region]) -> None:
        self._random = random.Random(0)
        self._material, self._region = material, regions[0]
        self._excerpts = _excerpts_by_sign(material.western)
        # Flattened, since each source overuses a few signs, and paragraphs supply the commonest.
        uses = {sign: min(len(found), _COMMON_SIGN) for sign, found in self._excerpts.items()}
        signs = {sign: count**0.5 for sign, count in uses.items() if count >= _RARE_SIGN}
        self._signs, self._units = self._pool(signs), self._pool(material.units)
        self._units += self._pool({unit: uses for unit, uses in material.units.items() if not unit.isascii()})
        self._regions = self._random.choices(regions, [region.share for region in regions], k=_POOL)

    def _any(self, options: Sequence[Option]) -> Option:
        return self._random.choice(options)

    def _ranked(self, options: Sequence[Option]) -> Option:
        return self._random.choices(options, [0.5**rank for rank in range(len(options))])[0]

    def _pool(self, weights: dict[str, float]) -> list[str]:
        return self._random.choices(list(weights), list(weights.values()), k=_POOL)

    def _value(self) -> float:
        return round(10 ** self._random.uniform(0, 4), self._ranked([0, 2, 1]))

    def _number(self) -> str:
        grouped = self._any([False, True])
        return numbers.format_decimal(self._value(), locale=self._region.cldr, group_separator=grouped)

    def _date(self) -> str:
        day = date.fromordinal(self._random.randrange(720_000, 740_000))
        return dates.format_date(day, self._ranked(["short", "medium"]), self._region.cldr)

    def _amount(self) -> str:
        currency = self._any([self._region, self._any(self._regions)]).currencies[-1]
        return numbers.format_currency(self._value(), currency, locale=self._region.cldr)

    def _unit(self) -> str:
        currency = numbers.get_currency_symbol(self._region.currencies[-1], self._region.cldr)
        return self._ranked([self._any(self._units), currency])

    def _measure(self) -> str:
        patterns = self._region.units[self._any(list(self._region.units))]
        typed = "{0}" + self._any(["", " "]) + self._any(self._units)
        return self._any([self._any(patterns), typed]).replace("{0}", self._number())

    def _name(self) -> str:
        name = self._any(self._material.names)
        return self._ranked([name, name, name.upper()])

    def _real_cell(self) -> str:
        return self._any(self._material.cells)

    def _sign_in_use(self) -> str:
        return self._any(self._excerpts[self._any(self._signs)])

    def _heading(self) -> str:
        return self._ranked(_HEADINGS).format(self._name(), self._unit())

    def _column(self) -> Callable[[], str]:
        """What makes the cells of one column."""
        plain = [self._number, self._real_cell, self._date]
        return self._any([self._name, self._any(plain), self._with_signs()])

    def _commented(self, text: str) -> str:
        """The lines as they are, or as a program's comments or strings."""
        form, ending = self._any(_COMMENTS), self._ranked(["\r\n", "\n"])
        return "".join(form.format(line) + ending for line in text.split("\n"))

    def signs(self) -> str:
        """Signs that belong to no sentence: bullets, rules, footnote marks and trade marks."""
        word = self._any(self._any(self._material.paragraphs[0]).split(" "))
        bullet = self._ranked(_BULLETS) + self._ranked([" ", "\t", ""]) + self._any([word, self._name()])
        rule = self._ranked(_RULES) * self._random.randint(2, 12)
        separator, quote = self._ranked(_SEPARATORS), self._any(["", '"'])
        noted = self._any(["", self._number(), word]) + self._ranked(_FOOTNOTES)
        cells = separator.join(quote + cell + quote for cell in (self._number(), noted, self._number()))
        marked = f"{self._any([word, self._name()])}{self._ranked(_TRADE_MARKS)} {self._any([word, '2010'])}"
        indented = "\xa0" * self._random.randint(1, 6) + self._name()  # as reports from the web are
        return (
            self._commented(f"{bullet}\n{self._ranked([rule, indented])}") + self._any([cells, marked]) + "\n"
        )

    def pasted(self) -> str:
        """Cells that were copied from web pages, with no-break spaces before or after them."""
        separator, quote = self._ranked(_SEPARATORS), self._any(["", '"'])
        forms = self._any(["\xa0{}", "{}\xa0", "{} \xa0{}", "{}\xa0 {}"]), "{}"
        cells = (form.format(self._name(), self._real_cell()) for form in self._random.sample(forms, 2))
        return separator.join(quote + cell + quote for cell in cells) + "\n"

    def _with_signs(self) -> Callable[[], str]:
        return self._ranked([self._sign_in_use, self._any([self._measure, self._amount])])

    def _as_typed(self, text: str) -> str:
        text = habits.with_western_signs(text)
        if self._random.random() < _STAND_IN_CHANCE:
            text = text.replace(
                *self._any([pair for pair in habits.STAND_INS if pair[0] in text] or [("", "")])
            )
        if self._region.language in EAST_ASIAN:
            typing: list[Callable[[str], str]] = [str, habits.with_wide_punctuation, habits.in_full_width]
            text = self._ranked(typing)(habits.with_squared_units(text))
        return text

    def _autocorrected(self, text: str) -> str:
        return habits.autocorrected(text, self._region.quotes(self._material.quotation_marks))

    def _cell(self, make: Callable[[], str]) -> str:
        return self._as_typed(self._any([text := make(), self._autocorrected(text)]))

    def table(self) -> str:
        self._region = self._any(self._regions)
        separator, record = self._ranked(_SEPARATORS), self._ranked(_RECORDS)
        quote = self._ranked(["", "", '"'])
        columns = [self._column() for _ in range(_COLUMNS)]
        rows = [[self._any([self._name, self._heading]) for _ in columns], *[columns] * _ROWS]
        return "".join(
            record.format(separator.join(quote + self._cell(make) + quote for make in row)) for row in rows
        )

    def prose(self) -> str:
        self._region = self._any(self._regions)
        words = self._any(self._any(self._material.paragraphs)).split(" ")
        words.insert(self._random.randrange(len(words)), self._with_signs()())
        text = " ".join(words)
        return self._as_typed(self._autocorrected(text)) + self._ranked(["\r\n", "\n"])

    def code(self) -> str:
        return self._any(self._material.code)

    def mainframe_record(self) -> str:
        """Fields of fixed width, in which a number's last digit also holds its sign."""
        signed = f"{int(self._value()):08}{self._any(_SIGNED_DIGITS)}"
        return "".join(self._any([signed, self._name().upper().ljust(20)]) for _ in range(_COLUMNS))

    def frame(self) -> str:
        corners = self._ranked(_FRAMES)
        widths = [self._random.randint(3, 20) for _ in range(self._random.randint(1, 3))]

        def rule(left: str, middle: str, right: str) -> str:
            return left + middle.join(corners[1] * width for width in widths) + right

        cells = [self._any(["", " "]) + self._column()() for _ in widths]
        row = corners[4].join(["", *map(str.ljust, cells, widths), ""])
        lines = [rule(corners[0], *corners[2:4]), row, rule(*corners[5:8]), row, rule(*corners[8:])]
        if self._random.random() < _LISTED_FRAMES:  # programs name a frame's pieces, in their own order
            pieces = self._random.sample(corners, 8)
            lines.append(f'"{"".join(self._any([pieces, [corners[at] for at in _CLOCKWISE]]))}"')
        forms: list[Callable[[str], str]] = [str, self._commented]
        return self._ranked(forms)("\n".join(lines))

    def tree(self) -> str:
        trunk, branch = self._any(_BRANCHES)
        leaves = [self._any([self._name().lower(), self._column()()]) for _ in range(_ROWS)]
        return "\n".join(
            trunk * self._random.randrange(3) + self._ranked("├└") + branch + leaf for leaf in leaves
        )

    def picture(self) -> str:
        """Strokes of block characters, as in ANSI art."""
        strokes = (
            self._any(self._ranked(_BLOCKS)) * self._ranked([1, 2, 4]) for _ in range(_ROWS * _COLUMNS)
        )
        return "".join(strokes)


def generate(material: Material, regions: list[Region], rounds: int) -> Iterator[str]:
    writer = _Writer(material, regions)
    for round_number in range(rounds):
        yield writer.table()
        yield "".join(writer.prose() for _ in material.paragraphs)
        yield writer.code()
        if round_number % _ROUNDS_A_SIGN == 0:
            yield writer.signs()
            yield writer.pasted()
        if round_number % _ROUNDS_A_DRAWING == 0:
            yield f"\n{writer.frame()}\n{writer.tree()}\n{writer.picture()}\n"
            yield writer.mainframe_record()
