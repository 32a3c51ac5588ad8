"""`mend_values`, and `ungarble` on one short text."""

import gc
import io
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bytetell
from bytetell import Value, mend_values, ungarble
from bytetell.detector.decide.column import weigh_column
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.model import knowledge
from bytetell.encodings.catalogue import UTF8
from bytetell.options import Options
from tests.conversion.checks import known_fault, misread
from tests.conversion.short_texts import KINDS

POLISH = ["Łukasz Wójcik", "Małgorzata Dąbrowska", "Michał Woźniak", "Paweł Król", "Żaneta Jabłońska", "Bąk"]
RUSSIAN = ["Иванов Пётр", "Смирнова Ольга", "Кузнецов Андрей", "Нижний Новгород", "Ян"]
GERMAN = ["Jürgen Müller", "Köln", "Düsseldorf", "Große Straße", "Björn Schäfer"]
KNOWN_FAULTS = {
    "The area is œÄ times the squared radius": "a lone π misread on a Mac is left",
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
    [["MÃ¡laga", "LeÃ³n"], ["KÃ¶ln, MÃ¼nchen", "Zürich"]],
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
        lambda v: pd.Series(v, index=["columns"] * len(v)),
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


@pytest.mark.parametrize(
    "values",
    ["KÃ¶ln", b"abc", {"a": "b"}, pd.DataFrame({"a": []}), pa.table({"a": []}), np.array([["a"]]), None],
)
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


@pytest.mark.parametrize("padding", [b"\0", b"\0" * 300, b"\0" * 40_000, b" ", b" " * 300], ids=len)
def test_padding_is_no_evidence(padding):
    stored = [b"x\xe8", b"Ren\xe9e", b"\xe8a"]
    padded = mend_values([each + padding for each in stored])
    assert [value.confidence for value in padded] == [value.confidence for value in mend_values(stored)]


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-8-sig"])
def test_tags_in_unicode(codec):
    tags = ["Grüße aus Köln", "Нижний Новгород", "Greatest Hits"]
    assert texts([each.encode(codec) for each in tags]) == tags


def test_separate_accents_are_composed_but_unicode_is_never_normalised():
    decomposed = "Vie\u0323\u0302t"
    column = [b"Vi\xea\xf2t Nam", b"Nguy\xea\xden V\xe3n An", b"Pha\xf2m", decomposed.encode(), decomposed]
    assert texts(column) == ["Vi\u1ec7t Nam", "Nguy\u1ec5n Văn An", "Ph\u1ea1m", decomposed, decomposed]


@pytest.mark.parametrize("lines", [1, 4000])
def test_a_value_keeps_its_declaration_however_long_it_is(lines):
    page = '<html><head><meta charset="latin1"></head><body>' + "<p>Grüße aus Köln</p>" * lines
    assert texts([page.encode("latin-1")]) == [page]


def test_lines_escapes_and_marks_inside_values():
    column = {
        "KÃ¶ln\nMÃ¼nchen\r\n": "Köln\nMünchen\r\n",
        "L&#195;&#188;beck & Co": "L&#252;beck & Co",
        "D\\u00c3\\u00bcsseldorf": "D\\u00fcsseldorf",
        "ï»¿NÃ¼rnberg": "Nürnberg",
        "\ufeffZürich": "\ufeffZürich",
        "  KÃ¶ln\0\0": "  Köln\0\0",
        "Et voilÃ ": "Et voilà",
        "La cittÃ     ": "La città    ",
        "KÃ¶ln und MÃ¼nchen \ud83d\ude00": "Köln und München 😀",
        "AT&T": "AT&T",
        "GrÃ¼ÃŸe aus KÃ¶ln. " * 9000: "Grüße aus Köln. " * 9000,
    }
    assert texts(column.keys()) == list(column.values())


def test_bytes_are_mended_behind_their_escapes_too():
    values = mend_values([b"K&#195;&#182;ln", b"Gr\xfc\xdfe aus M\\u00c3\\u00bcnchen", b"M&#65533;ller"])
    assert [(value.status, value.text, value.lost) for value in values] == [
        ("mended", "K&#246;ln", 0),
        ("mended", "Grüße aus M\\u00fcnchen", 0),
        ("unsure", None, 1),
    ]


def test_a_binary_value_is_unsure_and_no_evidence():
    picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(0).randbytes(200)
    assert texts([picture, *(each.encode("cp1252") for each in GERMAN)]) == [None, *GERMAN]


def test_a_column_of_hashes_is_not_text():
    chance = random.Random(0)
    assert texts(chance.randbytes(16) for _ in range(300)).count(None) >= 297  # a few pass for UTF-16


@pytest.mark.parametrize("is_enabled", [False, True])
def test_the_garbage_collector_is_left_as_it_was(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        mend_values(["KÃ¶ln"])
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()


def long_column(garbled_every):
    written = [f"{name} {number}" for number, name in enumerate(random.Random(0).choices(GERMAN, k=30_000))]
    return [each if n % garbled_every else misread(each, "cp1252") for n, each in enumerate(written)], written


def weighed(column):
    blocks = weigh_column(
        [each.encode() for each in column], priors_for(knowledge(), Options(), Hints(), UTF8), None
    )
    return {number for block in blocks for number in block.numbers}


def test_most_of_a_long_column_needs_no_weighing():
    column, written = long_column(garbled_every=100)
    assert len(weighed(column)) < len(column) / 4
    assert texts(column) == written


def test_a_lone_garbled_value_deep_in_a_long_column_is_found():
    column, written = long_column(garbled_every=20_000)
    column[0] = written[0]
    assert texts(column) == written


def test_odd_right_values_are_not_harmed_among_the_garbled_of_a_long_column():
    column, written = long_column(garbled_every=30)
    odd = ["It was made by NESTLÉ® in the town", "IRMÃ   ", "PÅ  ", "Ich weiß… aber es geht nicht"]
    for number, text in zip(range(10_015, 30_000, 4200), odd, strict=False):
        column[number] = written[number] = text
    assert texts(column) == written


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("weiß…", [misread(each, "cp1252") for each in GERMAN]),
        ("Köln", [misread(each, "cp1252", written_in="cp1251") for each in RUSSIAN]),
    ],
)
def test_a_garbling_that_shows_late_has_values_weighed_that_were_passed_over(early, late):
    column = [f"Köln {number}" for number in range(12_000)]
    column[100], column[9000] = f"{early} no. 1", f"{early} no. 2"
    assert 9000 not in weighed(column)
    assert 9000 in weighed(column + late)


def test_one_row_with_a_lost_byte_does_not_stop_the_mending_of_a_file():
    rows = [misread(each, "cp1252") for each in GERMAN * 20]
    data = "\n".join([*rows, "Ã?lvaro GarcÃ\xada", *rows]).encode()
    verdict = bytetell.convert(data, target := io.BytesIO(), ungarble=True, errors="repair")
    assert target.getvalue().decode().splitlines() == [*GERMAN * 20, "\ufffdlvaro García", *GERMAN * 20]
    assert [note.count for note in verdict.notes if note.code == "lost"] == [1]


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
