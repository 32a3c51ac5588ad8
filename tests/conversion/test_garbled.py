"""Text that an earlier program misread: naming the misreading, undoing it, and leaving right text alone."""

import pytest

from bytetell import detect, ungarble
from tests.cases import SURE
from tests.conversion.checks import MEND, UNATTENDED, converted, known_fault, misread, refusal
from tests.detector.checks import codes, note
from tests.detector.phrases import phrase

DE, FR, RU = (f"{phrase(language)}\n" for language in ("de", "fr", "ru"))
ROWS = "".join(f"{row},Widget {row},in stock\n" for row in range(30))

MISREADINGS = [
    ("KÃ¶ln", "Köln", "UTF-8", ["windows-1252"]),
    ("K√∂ln", "Köln", "UTF-8", ["macintosh"]),
    ("N├╝rnberg;K├╢ln", "Nürnberg;Köln", "UTF-8", ["IBM437"]),
    ("РљР°Р·Р°РЅСЊ", "Казань", "UTF-8", ["windows-1251"]),
    ("Ïðèâåò", "Привет", "windows-1251", ["windows-1252"]),
    ("Èâàíîâ,Ìîñêâà", "Иванов,Москва", "windows-1251", ["windows-1252"]),
    ("Ã  perturber la rÃ©flexion", "à perturber la réflexion", "UTF-8", ["windows-1252"]),
    ("Antonín Dvoøák", "Antonín Dvořák", "windows-1250", ["windows-1252"]),
    ("浠锋牸琛ㄦ牸", "价格表格", "UTF-8", ["GBK"]),
    (misread(FR, "cp1252", "cp1252"), FR, "UTF-8", ["windows-1252", "windows-1252"]),
    (misread(DE, "cp437", "cp1252"), DE, "UTF-8", ["IBM437", "windows-1252"]),
]
ODD_BUT_RIGHT = [
    *("NÃO", "L’écume", "MÔŽE", "CAFÉ™", "V/√2", "├── ä.txt\n│   └── é.md", "█▓▒░ Ü ░▒▓█", "À\xa0bientôt"),
    *("IRMÃ\xa0MARIA", "NESCAFÉ®", "„Grüß“ »Spaß« Fuß…", "Þórður Þórðarson", "Сі Цзіньпін", "¯\\_(ツ)_/¯"),
    *("x² + y² ≥ 2×π", "5Ω±1%", "/ˈθɪŋk ðæt ʃɪp/", "Nguyễn Thị Hằng", "ｱｲｳｴｵ ﾃｽﾄ", "ąćęłńóśźż"),
    *("äöüÄÖÜß", "ÅÄÖ åäö", "áéíóúñÑ¿¡", "€£¥¢", "§§ 12 ¶¶", "[A-Za-zÀ-ÖØ-öø-ÿ]+"),
    *("10 Å³", "“IRMÃ” é\xa0» SÃO Ä–Ö"),  # valid UTF-8 by chance, in windows-1252
]


@pytest.mark.parametrize(("garbled", "text", "written_in", "read_as"), MISREADINGS, ids=lambda v: str(v)[:12])
def test_a_misreading_is_named_and_undone(garbled, text, written_in, read_as):
    verdict = detect(garbled.encode())
    assert (verdict.garbled.written_in, list(verdict.garbled.read_as)) == (written_in, read_as)
    assert note(verdict, "garbled").severity == "warning"
    assert ungarble(garbled) == converted(garbled.encode(), ungarble=True).text == text


@pytest.mark.parametrize("garbled", [row[0] for row in MISREADINGS], ids=lambda text: text[:12])
def test_unasked_the_text_stays_and_the_confidence_too(garbled):
    text, verdict = converted(garbled.encode(), errors="repair", min_confidence=SURE)
    assert (text, verdict.encoding, verdict.parts) == (garbled, "UTF-8", ())
    assert refusal(garbled.encode(), fail_on="damage").code == "has_note"


@pytest.mark.parametrize(("page", "is_western"), [("cp1252", True), ("latin-1", True), ("cp1251", False)])
def test_double_encoded_is_for_utf8_misread_as_western(page, is_western):
    assert ("double_encoded" in codes(detect(misread(RU, page).encode()))) == is_western


@pytest.mark.parametrize(
    ("page", "saved_in"),
    [
        ("cp1252", "utf-8-sig"),
        ("cp1252", "utf-16"),
        ("cp437", "utf-16-be"),
        ("cp1252", "utf-32"),
        ("cp1252", "mac-roman"),
    ],
)
def test_garbled_text_may_be_saved_in_any_encoding(page, saved_in):
    text = "La réunion a été reportée en février, après la fermeture de l'entrepôt.\n" * 3
    assert converted(misread(text, page).encode(saved_in), **MEND).text == text


