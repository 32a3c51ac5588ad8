import dataclasses
import io
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bytetell
from bytetell.cli.report import details
from bytetell.detector.describe import windows
from bytetell.detector.describe.explanation import LINE_CHARACTERS, MAX_LINES
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE

PLAIN = b"1;Smith;40\r\n" * 10_000
WESTERN_THEN_POLISH = "José Muñoz\nPeña\n".encode("cp1252") + "Łódź\nWałęsa\nKraków\nGdańsk\n".encode(
    "cp1250"
)
JAPANESE = "画面に表示します,予定表示,ソフト\n"


def explain(data, **options):
    return bytetell.detect(data, explain=True, scan="full", **options).explanation


def read_as(data, name):
    return bytetell.convert(
        io.BytesIO(data), io.BytesIO(), encoding=name, errors="replace", explain=True
    ).explanation


def reason(explanation, start):
    [found] = [
        pair
        for pair in zip(explanation.reasons, explanation.reason_lines, strict=True)
        if pair[0].startswith(start)
    ]
    return found


def parts(explanation):
    return {part.encoding: [(each.line, each.text) for each in part.passages] for part in explanation.parts}


def passages(explanation):
    return {
        p.encoding: [(passage.line, passage.text) for passage in p.passages] for p in explanation.previews
    }


def characters(line):
    return [(character.column, character.character, character.bytes) for character in line.characters]


def test_a_reason_points_at_the_line_of_the_word_that_it_quotes():
    explanation = explain("id\nDvořák\nNájem\ngaráže\n".encode("cp1250"), include="cp1250,latin2")
    assert reason(explanation, "Of ")[1] == 2
    sentence, line = reason(explanation, "ISO-8859-2")
    assert ("would read “garáže” as" in sentence, line) == (True, 4)


@pytest.mark.parametrize("around", [b"", PLAIN])
def test_reasons_quote_whole_words_although_trail_bytes_look_like_signs(around):
    sentence, line = reason(explain(around + JAPANESE.encode("cp932") + around), "Of ")
    assert re.findall("“(.*?)”", sentence) == JAPANESE.strip().split(",")
    assert line == around.count(b"\n") + 1


def test_byte_table_is_by_count_with_each_candidates_character():
    rows = explain("Køge;Søby;Århus\n".encode("cp1252"), include="cp1252,cp1250").bytes
    assert [(row.byte, row.count, row.characters) for row in rows] == [
        ("F8", 2, {"windows-1252": "ø", "windows-1250": "ř"}),
        ("C5", 1, {"windows-1252": "Å", "windows-1250": "Ĺ"}),
    ]


def test_a_byte_seen_only_inside_a_pair_has_no_character():
    rows = read_as("まｱ".encode("cp932"), "Shift_JIS").bytes
    assert {row.byte: row.characters["Shift_JIS"] for row in rows} == {"82": None, "DC": None, "B1": "ｱ"}


def test_previews_show_the_same_passages_in_each_candidate():
    explanation = explain(b"id,town\r\n1,Bern\r\n2,K\xf8ge\r\n", include="cp1252,cp1250")
    assert passages(explanation) == {"windows-1252": [(3, "2,Køge")], "windows-1250": [(3, "2,Křge")]}


@pytest.mark.parametrize("copies", [3, 9000])
def test_previews_include_the_one_byte_on_which_close_relatives_differ(copies):
    common = "καλημέρα\nθάλασσα\nψωμί\nξύλο\n" * copies
    data = (common + "Άρης\n" + common).encode("cp1253")
    shown = passages(explain(data, include="cp1253,iso8859-7", fallback="iso8859-7"))
    assert (4 * copies + 1, "Άρης") in shown["windows-1253"]
    assert (4 * copies + 1, "’ρης") in shown["ISO-8859-7"]


def test_a_passage_is_not_repeated():
    shown = passages(explain(("Køge\n" * 20 + "Søby\n").encode("cp1252"), include="cp1252,cp1250"))
    assert shown["windows-1252"] == [(1, "Køge"), (21, "Søby")]


@pytest.mark.parametrize("text", ["Monat;Stückzahl\n1;42\n", "X2071;80,95 €\nX1111;72,95 €\n"])
def test_a_rival_that_reads_like_a_better_one_is_left_out(text):
    shown = passages(explain(text.encode("cp1252")))
    assert len({tuple(each) for each in shown.values()}) == len(shown) > 1


def test_no_two_readings_look_alike_after_a_full_scan():
    late = "Café\n".encode("cp1250") + PLAIN + "Nájem\nJiří\nDvořák\ngaráže\n".encode("cp1250") * 50
    shown = passages(explain(late + PLAIN))
    assert (10_003, "Jiří") in shown["windows-1250"]
    assert (10_003, "Jiøí") in shown["windows-1252"]
    assert len({tuple(each) for each in shown.values()}) == len(shown)


