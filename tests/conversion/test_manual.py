"""The examples and tables of docs/conversion.md and docs/notes.md are true."""

import re
from pathlib import Path
from typing import get_args

import pytest

from bytetell import detect, ungarble
from bytetell.verdict import DAMAGE, NoteCode

DOCS = Path(__file__).parents[2] / "docs"
PAGE, NOTES = ((DOCS / name).read_text("utf-8") for name in ("conversion.md", "notes.md"))


def rows_under(heading, page=PAGE):
    """The cells of each row that starts with code, in one section."""
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`.*) \|$", section, re.MULTILINE)
    assert rows
    return [[cell.strip("`") for cell in row.split(" | ")] for row in rows]


def test_the_examples_run():
    blocks = re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


@pytest.mark.parametrize(("garbled", "mended", "written_in", "read_as"), rows_under("Garbled text"))
def test_a_misreading_in_the_table(garbled, mended, written_in, read_as):
    found = detect(garbled.encode()).garbled
    layers = (read_as.removesuffix(", twice"),) * (1 + read_as.endswith("twice"))
    assert (ungarble(garbled), found.written_in, found.read_as) == (mended, written_in, layers)


@pytest.mark.parametrize("row", rows_under("Where ftfy wins"), ids=lambda row: row[0])
def test_our_side_of_the_comparison(row):
    assert ungarble(row[0]) == row[2]


def test_every_note_has_one_row():
    assert sorted(re.findall(r"^\| `(\w+)` \|", NOTES, re.MULTILINE)) == sorted(get_args(NoteCode))


def test_damage_is_what_the_page_says():
    others = re.findall(r"`(\w+)`", NOTES.split("(#damaged-text)")[1].split("\n\n")[0])
    assert {*others, *(row[0] for row in rows_under("Damaged text", NOTES))} == DAMAGE
