"""`mend_values`, and `ungarble` on one short text."""

import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bytetell
from bytetell import Value, mend_values, ungarble
from tests.conversion.checks import known_fault, misread
from tests.conversion.short_texts import KINDS

POLISH = ["Łukasz Wójcik", "Małgorzata Dąbrowska", "Michał Woźniak", "Paweł Król", "Żaneta Jabłońska", "Bąk"]
RUSSIAN = ["Иванов Пётр", "Смирнова Ольга", "Кузнецов Андрей", "Нижний Новгород", "Ян"]
GERMAN = ["Jürgen Müller", "Köln", "Düsseldorf", "Große Straße", "Björn Schäfer"]
KNOWN_FAULTS = {
    "The area is œÄ times the squared radius": "a lone π misread on a Mac is left",
    "┌─┬┐ ├┤ ┴┼┬ ░▒▓█ status: ready": "loose box characters become katakana",
}
SHORT_TEXTS = [
    known_fault(*pair, reason=KNOWN_FAULTS[pair[0]]) if pair[0] in KNOWN_FAULTS else pair
    for pairs in KINDS.values()
    for pair in pairs
]


def texts(values, **options):
    return [value.text for value in mend_values(values, **options)]


@pytest.mark.parametrize(("came", "written"), SHORT_TEXTS)
def test_one_short_text_of_each_hard_kind(came, written):
    assert ungarble(came) == written


def test_each_status():
    mended, clean, plain = mend_values(["KÃ¶ln, MÃ¼nchen", "Zürich", "Bonn"])
    assert mended[:3] == ("mended", "Köln, München", "Köln, München")
    assert clean[:3] == ("clean", "Zürich", "Zürich")
    assert plain == Value("clean", "Bonn", "Bonn", 1.0, 0)


@pytest.mark.parametrize(
    "others",
    [["MÃ¡laga", "LeÃ³n"], known_fault(["KÃ¶ln, MÃ¼nchen", "Zürich"], reason="a third reading is too dear")],
)
def test_a_lost_byte_makes_only_its_own_value_unsure(others):
    lost, *rest = mend_values(["Ã?lvaro GarcÃ\xada", *others])
    assert lost._replace(confidence=1) == Value("unsure", "Ã?lvaro GarcÃ\xada", "\ufffdlvaro García", 1, 1)
    assert "unsure" not in [value.status for value in rest]


@pytest.mark.parametrize(
    "text", ["M\ufffdller", "M&#65533;ller", "M\udcfcller", "M\ufffdller " + "a" * 40_000], ids=range(4)
)
def test_a_letter_that_was_already_lost_makes_a_value_unsure(text):
    (value,) = mend_values([text], min_confidence=0)
    assert (value.status, value.text, value.lost) == ("unsure", text, 1)


def test_other_things_pass_through():
    things = [None, float("nan"), 1, 1.0, True, ["KÃ¶ln"], pd.NA, ""]
    for thing, value in zip(things, mend_values(things), strict=True):
        assert value.status == "clean"
        assert value.text is value.guess is thing
    assert mend_values([]) == []


@pytest.mark.parametrize(
    "column",
    [
        iter,
        pd.Series,
        pl.Series,
        pa.array,
        lambda v: pa.chunked_array([v]),
        lambda v: pd.Series(v).astype("category"),
    ],
)
@pytest.mark.parametrize(
    "as_stored", [lambda text: misread(text, "cp1252"), lambda text: text.encode("cp1252")]
)
def test_any_column_is_taken(column, as_stored):
    *found, missing = texts(column([*map(as_stored, GERMAN), None]))
    assert found == GERMAN
    assert pd.isna(missing)


@pytest.mark.parametrize("values", ["KÃ¶ln", b"abc", {"a": "b"}, pd.DataFrame({"a": []}), None])
def test_what_is_no_column_is_refused(values):
    with pytest.raises(TypeError):
        mend_values(values)


@pytest.mark.parametrize("options", [{"errors": "repair"}, {"min_confidence": 2}, {"fallback": "nope"}])
def test_a_bad_option_is_named(options):
    with pytest.raises(bytetell.Error, match=next(iter(options))):
        mend_values([], **options)


def test_values_share_their_evidence():
    garbled = [misread(name, "cp1252", written_in="cp1250") for name in POLISH]
    assert texts(garbled[-1:]) != POLISH[-1:]
    assert texts(garbled) == POLISH


def test_repeating_a_value_is_no_evidence():
    assert set(mend_values([b"x\xe8"] * 500)) == set(mend_values([b"x\xe8"]))