@pytest.mark.parametrize("name", ["UTF-8", "Shift_JIS", "UTF-16BE", "ISO-2022-JP"])
def test_a_long_line_is_previewed_where_it_leaves_ascii(name):
    (line, text), *_ = passages(read_as(BY_NAME[name].encode("x" * 5000 + "東京" * 500), name))[name]
    assert (line, set(text)) == (1, set("x東京"))


@pytest.mark.parametrize("codec", ["cp932", "utf-8", "euc_jp"])
@pytest.mark.parametrize("shift", ["", "a", "ab"])
def test_a_far_line_never_begins_inside_a_character(codec, shift):
    line = shift + "画面に表示します" * 60 + shift + "来週までに納品します" * 60
    explanation = explain(PLAIN + f"{line}\n".encode(codec) + PLAIN)
    shown = [passage.text for passage in explanation.previews[0].passages]
    assert len(shown) > 1
    assert [text for text in shown if text not in line] == []


def test_each_part_is_shown_in_its_own_encoding():
    explanation = explain(WESTERN_THEN_POLISH)
    assert parts(explanation) == {
        "windows-1250": [(3, "Łódź"), (4, "Wałęsa"), (5, "Kraków")],
        "windows-1252": [(1, "José Muñoz"), (2, "Peña")],
    }
    assert reason(explanation, "One part is in windows-1252") == (
        "One part is in windows-1252, on lines 1–2: “José”, “Peña”.",
        1,
    )
    assert [line.text for line in explanation.lines][:3] == ["José Muñoz", "Peña", "Łódź"]


def test_parts_in_other_code_units_keep_their_lines():
    explanation = explain("1,Müller\r\n".encode("utf-16") + b"2,Meier,Berlin\r\n")
    assert [(line.text, line.ending) for line in explanation.lines] == [
        ("1,Müller", "crlf"),
        ("2,Meier,Berlin", "crlf"),
    ]
    assert sorted(parts(explanation).values()) == [[(1, "1,Müller")], [(2, "2,Meier,Berlin")]]


def test_parts_that_share_a_line_are_read_word_by_word():
    explanation = explain(("Müller;".encode("cp1252") + "Köln\n".encode()) * 9)
    assert characters(explanation.lines[0]) == [(2, "ü", "FC"), (9, "ö", "C3 B6")]
    assert "“Köln”" in reason(explanation, "One part is in UTF-8")[0]


def test_a_part_far_beyond_the_sample_is_shown():
    western = "Müller;Köln\n".encode("cp1252") * 9000
    explanation = explain(western + "Иванов;Москва\nПетров;Казань\n".encode("cp1251") * 3 + western)
    assert parts(explanation)["windows-1251"][0] == (9001, "Иванов;Москва")


@pytest.mark.parametrize(
    ("written_in", "misread_as", "saved_in", "words"),
    [
        ("utf-8", "cp1252", "utf-8", ["Nürnberg", "Köln"]),
        ("utf-8", "cp437", "utf-16", ["Nürnberg", "Köln"]),
        ("cp1251", "cp1252", "utf-8", ["Иванов", "Москва"]),
    ],
)
def test_garbled_words_are_shown_before_and_after(written_in, misread_as, saved_in, words):
    garbled = [word.encode(written_in).decode(misread_as) for word in words]
    explanation = explain(("id,town\n" + f"1,{garbled[0]}\n2,{garbled[1]}\n" * 3).encode(saved_in))
    assert [dataclasses.astuple(change) for change in explanation.changes] == list(
        zip([2, 3], garbled, words, strict=True)
    )
    assert explanation.reasons[-1].endswith(f"“{garbled[0]}” was “{words[0]}”.")


def test_nothing_is_invented_for_a_word_that_lost_its_case():
    assert [(c.before, c.after) for c in explain("city\nmã©rida\n".encode()).changes] == [("mã©rida", None)]


def test_the_command_prints_parts_and_garbled_words():
    def printed(data):
        verdict = bytetell.detect(data, explain=True)
        return "\n".join(details(verdict, verdict.explanation))

    assert re.search(r"part in windows-1252 .*\n  line 1: José Muñoz\n", printed(WESTERN_THEN_POLISH))
    assert "garbled words:\n  line 1: KÃ¶ln -> Köln\n" in printed("KÃ¶ln;MÃ¼nchen\n".encode())


