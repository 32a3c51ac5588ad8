"""With no option, a file converts as the program that wrote it meant, where Python's codec falls short."""

import shutil
import subprocess

import pytest

from bytetell import detect
from tests.cases import SURE
from tests.conversion.checks import converted, refusal
from tests.detector.checks import codes, note
from tests.detector.phrases import phrase

JAPANESE = "本日の会議は東京本社で行います。"
SIMPLIFIED = "这是我们公司今年的产品价格表"
TRADITIONAL = "這是我們公司今年的產品價格表"
INVOICE = "The invoice total is £1,250 and is due at the end of the month."


@pytest.mark.parametrize(
    ("start", "codec", "rest", "text", "name"),
    [
        (JAPANESE, "euc_jp", b"\xfc\xe2\xb6\xb6", "髙橋", "EUC-JP"),
        (JAPANESE, "iso2022_jp", b"\x1b$B-!\x1b(B", "①", "ISO-2022-JP"),
        (JAPANESE, "iso2022_jp", b"\x0e12\x0f", "ｱｲ", "ISO-2022-JP"),
        (TRADITIONAL, "cp950", b"\xc6\xa1\xc7\x55", "①の", "Big5"),
        (TRADITIONAL, "cp950", b"\x9d\xef\xa1\x45", "嘅‧", "Big5-HKSCS"),
        (TRADITIONAL, "cp950", b"\x87\x7a", "㡵", "Big5-HKSCS"),
        (SIMPLIFIED, "gbk", b"\x80100", "€100", "GBK"),
        (SIMPLIFIED, "gbk", b"\xa8\xbc\xfe\x59", "ḿ龴", "GBK"),
        (phrase("he"), "cp1255", b"\xe5\xca", "ו\u05ba", "windows-1255"),
        (phrase("ko"), "cp949", b"\xc9\xa1", "\ue000", "EUC-KR"),
        ("Пасылка затрымліваецца, бо дарога ", "koi8-u", b"\xae \xae\xd3\xa3", "ў ўсё", "KOI8-RU"),
    ],
    ids=lambda value: ascii(value)[:14],
)
def test_a_vendors_characters_are_read_and_noted(start, codec, rest, text, name):
    output, verdict = converted(start.encode(codec) + rest)
    assert (output, verdict.encoding) == (start + text, name)
    assert note(verdict, "vendor_characters").offset >= len(start.encode(codec))


def test_one_bad_pair_does_not_turn_shift_jis_into_its_2004_edition():
    text = JAPANESE + "髙橋 C:\\data"
    data = text.encode("cp932") + b"\x85\x40"
    output, verdict = converted(data, errors="replace")
    assert (output, verdict.encoding) == (text + "\ufffd@", "Shift_JIS")
    assert refusal(data).offset == note(verdict, "invalid_sequences").offset == len(data) - 2


def by_iconv(text, name):
    if not shutil.which("iconv"):
        pytest.skip("iconv is not installed")
    return subprocess.check_output(["iconv", "-f", "UTF-8", "-t", name], input=text.encode())


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("Kunden heter Åsa och hon bor i Göteborg sedan många år.", "IBM278"),
        (phrase("da"), "IBM277"),
        (phrase("it"), "IBM280"),
        (phrase("es"), "IBM284"),
        (phrase("fr"), "IBM297"),
        (phrase("pl"), "IBM870"),
        ("Vegurinn yfir heiðina er ófær og sendingin kemur á föstudaginn.", "IBM871"),
        (phrase("ru"), "IBM1025"),
        *(
            (f"{phrase(language)} Total: 40 €.", page)
            for language, page in [("de", "IBM1141"), ("da", "IBM1142"), ("fr", "IBM1147")]
        ),
    ],
    ids=lambda value: value[:8],
)
def test_national_ebcdic(text, page):
    output, verdict = converted(by_iconv(text, page))
    assert output == text
    assert "ebcdic_suspected" in codes(verdict)


def test_pages_that_differ_only_in_the_currency_sign_share_the_confidence():
    data = by_iconv(INVOICE, "IBM285")
    verdict = detect(data)
    chances = {each.encoding: each.confidence for each in (verdict, *verdict.alternatives)}
    assert verdict.confidence < SURE
    assert min(chances["IBM285"], chances["IBM037"]) > 1 - SURE
    assert converted(data, fallback="IBM285").text == INVOICE
