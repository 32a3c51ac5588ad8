import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bytetell.detector.describe.explanation import LINE_CHARACTERS, MAX_LINES, build_explanation
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE


def explain(body, *names, later=()):
    counts = np.bincount(np.frombuffer(body, np.uint8), minlength=256)
    candidates = [(BY_NAME[name], 1 / len(names)) for name in names]
    return build_explanation(body, candidates, [("Because.", 2), ("And so.", None)], counts, later)


def passages(explanation):
    return {
        p.encoding: [(passage.line, passage.text) for passage in p.passages] for p in explanation.previews
    }


def characters(line):
    return [(character.column, character.character, character.bytes) for character in line.characters]


def test_reasons_keep_their_lines():
    explanation = explain(b"a\nb\n", "UTF-8")
    assert (explanation.reasons, explanation.reason_lines) == (("Because.", "And so."), (2, None))


def test_byte_table_is_by_count_with_each_candidates_character():
    rows = explain(b"\x81 \xb1\xb1", "windows-1252", "IBM437", "Shift_JIS").bytes
    assert [(row.byte, row.count, list(row.characters.values())) for row in rows] == [
        ("B1", 2, ["±", "▒", "ｱ"]),
        ("81", 1, [None, "ü", None]),
    ]


def test_a_byte_seen_only_inside_a_pair_has_no_character():
    rows = explain("ま".encode("cp932"), "Shift_JIS").bytes
    assert [(row.byte, row.characters["Shift_JIS"]) for row in rows] == [("82", None), ("DC", None)]


def test_previews_show_the_same_passages_in_each_candidate():
    explanation = explain(b"id,town\r\n1,Bern\r\n2,K\xf8ge\r\n", "windows-1252", "windows-1250")
    assert passages(explanation) == {"windows-1252": [(3, "2,Køge")], "windows-1250": [(3, "2,Křge")]}


def test_previews_include_the_one_byte_on_which_close_relatives_differ():
    body = "\n".join([*"αβγδεζηθικλμ", "Άρης"]).encode("cp1253")
    shown = passages(explain(body, "windows-1253", "ISO-8859-7"))
    assert (13, "Άρης") in shown["windows-1253"]
    assert (13, "’ρης") in shown["ISO-8859-7"]


@pytest.mark.parametrize("name", ["UTF-8", "Shift_JIS", "UTF-16BE", "ISO-2022-JP"])
def test_a_long_line_is_previewed_where_it_leaves_ascii(name):
    body = BY_NAME[name].encode("x" * 5000 + "東京" * 500)
    [(line, text)] = passages(explain(body, name))[name]
    assert (line, set(text)) == (1, set("x東京"))


def test_passages_beyond_the_sample_keep_their_line_numbers():
    later = [(90_000, "9,Омск\n".encode("cp1251"))]
    assert passages(explain(b"id\n", "windows-1251", "KOI8-R", later=later)) == {
        "windows-1251": [(1, "id"), (90_000, "9,Омск")],
        "KOI8-R": [(1, "id"), (90_000, "9,нЛЯЙ")],
    }


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("windows-1252", "a…b", [(2, "…", "85")]),
        ("UTF-8", "é\x85😀", [(1, "é", "C3 A9"), (2, "\x85", "C2 85"), (3, "😀", "F0 9F 98 80")]),
        ("UTF-16LE", "上😀", [(1, "上", "0A 4E"), (2, "😀", "3D D8 00 DE")]),
        ("UTF-32BE", "a€", [(2, "€", "00 00 20 AC")]),
        ("Shift_JIS", "表ｱ", [(1, "表", "95 5C"), (2, "ｱ", "B1")]),
        ("gb18030", "😀", [(1, "😀", "94 39 FC 36")]),
        ("ISO-2022-JP", "a東", [(2, "東", "45 6C")]),
        ("ISO-2022-KR", "한", [(1, "한", "47 51")]),
        ("HZ-GB-2312", "中", [(1, "中", "56 50")]),
        ("UTF-7", "é", [(1, "é", "2B 41 4F 6B")]),
        ("IBM037", "Aé", [(2, "é", "51")]),
    ],
)
def test_lines_have_their_text_ending_and_bytes(name, text, expected):
    lines = explain(BY_NAME[name].encode(f"{text}\r\n{text}\n\r{text}"), name).lines
    assert [(line.number, line.text, line.ending, line.truncated) for line in lines] == [
        (1, text, "crlf", False),
        (2, text, "lf", False),
        (3, "", "cr", False),
        (4, text, None, False),
    ]
    assert characters(lines[0]) == characters(lines[1]) == expected


def test_ebcdic_nl_ends_a_line():
    lines = explain(b"\xc1\x15\xc2\x15", "IBM1047").lines
    assert [(line.text, line.ending) for line in lines] == [("A", "lf"), ("B", "lf")]


def test_bad_bytes_are_shown_and_a_cut_character_is_not():
    first, second = explain(b"\xe2\x82A\xc3\nb\xc3", "UTF-8").lines
    assert characters(first) == [(1, "\ufffd", "E2 82"), (3, "\ufffd", "C3")]
    assert second.text == "b"


@pytest.mark.parametrize("name", ["windows-1251", "UTF-8", "UTF-32LE"])
def test_lines_are_limited_in_number_and_length(name):
    text = "я" * LINE_CHARACTERS + "\r\n" + "я" * (LINE_CHARACTERS + 1) + "\n" * 500
    lines = explain(BY_NAME[name].encode(text), name).lines
    assert len(lines) == MAX_LINES
    assert [(len(line.text), line.truncated) for line in lines[:2]] == [(200, False), (200, True)]


def test_without_candidates_there_is_no_text():
    explanation = explain(b"\x00\xff")
    assert (explanation.previews, explanation.lines, explanation.bytes[0].byte) == ((), (), "FF")


AWKWARD = [b"\x1b$", b"\x1b$)C\x0e", b"\x1b" + b"(" * 12, b"+2AA-", b"~{", b"\r", b"\n", b"\x00\xd8"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.binary(max_size=12) | st.sampled_from(AWKWARD)).map(b"".join),
    st.lists(st.sampled_from(CATALOGUE), min_size=1, max_size=3, unique=True),
)
def test_any_bytes_in_any_candidates_can_be_explained(body, encodings):
    explanation = explain(body, *(encoding.name for encoding in encodings), later=[(9, body)])
    json.dumps(dataclasses.asdict(explanation), ensure_ascii=False).encode()
    assert len({tuple(line for line, _ in shown) for shown in passages(explanation).values()}) == 1
    for line in explanation.lines:
        assert all(line.text[c.column - 1] == c.character for c in line.characters)
