"""The gate passes what is right, and nothing that is wrong."""

import random
import unicodedata

import pytest
from babel import Locale

from bytetell import detect, ungarble
from bytetell.encodings.catalogue import BY_NAME
from tests.cases import SURE
from tests.conversion.checks import MEND, UNATTENDED, converted, misread, refusal, text_unless_refused
from tests.detector.phrases import phrase

GERMAN = "Nr;Text\n1;Größe für Männer\n2;Grüße aus Köln\n"
VIETNAMESE = unicodedata.normalize("NFC", phrase("vi")) + " Nguyễn Văn Đức sẽ gọi điện trước khi giao hàng."
PEDIGREE = "0 HEAD\n1 GEDC\n2 VERS 5.5\n1 CHAR {}\n0 @I1@ INDI\n1 NAME Renée /Dubois/\n0 TRLR\n"
XML = '<?xml version="1.0" encoding="{}"?>\n<amount>{}</amount>\n'


def saved(text, codec):
    return text.encode(codec), text


def garbled(text):
    return misread(text, "cp1252").encode(), text


def declared(template, label, *values):
    return template.format(label, *values).encode(label.replace("ANSI", "cp1252")), template.format(
        "UTF-8", *values
    )


# Each is the input, and the text that was written.
PASSED = {
    "a rule of frames": saved(f"/*{'─' * 40}*/\r\nint main(void);\r\n", "cp437"),
    "a bullet on the Mac": saved("int run(void);\r//•\tStops the caller\rint stop(void);\r", "mac-roman"),
    "Irish in a table": saved("id,name\n1,Ó Círríc\n", "utf-8"),
    "formulas": saved(
        "data _≤_ : ℕ → ℕ → Set where\n  z≤n : zero ≤ n\n  s≤s : m ≤ n → suc m ≤ suc n\n", "utf-8"
    ),
    "garbled guillemets": garbled(f"{GERMAN}3;Er sagte ‹Hallo› dazu\n"),
    "Korean in DICOM": (b"Hong^Gildong=\x1b$)C\xc8\xab^\x1b$)C\xb1\xe6\xb5\xbf\n", "Hong^Gildong=홍^길동\n"),
    "Romanian": saved(f"{phrase('ro')}\n", "cp1250"),
    "weather": saved("Date,Max Temp (°C),Flag\n2020-03-01,4.5,†\n2020-03-02,1.0,‡\n", "cp1252"),
    "a copyright": saved("Copyright© 2019 Northern Tools\nAll rights reserved\n", "cp1252"),
    "an unrefuted declaration": declared(XML, "ISO-8859-2", "č"),
    "a letter before an underscore": saved("St. Andrä_Brixen\nNiccolò Foà\n", "utf-8"),
    "an Italian name": saved("7,Anna Borzomì\n", "utf-8"),
    "GEDCOM": declared(PEDIGREE, "ANSI"),
}
# The bytes may not settle these, so it is enough that they are right or held.
NEVER_WRONG = {
    "a Chinese name that is valid UTF-8": saved("1,毛平\n", "gbk"),
    "a unit that is valid UTF-8": saved("Atom,Area (Å²)\nC1,12.4\n", "cp1252"),
    "collapsed white space": ("UniversitÃ di Bologna, ForlÃ¬\n".encode(), "Università di Bologna, Forlì\n"),
    "a euro under Latin-1": (
        XML.format("ISO-8859-1", "12 €").encode("iso8859-15"),
        XML.format("UTF-8", "12 €"),
    ),
}
DAMAGED = {
    "a junk byte": GERMAN.encode() + b"3;Lager\x9d 12\n",
    "a byte that is a blank in DOS": GERMAN.encode() + b"3;Regal\xff7\n",
    "a cut Latin letter": GERMAN.encode() + "3;Gemü".encode()[:-1] + b";12\n",
    "a cut Cyrillic letter": "1;Иванов;Москва\n2;Александр".encode()[:-1] + ";Казань\n".encode(),
}
RARER = {
    "TCVN3": VIETNAMESE,
    "VNI": VIETNAMESE,
    "VISCII": VIETNAMESE,
    "Mazovia": phrase("pl"),
    "Kamenicky": phrase("cs"),
    "x-mac-croatian": phrase("hr"),
    "TATAR-CYR": "Җибәрелгән әйбер иртәгә килә, чөнки бүген юл ябык. Сезнең җавапны көтәбез һәм беләбез.",
    "ANSEL": phrase("fr"),
    "ISO-6937": phrase("cs"),
    "IBM930": f"{phrase('ja')} ﾔﾏﾀﾞ ﾀﾛｳ ﾄｳｷｮｳ",
    "IBM939": f"{phrase('ja')} delivery to the warehouse",
    "IBM933": phrase("ko"),
    "IBM935": phrase("zh"),
    "IBM937": phrase("zh-Hant"),
}


def each(table):
    return pytest.mark.parametrize(("data", "text"), table.values(), ids=table)


@each(PASSED)
def test_it_passes_with_the_text_that_was_written(data, text):
    assert converted(data, **UNATTENDED).text == text


@each(NEVER_WRONG)
def test_it_is_right_or_held(data, text):
    assert text_unless_refused(data, **UNATTENDED) in (text, None)


def test_a_fallback_outweighs_utf8_that_is_valid_by_accident():
    assert converted("1,毛平\n".encode("gbk"), fallback="gbk", **UNATTENDED).text == "1,毛平\n"