@pytest.mark.parametrize(
    ("text", "written_in", "read_as"),
    [
        ("Bütün gün dışarıda çalıştım, değil mi?", "cp1254", "cp1252"),
        ("Il paraît que la crème et le café sont déjà très chers.", "cp1252", "cp1250"),
        ("La verificación de la dirección terminó ayer.", "cp1252", "mac-roman"),
        ("Die Gebühren für die Änderungen wurden überwiesen.", "cp1252", "cp850"),
        ("Tämä päivä on vähintään yhtä tärkeä.", "cp1252", "cp1251"),
    ],
)
def test_a_misreading_in_a_kindred_page_is_undone_though_it_looks_like_words(text, written_in, read_as):
    assert converted(misread(text, read_as, written_in=written_in).encode(), **UNATTENDED).text == text


def test_layers_may_differ_from_row_to_row_and_within_a_row():
    rows = [
        DE,
        misread(DE, "cp1252"),
        misread(FR, "cp1252", "cp1252"),
        misread(DE, "mac-roman"),
        "Köln;KÃ¶ln\n",
    ]
    assert ungarble("".join(rows)) == DE + DE + FR + DE + "Köln;Köln\n"


def test_the_field_has_the_commonest_misreading():
    verdict = detect((misread(DE, "cp1252") + misread(FR, "mac-roman") * 4).encode())
    assert verdict.garbled.read_as == ("macintosh",)


def test_the_rest_of_the_file_is_evidence_for_a_doubtful_word():
    word, more = "Mìsto\n", misread(f"{phrase('cs')}\n", "cp1252", written_in="cp1250")
    alone = converted(word.encode(), ungarble=True)
    assert alone.text == word or alone.verdict.confidence < SURE
    assert converted((more * 3 + word).encode(), **UNATTENDED).text.endswith("Město\n")


def test_one_garbled_word_deep_in_a_long_file():
    half = RU * 10_000
    text, verdict = converted(f"{half}itâ€™s\n{half}".encode(), **UNATTENDED)
    mended = note(verdict, "ungarbled")
    assert text.splitlines() == f"{half}it’s\n{half}".splitlines()
    assert (mended.count, mended.line) == (1, 10_001)


@pytest.mark.parametrize("page", ["cp1252", "cp437", "mac-roman"])
def test_a_misread_leading_mark_is_dropped(page):
    garbled = misread("\ufeffid,name\n", page)
    assert ungarble(garbled) == converted(garbled.encode(), **UNATTENDED).text == "id,name\n"


def test_a_conversions_confidence_is_that_of_the_mending():
    data = "Kováè".encode()
    assert converted(data, ungarble=True).verdict.confidence < SURE <= detect(data).confidence
    assert refusal(data, ungarble=True, min_confidence=SURE).code == "low_confidence"


@pytest.mark.parametrize(
    ("garbled", "text"),
    [
        ("mã©rida", "mã©rida"),
        ("It didn€™t work, and it won€™t", "It didn\ufffdt work, and it won\ufffdt"),
        ("Kï¿½ln", "K\ufffdln"),
    ],
)
def test_where_bytes_or_case_were_lost_it_warns_and_invents_nothing(garbled, text):
    assert "garbled" in codes(detect(garbled.encode()))
    assert ungarble(garbled) == converted(garbled.encode(), **MEND).text == text
    assert refusal(garbled.encode(), **MEND, fail_on="damage").code == "has_note"


@pytest.mark.parametrize("rest", ["?", "\ufffd", ""])
def test_a_closing_quote_that_lost_its_last_byte_is_not_invented(rest):
    data = f"Itâ€™s a â€œgreatâ€{rest} buy\n".encode()
    text, verdict = converted(data, **MEND)
    assert (text, note(verdict, "lost").count) == ("It’s a “great\ufffd buy\n", 1)
    assert refusal(data, **UNATTENDED).code == "has_note"


@pytest.mark.parametrize("language", ["ru", "el", "pl", "cs", "zh", "ko"])
def test_a_misreading_that_dropped_the_unassigned_bytes_is_held(language):
    garbled = f"{phrase(language)}\n".encode().decode("cp1252", "ignore")
    assert refusal(garbled.encode() * 4, **UNATTENDED).code in ("has_note", "low_confidence")


@pytest.mark.parametrize("text", ODD_BUT_RIGHT)
def test_odd_but_right_text_stays(text):
    table = f"{ROWS}30,{text},sold\n"
    assert ungarble(text) == text
    assert converted(table.encode(), **MEND, fail_on="damage").text == table


@pytest.mark.parametrize(
    "text", ["NÃO", "L’écume", "MÔŽE", "V/√2", known_fault("CAFÉ™", reason="É™ becomes ə")]
)
def test_right_text_stays_beside_garbled_text(text):
    assert ungarble(f"{misread(FR, 'cp1252')}{text}\n") == f"{FR}{text}\n"


def test_lone_surrogates_stay_and_the_text_around_them_is_mended():
    assert ungarble("KÃ¶ln \udc80 MÃ¼ller") == "Köln \udc80 Müller"


@pytest.mark.parametrize("word", ["Dvoøák", "didn€™t"])
def test_one_word_that_may_be_garbled_is_held(word):
    assert refusal(word.encode(), **UNATTENDED).code in ("has_note", "low_confidence")
