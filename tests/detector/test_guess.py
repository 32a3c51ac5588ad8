"""The guess among code pages, and the hints that move it."""

import pytest

from bytetell import Error, decode, detect
from tests.conversion.checks import known_fault
from tests.detector.checks import codes, reads_right, text_by
from tests.detector.phrases import PHRASES, phrase

IN_EACH_ENCODING = [
    (language, codec) for language, (_, codecs) in PHRASES.items() for codec in codecs.split()
]
NUMBERS = "".join(f"{row};{row * 37 % 1000};{row * 11 % 97}\r\n" for row in range(200))
AMBIGUOUS = b"id;x\r\n1;\xe8\r\n"  # a lone letter in most pages


@pytest.mark.parametrize(("language", "codec"), IN_EACH_ENCODING)
def test_a_sentence_in_each_of_its_encodings(language, codec):
    data = phrase(language).encode(codec)
    verdict = detect(data)
    assert text_by(verdict, data) == phrase(language)
    assert verdict.language == language[:2]


@pytest.mark.parametrize(
    ("language", "codec"), [("ja", "euc_jp"), ("ja", "cp932"), ("zh", "gbk"), ("zh-Hant", "cp950")]
)
def test_a_page_is_named_before_the_pages_that_extend_it(language, codec):
    assert detect(phrase(language).encode(codec)).names.python == codec


@pytest.mark.parametrize("language", PHRASES)
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_text_has_its_language(language, codec):
    verdict = detect(phrase(language).encode(codec))
    assert (verdict.names.python, verdict.language) == (codec, language[:2])


@pytest.mark.parametrize("data", [b"1,2,3\n4,5,6\n", b"ok", "é".encode()])
def test_too_little_text_has_no_language(data):
    assert detect(data).language is None


@pytest.mark.parametrize(
    ("cell", "codec"),
    [
        *[
            (cell, "cp1252")
            for cell in ["£12.50", "21°C", "55¢", "µg/L", "12 m²", "§13", "4,20 €", "½ kg", "No. 3º"]
        ],
        ("Wait… what", "mac-roman"),
        ("MÜLLER", "cp1252"),
        ("MÜLLER GRÖSSE", "cp850"),
        ("ŁUKASZ WĄSIK", "cp1250"),
        ("ИВАНОВ ПЁТР", "cp1251"),
        ("ИВАНОВ СЕРГЕЙ", "koi8-r"),
        ("ΓΙΩΡΓΟΣ ΠΑΠΑΣ", "cp1253"),
        ("ﾔﾏﾀﾞ ﾀﾛｳ", "cp932"),
        ("山田 太郎", "euc_jp"),
        ("José Núñez;Søren Ågård;Zoë Müller;François Šimek;Þór Guðjónsson", "cp1252"),
        ("Dvořák Jiří;Wałęsa Łukasz;Szőke Győző;Đurić Željko;Müller Jörg", "cp1250"),
    ],
)
def test_one_cell_in_a_table_of_numbers(cell, codec):
    assert reads_right(f"id;amount;note\r\n{NUMBERS}7;8;{cell}\r\n{NUMBERS}", codec)


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("Flow m³/h;Area m²\n1;2\n", "cp850"),
        ("Inlet (ºC),Outlet (ºC)\n1,2\n", "cp1252"),
        ("Dose µg/m³;Error ±\n1;2\n", "cp1252"),
        ("item,price\ntea,£5\n", "cp850"),
        ("He said “don’t go” and left.\n", "gbk"),
        ("He said “don’t go” and left.\n", "cp932"),
        ("probe,limit\n1,25℃\n2,40℃\n", "cp932"),
        ("C:.\r\n├─src\r\n│  └─lib\r\n└─docs\r\n", "gbk"),
        (phrase("ru"), "gbk"),
        (phrase("ru"), "cp932"),
        ("id§name§town\n1§Müller§Köln\n2§Smith§Leeds\n", "cp1252"),
        ("idçnameçtown\n1çJonesçYork\n2çSmithçLeeds\n", "cp1252"),
        ("".join(f"\x02{n}|GLU|5.4|µmol/L|37°C\x03\r\n" for n in range(20)), "cp1252"),
    ],
    ids=lambda value: value[:16],
)
def test_symbols_and_unusual_pairs_of_text_and_page(text, codec):
    assert reads_right(text, codec)


def test_one_degree_sign_is_surely_windows_1252():
    verdict = detect(b"probe,reading\n1,21\xb0C\n")
    assert (verdict.encoding, verdict.confidence >= 0.95) == ("windows-1252", True)


def test_a_rare_page_wins_on_real_evidence():
    verdict = detect(phrase("fr").encode("hp-roman8"))
    assert (verdict.encoding, verdict.confidence >= 0.95) == ("hp-roman8", True)


@pytest.mark.parametrize(
    ("language", "word", "codec"),
    [
        ("pl", "śląski", "iso8859-2"),
        ("pl", "śląski", "cp1250"),
        ("el", "Άνοιξη", "iso8859-7"),
        ("el", "Άνοιξη", "cp1253"),
    ],
)
def test_the_one_word_that_parts_close_relatives_may_lie_anywhere(language, word, codec):
    shared = {"pl": "żółty może była łatwo różne też który więc będzie już", "el": phrase("el")[7:]}[language]
    assert reads_right(f"{shared}\n" * 300 + f"{word}\n" + f"{shared}\n" * 300, codec)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("╔══════╦════╗\r\n║ Item ║ 12 ║\r\n╚══════╩════╝\r\n", "IBM437"),
        ("C:.\r\n├───src\r\n│   └───lib\r\n└───docs\r\n", "IBM437"),
        ("\x1b[1;34m▄▄\x1b[0m██\x1b[44m▓▒░\x1b[0m ▀▀▀\x1b[31m█▌\r\n", "IBM437"),
        ("┌────────┬────┐\r\n│ Товар  │ 12 │\r\n│ Сумма  │ 40 │\r\n└────────┴────┘\r\n", "IBM866"),
    ],
)
def test_box_art(text, name):
    verdict = detect(text.encode(name))
    assert verdict.encoding == name
    assert "box_drawing" in codes(verdict)