@pytest.mark.parametrize("data", DAMAGED.values(), ids=DAMAGED)
def test_damaged_utf8_is_held_and_gets_no_invented_character(data):
    assert refusal(data, **UNATTENDED).code in ("has_note", "low_confidence")
    assert converted(data, **MEND).text == data.decode(errors="replace")


def test_a_junk_byte_that_makes_a_likely_letter_in_some_page_is_held():
    data = (phrase("ru") + "\n").encode() * 3 + "скл".encode() + b"\xfe" + "ад\n".encode()
    assert refusal(data, **UNATTENDED).code in ("has_note", "low_confidence")


@pytest.mark.parametrize("name", RARER)
def test_a_rarer_encoding_is_detected(name):
    text = f"1 {RARER[name]}\n" * 3
    data = BY_NAME[name].encode(text)
    verdict = detect(data)
    assert (name in (verdict.encoding, *verdict.equivalents), verdict.confidence >= SURE) == (True, True)
    assert converted(data, **UNATTENDED).text == text


LOCALES = "ga gd cy is fo se mt vi yo az tr lt lv ro hu pt fr it ca sq kk mn el hy ka he fa ur hi th ja ko"
SIGNS = "≤≥≠≈±×÷√∑∏∫∂∞∈∉⊂∪∩∧∨¬→←↔⇒∀∃·∘′″°²³¹½¼"
VARIABLES = "abcdnmsxyzkoABCNαβγδελμπσφωΔΩℕℝ"
BLOCKS = [(0xA1, 0xFF), (0xC0, 0xFF), (0x100, 0x17F), (0x250, 0x2AF), (0x391, 0x3A1), (0x410, 0x44F)]
BLOCKS += [(0x2010, 0x2027), (0x2190, 0x21FF), (0x2200, 0x22FF), (0x2500, 0x257F), (0x3041, 0x3096)]


def names(chance):
    locales = [Locale.parse(code) for code in chance.sample(LOCALES.split(), chance.choice([1, 1, 5]))]
    pool = sorted(name for locale in locales for name in locale.territories.values() if not name.isascii())
    case = chance.choice([str, str, str.upper])
    return "".join(f"{row},{case(chance.choice(pool))}\n" for row in range(chance.choice([1, 2, 20])))


def formulas(chance):
    def formula():
        terms = [chance.choice(VARIABLES) + space + chance.choice(SIGNS) for _ in range(chance.randint(1, 3))]
        return space.join([*terms, chance.choice(VARIABLES)])

    space = chance.choice(["", " "])
    return "".join(f"let f{row} = {formula()}\n" for row in range(chance.choice([1, 3, 20])))


def characters(chance):
    first, last = chance.choice(BLOCKS)
    start = chance.randint(first, last - 4)
    run = [chr(point) for point in range(start, min(start + chance.choice([4, 16, 96]), last + 1))]
    form = chance.choice(["{0}", "{0} ", "'{0}', ", "{1:04X}\t{0}\n", "{0},{2}\n"])
    return "".join(form.format(each, ord(each), unicodedata.normalize("NFD", each)[0]) for each in run) + "\n"


@pytest.mark.parametrize("kind", [names, formulas, characters], ids=lambda kind: kind.__name__)
def test_right_utf8_is_never_changed(kind):
    texts = [kind(random.Random(seed)) for seed in range(200)]
    outputs = {text: {ungarble(text), converted(text.encode(), **MEND).text} for text in texts}
    assert {text: found for text, found in outputs.items() if found != {text}} == {}


def test_controls_in_earlier_blocks_do_not_hide_a_later_page():
    french, russian = (f"{phrase('fr')}\n".encode("cp1252"), f"{phrase('ru')}\n")
    framing = bytes([*range(1, 9), *range(16, 26), 10])
    data = (french * 2 + b"\x07\n") * 1500 + french * 1500 + framing + russian.encode("cp1251") * 20
    assert converted(data, **UNATTENDED).text.endswith(russian * 20)


def test_garbled_text_joined_to_right_text_is_mended():
    right, harmed = "货物将在明天上午送到", "道路关闭"
    assert (
        converted(f"{right}{misread(harmed, 'cp1252')}\n".encode(), **UNATTENDED).text == f"{right}{harmed}\n"
    )


def test_a_lost_letter_in_valid_utf8_is_not_called_a_bad_byte():
    error = refusal("KÃ¶ln, MÃ¼nchen\nÃ?lvaro GarcÃ\xada\n".encode(), ungarble=True)
    assert (error.code, "lost in the garbling" in error.detail) == ("undecodable", True)


@pytest.mark.parametrize("text", ["据报告，现场的价格已经确定", "근처에서 오전 열 시에 만나요"])
def test_a_space_inside_a_letter_of_three_bytes_is_mended(text):
    assert ungarble(misread(text, "cp1252").replace("\xa0", " ")) == text


def test_a_junk_byte_late_in_a_word_is_still_damaged_utf8():
    data = "由于通往仓库的道路".encode() + b"\xfe" + "今天关闭\n".encode()
    assert converted(data, **MEND).text == data.decode(errors="replace")


def test_a_verdict_and_its_alternatives_share_one_probability():
    verdict = detect(b"a\xe7a\xc3\x83\xc2\xa9a")  # damaged UTF-8, or EBCDIC
    assert verdict.confidence + sum(each.confidence for each in verdict.alternatives) <= 1