def test_an_unsure_value_has_a_guess_and_the_options_settle_it():
    (value,) = mend_values([b"x\xe8"])
    assert (value.status, value.text, len(value.guess)) == ("unsure", None, 2)
    assert texts([b"x\xe8"], min_confidence=0) == [value.guess]
    assert texts([b"x\xe8"], fallback="cp1250", min_confidence=0.5) == ["xč"]
    assert texts([b"x\xe8"], include="cp1250", min_confidence=0.5) == ["xč"]
    assert texts([b"K\xf6ln"], include="utf-8") == [None]


def test_a_column_garbled_in_several_ways():
    column = (
        GERMAN
        + [misread(each, "mac-roman") for each in POLISH]
        + [misread(each, "cp1252") for each in RUSSIAN]
    )
    values = mend_values(column)
    assert [value.text for value in values] == GERMAN + POLISH + RUSSIAN
    assert [value.status for value in values] == ["clean"] * 5 + ["mended"] * 11


@pytest.mark.parametrize("padding", [b"", b"\0" * 20, b" " * 20])
def test_bytes_in_utf8_beside_a_code_page_whatever_their_padding(padding):
    stored = [each.encode("cp1251") for each in RUSSIAN] + [each.encode() for each in RUSSIAN]
    values = mend_values([bytearray(each + padding) for each in stored])
    assert [value.text for value in values] == [each + padding.decode() for each in RUSSIAN * 2]


@pytest.mark.parametrize("padding", [b"\0", b"\0" * 300, b" ", b" " * 300])
def test_padding_is_no_evidence(padding):
    stored = [b"x\xe8", b"Ren\xe9e", b"\xe8a"]
    padded = mend_values([each + padding for each in stored])
    assert [value.confidence for value in padded] == [value.confidence for value in mend_values(stored)]


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-8-sig"])
def test_tags_in_unicode(codec):
    tags = ["Grüße aus Köln", "Нижний Новгород", "Greatest Hits"]
    assert texts([each.encode(codec) for each in tags]) == tags


def test_lines_escapes_and_marks_inside_values():
    column = {
        "KÃ¶ln\nMÃ¼nchen\r\n": "Köln\nMünchen\r\n",
        "L&#195;&#188;beck & Co": "L&#252;beck & Co",
        "D\\u00c3\\u00bcsseldorf": "D\\u00fcsseldorf",
        "ï»¿NÃ¼rnberg": "Nürnberg",
        "\ufeffZürich": "\ufeffZürich",
        "  KÃ¶ln\0\0": "  Köln\0\0",
        "Et voilÃ ": "Et voilà",
        "AT&T": "AT&T",
        "GrÃ¼ÃŸe aus KÃ¶ln. " * 9000: "Grüße aus Köln. " * 9000,
    }
    assert texts(column.keys()) == list(column.values())


def test_the_end_of_a_long_column_speaks_for_its_start():
    garbled = [misread(name, "cp1252", written_in="cp1250") for name in POLISH]
    filler = [f"Paweł Król {number}" for number in range(20_000)]
    found = mend_values([garbled[-1], *filler, *garbled[:-1]])
    assert [value.guess for value in found] == [POLISH[-1], *filler, *POLISH[:-1]]


@pytest.mark.parametrize("seed", range(5))
def test_a_column_garbled_in_part_is_mended_and_never_harmed(seed):
    chance = random.Random(seed)
    written = [
        f"{chance.choice(GERMAN + POLISH + RUSSIAN)} {number}"
        for number in range(chance.choice([60, 15_000]))
    ]
    share, page = chance.choice([0.02, 0.3, 1]), chance.choice(["cp1252", "mac-roman"])
    assert texts(misread(each, page) if chance.random() < share else each for each in written) == written


@pytest.mark.parametrize("seed", range(5))
def test_any_values_get_consistent_results(seed):
    chance = random.Random(seed)
    pieces = [*'aZ ?\0\n"\\&;Ã©â€™Â\xa0Ð\ufffd\udc80漢ƒ', "\\u00c3", "&#182;", "\\ud83d", "&nbsp;", "\\n"]
    for _ in range(40):
        column = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(chance.randrange(9))]
        column += [chance.randbytes(chance.randrange(9)) for _ in range(chance.randrange(9))]
        for came, value in zip(column, mend_values(column), strict=True):
            assert 0 <= value.confidence <= 1
            assert (value.status == "unsure") == (value.lost > 0 or value.confidence < 0.95)
            if isinstance(came, str):
                assert value.text == (value.guess if value.status == "mended" else came)
            else:
                assert value.text == (None if value.status == "unsure" else value.guess)