def test_a_lone_box_character_is_a_letter():
    verdict = detect("Ändern Sie die Menge".encode("cp1252"))  # C4 is a line in DOS
    assert verdict.encoding == "windows-1252"
    assert "box_drawing" not in codes(verdict)


def test_one_bad_byte_does_not_rule_a_page_out():
    assert detect(phrase("fr").encode("cp1252") + b" \x81").encoding == "windows-1252"


def test_lines_that_end_in_cr_favour_the_mac():
    def mac_chance(ending):
        verdict = detect(f"id;x{ending}1;é{ending}".encode("mac-roman"))
        chances = {a.encoding: a.confidence for a in (verdict, *verdict.alternatives)}
        return chances.get("macintosh", 0)

    assert mac_chance("\r") > 0.9 > mac_chance("\r\n")


@pytest.mark.parametrize(
    ("text", "codec", "name", "equivalent"),
    [
        (phrase("de"), "latin-1", "windows-1252", "ISO-8859-1"),
        (phrase("ru"), "koi8-u", "KOI8-R", "KOI8-U"),
        (phrase("de"), "cp850", "IBM437", "IBM850"),
        (phrase("zh"), "gb18030", "GBK", "gb18030"),
    ],
)
def test_equivalents_are_named_by_the_commonest_unless_hinted(text, codec, name, equivalent):
    plain = detect(text.encode(codec))
    assert (plain.encoding, equivalent in plain.equivalents) == (name, True)
    assert plain.confidence > 0.99
    assert equivalent not in [rival.encoding for rival in plain.alternatives]  # their chances add up
    assert detect(text.encode(codec), fallback=equivalent).encoding == equivalent
    assert detect(text.encode(codec), fallback=name, charset=equivalent).encoding == equivalent


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        (phrase("zh") + "😀", "gb18030", "gb18030"),
        (phrase("zh") * 400 + "😀" + phrase("zh") * 400, "gb18030", "gb18030"),
        (phrase("zh-Hant") + "嘅", "big5hkscs", "Big5-HKSCS"),
    ],
    ids=["gb18030", "far from the excerpt", "hkscs"],
)
def test_a_superset_is_named_where_it_is_needed(text, codec, name):
    assert detect(text.encode(codec)).encoding == name


def test_a_superset_is_named_for_a_character_deep_in_one_line_of_a_long_input():
    lines = f"{phrase('zh')}\n" * 5000
    text = lines + phrase("zh").replace("，", "") * 9 + "😀\n" + lines
    assert decode(text.encode("gb18030")) == text


def test_the_label_admits_latin1_only_where_it_is_the_same():
    assert detect("café".encode("cp1252")).label == "Windows-1252 or ISO 8859-1"
    assert detect("café 5 €".encode("cp1252")).label == "Windows-1252 (Western)"


@pytest.mark.parametrize(
    "data", [b"\xe8", b"name\n\xe9\n", known_fault(AMBIGUOUS, reason="a cell is likelier the × of IBM857")]
)
def test_a_lone_letter_goes_to_the_favoured_page(data):
    assert detect(data).encoding == "windows-1252"


def test_fallback_wins_a_close_guess_and_loses_a_clear_one():
    assert detect(AMBIGUOUS, fallback="cp1250").encoding == "windows-1250"
    assert detect(phrase("ru").encode("cp1251"), fallback="cp1250").encoding == "windows-1251"


def test_language_is_a_prior_and_no_filter():
    assert detect(AMBIGUOUS, language="cs").encoding == "windows-1250"
    assert detect(phrase("ru").encode("cp1251"), language="cs").encoding == "windows-1251"


def test_include_and_exclude_limit_every_name_in_the_verdict():
    data = phrase("de").encode("cp1252")
    assert detect(data, exclude="cp1252").encoding == "windows-1250"
    verdict = detect(data, include="latin1,koi8-r")
    assert (verdict.encoding, verdict.equivalents) == ("ISO-8859-1", ())
    assert {alternative.encoding for alternative in verdict.alternatives} <= {"KOI8-R"}
    assert detect(phrase("zh").encode("gbk"), include="gb18030").encoding == "gb18030"
    assert detect(phrase("de").encode("utf-16-be"), include="utf-16").encoding == "UTF-16BE"


@pytest.mark.parametrize(
    ("codec", "include"),
    [("cp1252", "utf-8"), ("cp1252", "ascii"), ("utf-16-le", "cp1252"), ("cp1252", "utf-16le")],
)
def test_no_allowed_candidate_is_an_error(codec, include):
    with pytest.raises(Error) as refusal:
        detect(phrase("de").encode(codec), include=include)
    assert refusal.value.code == "no_candidate"


def test_weak_means_few_bytes_or_low_confidence():
    assert detect(("é" + " été" * 9).encode("cp1252")).weak
    assert not detect(("été " * 10).encode("cp1252")).weak
    assert not detect("é à".encode()).weak


def test_utf8_lines_do_not_mislead_the_guess_of_the_rest():
    verdict = detect(f"{phrase('el')}\n".encode("cp1253") * 5 + f"{phrase('el')}\n".encode())
    assert verdict.encoding == "windows-1253"
    assert "partly_utf8" in codes(verdict)


def test_a_value_on_every_row_does_not_hide_the_other_words():
    assert reads_right("1,item,是,12\n" * 4000 + phrase("zh-Hant"), "cp950")
