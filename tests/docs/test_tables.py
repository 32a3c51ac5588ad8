"""The manual's tables agree with the code."""

import re
from dataclasses import fields
from typing import get_args

import pytest

import bytetell
from bytetell.detector.describe.note_texts import _INFO
from bytetell.encodings.catalogue import CATALOGUE
from bytetell.encodings.languages import LANGUAGES, iso_code
from bytetell.options import CONVERT_OPTIONS
from bytetell.server.settings import Settings
from bytetell.verdict import DAMAGE, DeclarationSource, NoteCode
from tests.docs.manual import SECTIONS, rows


def listed(prefix):
    """The names in the first column of the tables whose section's name starts so."""
    tables = [rows(name) for name, text in SECTIONS.items() if name.startswith(prefix) and "\n| `" in text]
    return [name for table in tables for row in table for name in re.findall(r"(?:^|`)(\w+)", row[0])]


@pytest.mark.parametrize(("garbled", "mended", "written_in", "read_as"), rows("conversion.md#garbled-text"))
def test_a_misreading(garbled, mended, written_in, read_as):
    found = bytetell.detect(garbled.encode()).garbled
    layers = (read_as.removesuffix(", twice"),) * (1 + read_as.endswith("twice"))
    assert (bytetell.ungarble(garbled), found.written_in, found.read_as) == (mended, written_in, layers)


def test_the_notes_their_severity_and_damage():
    assert sorted(listed("notes.md")) == sorted(get_args(NoteCode))
    assert set(listed("notes.md#damage")) == DAMAGE
    page = "".join(text for name, text in SECTIONS.items() if name.startswith("notes.md"))
    assert set(re.findall(r"\*`(\w+)`\*", page)) == set(_INFO)


@pytest.mark.parametrize(
    ("section", "names"),
    [
        ("reference.md#options", CONVERT_OPTIONS),
        ("reference.md#python", [name for name in bytetell.__all__ if name.islower()]),
        ("values.md#mend-a-column", bytetell.Value._fields),
        ("declarations.md", get_args(DeclarationSource)),
        ("deployment.md#settings", [f"BYTETELL_{each.name.upper()}" for each in fields(Settings)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_table_is_complete(section, names):
    assert set(listed(section)) == set(names)


def test_the_readme_counts_the_encodings_and_languages():
    counts = f"{len(CATALOGUE)} encodings and {len(set(map(iso_code, LANGUAGES)))} languages"
    assert counts in SECTIONS["README.md#figures"]