@pytest.mark.parametrize(
    ("data", "code", "expected"),
    [
        (
            "Köln\n".encode() * 4999 + b"x" * 499 + b"\x07y\n",
            "control_characters",
            (5000, "…" + "x" * 30, "\x07", "07", "y"),
        ),
        (b"a\r\nb\r\nc\nd", "mixed_line_endings", (3, "c", "\n", "0A", "")),
        ("a\nb\nc\r\n".encode("utf-16"), "mixed_line_endings", (3, "c", "\r\n", "0D 00 0A 00", "")),
        (b"a\nb", "no_final_newline", (2, "b", "", "", "")),
        ("Köln €".encode()[:-1], "cut_character", (1, "Köln ", "\ufffd", "E2 82", "")),
        (b"\xef\xbb\xbf" * 2 + b"a\n", "repeated_bom", (1, "", "\ufeff", "EF BB BF", "")),
        (PLAIN + "Köln\n".encode("cp1252") + PLAIN, "few_high_bytes", (10_001, "K", "ö", "F6", "ln")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_excerpt_has_the_very_bytes_that_a_note_points_at(data, code, expected):
    verdict = bytetell.detect(data, explain=True, scan="full")
    [offset] = [note.offset for note in verdict.notes if note.code == code]
    assert (offset, *expected) in map(dataclasses.astuple, verdict.explanation.excerpts)


@pytest.mark.parametrize(
    ("tail", "padding"),
    [
        (b"\x1a" + bytes(3), [("1A", 1), ("00", 3)]),
        (bytes(3) + b"\x1a", [("00", 3), ("1A", 1)]),
        (b"\x1a" + bytes(500), [("1A", 1), ("00", 500)]),
    ],
    ids=["mark first", "mark last", "mostly padding"],
)
def test_padding_is_in_order_and_is_no_line(tail, padding):
    explanation = explain("Grüße aus Köln\r\n".encode("cp1252") + tail)
    assert [line.text for line in explanation.lines] == ["Grüße aus Köln"]
    assert list(map(dataclasses.astuple, explanation.padding)) == padding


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
    lines = read_as(BY_NAME[name].encode(f"{text}\r\n{text}\n\r{text}"), name).lines
    assert [(line.number, line.text, line.ending, line.truncated) for line in lines] == [
        (1, text, "crlf", False),
        (2, text, "lf", False),
        (3, "", "cr", False),
        (4, text, None, False),
    ]
    assert characters(lines[0]) == characters(lines[1]) == expected


def test_ebcdic_nl_ends_a_line():
    lines = read_as(b"\xc1\x15\xc2\x15", "IBM1047").lines
    assert [(line.text, line.ending) for line in lines] == [("A", "lf"), ("B", "lf")]


def test_bad_bytes_are_shown_and_a_cut_character_is_not():
    first, second = read_as(b"\xe2\x82A\xc3\nb\xc3", "UTF-8").lines
    assert characters(first) == [(1, "\ufffd", "E2 82"), (3, "\ufffd", "C3")]
    assert second.text == "b"


@pytest.mark.parametrize("name", ["windows-1251", "UTF-8", "UTF-32LE"])
def test_lines_are_limited_in_number_and_length(name):
    text = "я" * LINE_CHARACTERS + "\r\n" + "я" * (LINE_CHARACTERS + 1) + "\n" * 500
    lines = read_as(BY_NAME[name].encode(text), name).lines
    assert len(lines) == MAX_LINES
    assert [(len(line.text), line.truncated) for line in lines[:2]] == [(200, False), (200, True)]


def test_binary_input_has_only_reasons():
    explanation = explain(b"%PDF-1.7\n\xff")
    assert (len(explanation.reasons), explanation.previews, explanation.lines) == (1, (), ())


AWKWARD = [b"\x1b$", b"\x1b$)C\x0e", b"\x1b" + b"(" * 12, b"+2AA-", b"~{", b"\r", b"\n", b"\x00\xd8"]


TEXTS = [
    WESTERN_THEN_POLISH,
    JAPANESE.encode("cp932"),
    "KÃ¶ln;Köln\n".encode(),
    "1,Müller\r\n".encode("utf-16"),
    b"\x1a",
    bytes(40),
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.binary(max_size=12) | st.sampled_from(AWKWARD + TEXTS)).map(b"".join),
    st.none() | st.sampled_from(CATALOGUE),
)
def test_any_bytes_can_be_explained(data, encoding):
    with suppress(bytetell.Error):
        explanation = read_as(data, encoding.name) if encoding else explain(data)
        json.dumps(dataclasses.asdict(explanation), ensure_ascii=False).encode()
        assert len({tuple(line for line, _ in shown) for shown in passages(explanation).values()}) <= 1
        for line in explanation.lines:
            assert all(line.text[c.column - 1] == c.character for c in line.characters)
        for excerpt in explanation.excerpts:
            assert bytes.fromhex(excerpt.bytes) in data


@pytest.mark.parametrize("size", [15_000, 150_000])
def test_a_long_line_is_split_into_words_once_and_not_for_each_place(monkeypatch, size):
    record = '{"name":"Jürgen Müller","city":"Köln"},'.encode()
    half = record * (size // 2 // len(record))
    split, words = [], windows.Words
    monkeypatch.setattr(windows, "Words", lambda data, *rest: split.append(len(data)) or words(data, *rest))
    assert "café" in str(parts(explain(half + b'"caf\xe9",' + half)))
    assert sum(split) <= 3 * size
