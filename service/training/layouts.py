"""Generates the kinds of text that translated messages lack: tables, typography, symbols and box art.

Only the shapes of this text are learned, never its words.
"""

import random
import re
from collections.abc import Iterator

# Templates with their weights. W is a capitalised word, w a small one, U one in capitals, A a capital
# letter, N a number, D one with decimals, and (a|b) is a choice.
_CELLS: dict[str, float] = {
    "W": 300,
    "W W": 200,
    "U": 80,
    "U U": 80,
    "w": 80,
    "W w w": 60,
    "N": 250,
    "D": 150,
    "N-N-N": 40,
    "W-W": 20,
    "A. W": 10,
    "W'w": 5,
    "AN": 20,
    "W {w}": 10,
    "w_w": 10,
    "w/w": 8,
    "~w": 0.5,
    "N⦃N": 0.5,
    "": 30,
    "N%": 8,
}
_SYMBOL_CELLS = {
    "(£|£|£|€|€|$|$|¥)(N|D)": 16,
    "(N|D)(| | |\xa0)(€|€|€|€|£|¢)": 14,
    "N¢": 1.5,
    "(£|€|€|¥)(| N)": 3,
    "W {(£|€|€|°C|°|%|µg/w|µw|w²|w³|‰)}": 7,
    "(N|D)(| )°(C|C|F||)": 10,
    "N°(| )N'A": 2,
    "(n|A)(|.)(°|º)(| | )N": 5,
    "N(|.)(º|º|ª)(| w)": 4,
    "(N|D)(| )µ(g|m|L|s|F|g/w)": 4,
    "(N |D |)(m|cm|km|w)(²|²|³)": 4,
    "(|N|N|N )(½|½|¼|¾)(| w)": 5,
    "(|D |D)±(| )D": 3,
    "N(×| × )N": 2,
    "(N ÷ N|÷|×|±)": 0.6,
    "(W|U)(®|®|™)(| W)": 5,
    "(|W )©(| )(N|W) W": 4,
    "§(| )N": 2,
    "N–N": 4,
    "W (–|–|—|·|•) W": 6,
    "(–|—|•|·|…)": 2,
    "N\xa0N": 4,
    "(W|N|)\xa0(W|w|)": 6,
    "(\xa0\xa0|\xa0\xa0\xa0\xa0\xa0\xa0)W": 1.5,
    "W(’|’|’|´)(s|w|W)": 8,
    "(W|w|D|)(¹|²|³|†|‡|*)": 1.5,
    "N´": 0.5,
    "(№|№ |¶ )N": 0.7,
    "(≤|≥|≈)(| )N": 0.3,
    "N(| )(₪|₫|฿)": 0.3,
}
# A symbol matters most where it is a table's only high byte, and there it is commoner than a lone letter.
_CELLS |= {template: 2.5 * weight for template, weight in _SYMBOL_CELLS.items()}
_PHRASES = {
    "w": 1500,
    "W": 200,
    "w,": 100,
    "w. W": 70,
    "N": 30,
    "w-w": 15,
    "{w w}": 8,
    "w:": 8,
    "(w|W)(?|!)( W|\nW|\n)": 24,
    "U": 15,
    "(w|w|W|A)’(s|t|w|w|W)": 25,
    "w’": 2,
    "w'w": 15,
    '"(W|w) w(|.|,)"(||,|.)': 15,
    "“(W|w) w(||.|,|?)”(|||,|.)": 12,
    "‘(W|w) w(||.|,)’(|||,|.)": 4,
    "„(W|w) w(||.|,)(“|“|”)(|||,|.)": 6,
    "«(W|w) w(|||.)»(||,|.)": 8,
    "«( |\xa0)(W|w) w(|.)( |\xa0)»(||,|.)": 3,
    "»(W|w) w(||.|,)«(||,|.)": 2,
    "”(W|w) w(|.)”(||,|.)": 2,
    "‚w w‘": 0.5,
    "(–|–|—)": 12,
    "w(—|—|–)(w|W)": 3,
    "(w|W)(…|…|…| …)": 5,
    "…w": 0.5,
    "¿(W|w) w?": 3,
    "¡(W|w) w!": 2,
    "(w|N|W)\xa0(w|W|N|:|?|%)": 8,
    "w\xadw": 1,
    "w·w": 0.7,
    "\n(•|•|·|–|—|»)( |\t)W": 4,
    "(£|€|$)N(|m)": 3,
    "N €": 2,
    "\n": 60,
    "<w>W w</w>": 15,
    '<w w="W">': 10,
    "\n# W": 5,
    "\n// W": 4,
    "w=W": 5,
    "[(W|w|N|...)]": 6,
    "¦ (W|N)": 7,
    "(§|§ |§§ )N": 1,
    "N(º|.º|ª|°) w": 1.5,
    "(½|¼|¾) w": 0.5,
    "» W": 1.5,
    "\n    w": 10,
    "\n----------------\n": 1,
    "\n================\n": 1,
    "\n****************\n": 0.5,
    "\n\t\tw": 3,
}
# How templates write the characters that they use themselves. A brace ends a signed mainframe number.
_ESCAPED = {"{": "(", "}": ")", "¦": "|", "⦃": "{"}
_SEPARATORS = {",": 30, ";": 30, "\t": 20, "|": 10, "   ": 10, "¦": 0.15, "¬": 0.15, "§": 0.15}
_FRAMES = ["┌─┬┐│├┼┤└┴┘", "╔═╦╗║╠╬╣╚╩╝", "╒═╤╕│╞╪╡╘╧╛", "╓─╥╖║╟╫╢╙╨╜"]
_BLOCKS = "████▄▄▄▀▀▀░░▒▓▌▐■    "


