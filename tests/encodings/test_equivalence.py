import random

import pytest

from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from bytetell.encodings.equivalence import differing, members, same_text

PAGES = [encoding for encoding in CATALOGUE if encoding.has_table]


def test_pages_agree_exactly_where_their_tables_do():
    chance = random.Random(1)
    for page in PAGES:
        values = chance.sample(range(256), 2)
        same = members(same_text(page, values))
        for other in PAGES:
            apart = [value for value in values if page.table[value] != other.table[value]]
            assert (differing(page, other, values), other in same) == (apart, not apart)


@pytest.mark.parametrize(
    ("name", "data", "agreeing", "disagreeing"),
    [
        ("US-ASCII", b"a", "UTF-8 CESU-8 GBK UTF-7 ISO-2022-JP", "UTF-16LE IBM037"),
        ("US-ASCII", b"+\\\x1b", "Shift_JIS HZ-GB-2312", "UTF-7 Shift_JIS-2004 ISO-2022-JP"),
        ("windows-1252", b"Under \xb6 3", "ISO-8859-1", "IBM037 UTF-8"),
        ("GBK", b"\xb0\xa1", "GBK", "gb18030 EUC-KR"),
        ("KOI8-RU", b"\xa6\xc1", "KOI8-U", "KOI8-R"),
    ],
)
def test_kinds_of_encoding(name, data, agreeing, disagreeing):
    same = {encoding.name for encoding in members(same_text(BY_NAME[name], data))}
    assert same >= set(agreeing.split())
    assert not same & set(disagreeing.split())
