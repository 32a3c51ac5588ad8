import pytest

from bytetell.conversion import spool

PHRASES = {
    "cp1252": ["Müller aus Köln", "café crème brûlée", "“Größe” 5 €", "São João, Última"],
    "cp1250": ["Zażółć gęślą jaźń", "Łódź i Kraków", "pięć złotych", "Świętokrzyska"],
    "cp1251": ["Він прийшов додому", "Рік тому було літо", "Київ і Львів", "Сім'я з дітьми"],
    "cp866": ["очень рад встрече", "чай с лимоном", "город Москва", "Санкт-Петербург"],
    "gbk": ["小学校在北京市", "模式和目录", "中华人民共和国", "上海浦东新区"],
    "cp932": ["東京都渋谷区", "ソフトウェアの表示", "こんにちは世界", "大阪府の天気"],
}
each_page = pytest.mark.parametrize("page", PHRASES)


def rows(page, count):
    return [f"{n},{PHRASES[page][n % 4]}\r\n" for n in range(count)]


def high_bytes(data):
    return sum(byte > 0x7F for byte in data)


@each_page
def test_legacy_rows_in_a_utf8_file(convert, page):
    modern, legacy = "".join(rows(page, 200)), "".join(rows(page, 4))
    result = convert(modern.encode() + legacy.encode(page) + modern.encode(), errors="repair")
    assert result.verdict.encoding == "UTF-8"
    assert (result.text, result.replaced) == (modern + legacy + modern, high_bytes(legacy.encode(page)))


@each_page
def test_utf8_rows_in_a_legacy_file(convert, page):
    legacy, modern = "".join(rows(page, 200)), "".join(rows(page, 4))
    result = convert(legacy.encode(page) + modern.encode() + legacy.encode(page), errors="repair")
    assert (result.text, result.replaced) == (legacy + modern + legacy, high_bytes(modern.encode()))


@each_page
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_a_utf8_column_beside_a_legacy_one(convert, page, separator):
    pairs = [(a, b) for a in PHRASES[page] for b in PHRASES[page]]
    data = b"".join(f"{a}{separator}".encode() + f"{b}\n".encode(page) for a, b in pairs)
    assert convert(data, errors="repair").text == "".join(f"{a}{separator}{b}\n" for a, b in pairs)


@each_page
@pytest.mark.parametrize("utf8", [False, True])
def test_a_sound_file_is_left_alone(convert, page, utf8):
    text = "".join(rows(page, 40))
    result = convert(text.encode("utf-8" if utf8 else page), errors="repair")
    assert (result.text, result.replaced) == (text, 0)


def test_a_stray_inside_a_utf8_word(convert):
    data = "Zoë, naïve résumé, café".encode() + b"\x92s\n"
    assert convert(data, errors="repair").text == "Zoë, naïve résumé, café’s\n"


def test_a_field_cut_inside_a_character_gets_no_invented_letter(convert):
    data = "Иванов,Александр".encode()[:-1] + ",Москва\n".encode()
    result = convert(data, errors="repair")
    assert (result.text, result.replaced) == ("Иванов,Александ\ufffd,Москва\n", 1)


@pytest.mark.parametrize(
    ("hint", "letter"), [({"include": "utf-8,cp437"}, "è"), ({"include": "utf-8"}, "\ufffd")]
)
def test_the_callers_candidates_bind_the_repair(convert, hint, letter):
    assert convert("été déjà passé\ntr".encode() + b"\x8as\n", errors="repair", **hint).text[-3] == letter


@pytest.mark.parametrize("glue", ["\n", " ", ""])
@pytest.mark.parametrize("page", ["cp1251", "gbk"])
def test_blocks_never_split_a_character(convert, monkeypatch, page, glue):
    monkeypatch.setattr(spool, "BLOCK_SIZE", 101)
    text = (PHRASES[page][2].replace(" ", "") + glue) * 100
    assert convert(text.encode(page), encoding=page, errors="repair").text == text
    mixed = text.encode() + b"\n" * 200 + PHRASES[page][0].encode(page)
    assert convert(mixed, errors="repair").text == text + "\n" * 200 + PHRASES[page][0]


@pytest.mark.parametrize(("encoding", "data"), [("cp1252", b"a\x81"), ("utf-16-le", b"a\0\x81")])
def test_what_nothing_can_read_is_replaced_and_counted(convert, encoding, data):
    result = convert(data, encoding=encoding, errors="repair")
    assert (result.text, result.replaced) == ("a\ufffd", 1)


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("cp1250", "Silný déšť může přijít"),
        ("cp1251", "Рік, Він, ОК»"),
        ("cp850", "Fylgja Auðólfsson"),
        ("cp866", "тем, только так"),
        ("cp874", "ฮามัด ดิสกะประกาย"),
        ("cp932", "きゃきゅきょしゃしゅしょ"),
        ("cp949", "것이 인식되면서 첫 점수"),
        ("euc_jp", "区切り ────────────"),
        ("gbk", "小,平,梅 刘"),
        ("iso8859-2", "KSIĘŻYK"),
    ],
)
def test_legacy_text_that_is_utf8_by_accident_is_left_alone(convert, page, text):
    assert not text.encode(page).decode("utf-8", "ignore").isascii()
    result = convert(text.encode(page), encoding=page, errors="repair")
    assert (result.text, result.replaced) == (text, 0)


def test_utf8_lines_do_not_sway_the_code_page(convert):
    legacy, modern = "των τριών ημερών\nαλλαγές στο νόμο\n", "η κυβέρνηση ανακοίνωσε\n"
    result = convert(legacy.encode("cp1253") + modern.encode() + legacy.encode("cp1253"), errors="repair")
    assert (result.verdict.encoding, result.text) == ("windows-1253", legacy + modern + legacy)