class _Writer:
    def __init__(self, words: list[str]) -> None:
        self.random = random.Random(0)
        self.words = words

    def _part(self, code: re.Match[str]) -> str:
        word, number = self.random.choice(self.words), int(10 ** self.random.uniform(0, 3.5))
        decimal = f"{number}{self.random.choice('..,')}{self.random.randrange(100)}"
        parts = {"W": word.title(), "U": word.upper(), "A": word[0].upper(), "N": str(number), "D": decimal}
        return (parts | {"w": word, **_ESCAPED})[code[0]]

    def fill(self, templates: dict[str, float], count: int) -> Iterator[str]:
        for template in self.random.choices(list(templates), list(templates.values()), k=count):
            chosen = re.sub(
                r"\(([^()]*)\)", lambda choice: self.random.choice(choice[1].split("|")), template
            )
            yield re.sub("[WwUAND{}¦⦃]", self._part, chosen)

    def table(self) -> str:
        separator, quote = (
            self.random.choices(*zip(*_SEPARATORS.items(), strict=True))[0],
            self.random.choice(["", "", "", '"']),
        )
        ending = self.random.choice(["\n", "\r\n"])
        rows = [separator.join(quote + cell + quote for cell in self.fill(_CELLS, 5)) for _ in range(8)]
        return ending.join(rows)

    def frame(self) -> str:
        corners = self.random.choice(_FRAMES[:2] * 3 + _FRAMES)
        widths = [self.random.randint(3, 20) for _ in range(self.random.randint(1, 3))]

        def rule(left: str, middle: str, right: str) -> str:
            return left + middle.join(corners[1] * width for width in widths) + right

        cells = (self.random.choice(["", " "]) + cell for cell in self.fill(_CELLS, len(widths)))
        row = corners[4].join(["", *map(str.ljust, cells, widths), ""])
        return "\n".join([rule(corners[0], *corners[2:4]), row, rule(*corners[5:8]), row, rule(*corners[8:])])

    def tree(self) -> str:
        branch = self.random.choice(["───", "── ", "─"])
        return "\n".join(
            "│   " * self.random.randrange(3) + self.random.choice("├├└") + branch + name
            for name in self.fill({"w": 1, "W": 1, "U": 1}, 4)
        )

    def picture(self) -> str:
        strokes = [
            self.random.choice(_BLOCKS) * self.random.choice([1, 1, 1, 1, 2, 2, 3, 6])
            + self.random.choice(["", "", "", "", "\x1b[1;30m"])
            for _ in range(30)
        ]
        return "".join(strokes)


def generate(words: list[str], rounds: int) -> Iterator[str]:
    writer = _Writer(words)
    for round_number in range(rounds):
        yield writer.table()
        yield " ".join(writer.fill(_PHRASES, 80))
        if round_number % 20 == 0:  # box art is rare
            yield f"\n{writer.frame()}\n{writer.tree()}\n{writer.picture()}\n"
