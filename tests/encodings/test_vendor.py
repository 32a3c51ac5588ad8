"""What is said of vendors' extensions holds in the real runtimes."""

import random

import pytest

from bytetell.encodings import trie
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from bytetell.encodings.vendor import misreading_runtimes, names_for, vendor_characters
from tests.conversion.checks import converted
from tests.detector.checks import codes, note
from tests.encodings.checks import ask
from training.tables.runtimes import RUNTIMES


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_runtime_is_named_exactly_if_it_gets_the_character_wrong(runtime):
    cases = []
    for encoding in (e for e in CATALOGUE if e.has_table or e.kind == "multi"):
        flagged = [(code, text) for code, text, is_vendors in trie.walk(encoding.codes) if is_vendors]
        for code, text in random.Random(1).sample(flagged, min(len(flagged), 150)):
            # A character with two codes is judged by the worse, so only a clean bill is sure.
            has_one_code = encoding.encode(text) == code and text in vendor_characters(encoding)
            is_named = runtime in misreading_runtimes(encoding, text)
            if (name := getattr(names_for(encoding, text), runtime)) and (has_one_code or not is_named):
                cases.append((name, code, text, is_named))
    texts = ask(runtime, [case[:2] for case in cases])
    assert len(cases) > 500
    assert [case for case, text in zip(cases, texts, strict=True) if (text != case[2]) != case[3]] == []


@pytest.mark.parametrize(
    ("name", "characters", "python", "misreading"),
    [
        ("EUC-JP", "東京〜", "euc_jp", ""),
        ("EUC-JP", "東京①", "euc_jis_2004", ""),
        ("EUC-JP", "髙", "euc_jis_2004", "python iconv postgresql"),
        ("ISO-2022-JP", "①", "iso2022_jp", "python iconv"),
        ("Shift_JIS", "①髙", "cp932", ""),
        ("Big5", "①の", "big5hkscs", "postgresql"),
        ("Big5-HKSCS", "喺", "big5hkscs", ""),
        ("Big5-HKSCS", "喺‧", "big5hkscs", "python iconv"),
        ("GBK", "€", "gbk", "python postgresql"),
        ("GBK", "\ue000", "gb18030", ""),
        ("GBK", "ḿ龴", "gb18030", "python postgresql"),
        ("KOI8-RU", "ў", "koi8-u", "python java postgresql"),
        ("windows-1252", "€", "cp1252", ""),
    ],
)
def test_names_and_misreaders(name, characters, python, misreading):
    encoding = BY_NAME[name]
    assert names_for(encoding, characters).python == python
    assert misreading_runtimes(encoding, characters) == tuple(misreading.split())


def test_only_extensions_count_in_the_escape_encodings():
    assert vendor_characters(BY_NAME["ISO-2022-JP"]) & set("①髙ｱ東〜≒a") == set("①髙ｱ")
    assert vendor_characters(BY_NAME["ISO-2022-JP-EXT"]) & set("①髙ｱ東〜≒a") == set("①髙")
    assert not vendor_characters(BY_NAME["UTF-7"])


@pytest.mark.parametrize(
    ("name", "text", "runtime"),
    [
        ("ISO-2022-JP-EXT", "東京の丂", "whatwg"),
        ("IBM1047", "one\ntwo\n", "java"),
        ("Shift_JIS-2004", "𠮟る C:¥temp", "java"),
        ("IBM278", "École", "iconv"),
        ("x-mac-cyrillic", "Цена 5 €", "iconv"),
    ],
)
def test_a_name_that_misreads_the_input_is_noted(name, text, runtime):
    data = BY_NAME[name].encode(text)
    verdict = converted(data, encoding=name).verdict
    assert ask(runtime, [(getattr(verdict.names, runtime), data)]) != [text]
    assert runtime in note(verdict, "vendor_characters").message


def test_lines_that_end_in_nl_are_read_by_java():
    assert "vendor_characters" not in codes(converted(b"\x81\x15\x82\x15", encoding="IBM1047").verdict)
