"""The incremental decoders and the encoders."""

import codecs
import random

import pytest

from bytetell.encodings import trie
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from tests.encodings.checks import ask, ours

each_escape = pytest.mark.parametrize(
    "encoding", [e for e in CATALOGUE if e.kind == "escape" and e.names.python], ids=lambda e: e.name
)
each_of_ours = pytest.mark.parametrize(
    "encoding",
    [e for e in CATALOGUE if e.kind in ("escape", "multi") or e.name == "CESU-8"],
    ids=lambda e: e.name,
)
UTF7 = BY_NAME["UTF-7"]
LETTERS = [*"ab 1+-~\\\n\r\t東京の表ｱ¥‾鷗𠮟서울北这éΩ😀①髙", "か゚"]
DEBRIS = [
    *(b"\x1b" + end for end in b"(B (J (I $B $@ $A $(C $(D $(Q $)C )I .A .F N Na [0m &@ ( $ $( (Z".split()),
    *b"\x1b \x0e \x0f ~{ ~} ~~ ~ + +- - +2AA +3AA AGEAYgBj".split(),
    *b"0! -! 1 \x7f \x80 \x81 \x8f \xa1 \xff \xed\xa0\xbc".split(),
    b"\n",
    b"A" * 300,
]


def some_text(chance, length):
    return "".join(chance.choices(LETTERS, k=length))


def damaged(encoding, chance):
    return b"".join(
        chance.choice(DEBRIS) if chance.random() < 0.5 else encoding.encode(some_text(chance, 5))
        for _ in range(chance.randint(1, 12))
    )


def in_pieces(encoding, data, size, errors="replace"):
    decoder = encoding.decoder(errors)
    text = "".join(decoder.decode(data[at : at + size]) for at in range(0, len(data), size))
    return text + decoder.decode(b"", final=True), decoder.bad_bytes, decoder.first_error


@each_of_ours
def test_the_size_of_the_blocks_changes_nothing(encoding):
    chance = random.Random(1)
    for _ in range(150):
        data = damaged(encoding, chance)
        whole = in_pieces(encoding, data, len(data) + 1)
        assert in_pieces(encoding, data, 1) == in_pieces(encoding, data, 11) == whole, data
        assert ("\ufffd" in whole[0]) == (whole[1] > 0) == (whole[2] is not None)
        whole[0].encode()  # no half of a surrogate pair


@each_of_ours
def test_every_way_of_handling_errors_finds_the_same_ones(encoding):
    chance = random.Random(2)
    for _ in range(150):
        data = damaged(encoding, chance)
        text, bad_bytes, first_error = in_pieces(encoding, data, 400)
        assert in_pieces(encoding, data, 400, "ignore") == (
            text.replace("\ufffd", ""),
            bad_bytes,
            first_error,
        )
        if bad_bytes:
            with pytest.raises(UnicodeDecodeError) as caught:
                encoding.decoder("strict").decode(data, final=True)
            assert caught.value.start == first_error


@each_of_ours
def test_a_decoder_resumes_from_a_saved_state(encoding):
    data = encoding.encode(some_text(random.Random(3), 60))
    for cut in range(len(data)):
        first, second = encoding.decoder("strict"), encoding.decoder("strict")
        start = first.decode(data[:cut])
        second.setstate(first.getstate())
        assert start + second.decode(data[cut:], final=True) == ours(encoding, data)


@each_escape
@pytest.mark.parametrize("size", [1, 5000, 100_000])
def test_escapes_that_python_wrote_are_read_as_python_reads_them(encoding, size):
    data = some_text(random.Random(4), 4000).encode(encoding.names.python, "ignore")
    assert in_pieces(encoding, data, size) == (data.decode(encoding.names.python), 0, None)


@pytest.mark.parametrize(
    ("name", "opening", "closing", "runtime", "differing"),
    [
        ("ISO-2022-JP", b"\x1b$B", b"\x1b(B", "whatwg", "〜‖−¢£¬"),
        ("ISO-2022-JP-EXT", b"\x1b$(D", b"\x1b(B", "iconv", "~"),
        ("ISO-2022-JP-2", b"\x1b$B", b"\x1b(B", "iconv", ""),
        ("ISO-2022-JP-2", b"\x1b$A", b"\x1b(B", "iconv", ""),
        ("ISO-2022-JP-2004", b"\x1b$(Q", b"\x1b(B", "iconv", "―~⦅⦆"),
        ("ISO-2022-KR", b"\x1b$)C\x0e", b"\x0f", "iconv", "\ufffd"),  # iconv has the postal mark of 2002
    ],
)
def test_every_code_of_a_set_is_read_as_another_decoder_reads_it(name, opening, closing, runtime, differing):
    encoding = BY_NAME[name]
    codes = [
        opening + bytes([row, cell]) + closing for row in range(0x21, 0x7F) for cell in range(0x21, 0x7F)
    ]
    theirs = ask(runtime, [(getattr(encoding.names, runtime), code) for code in codes])
    texts = [in_pieces(encoding, code, len(code) - 2)[0] for code in codes]
    assert (
        "".join(text for text, other in zip(texts, theirs, strict=True) if text != (other or "\ufffd"))
        == differing
    )


@pytest.mark.parametrize(
    ("name", "data", "text", "bad_bytes", "first_error"),
    [
        ("UTF-7", b"ab+2AA-c", "ab\ufffdc", 2, 2),
        ("UTF-7", b"+2D0-+3gA-", "\ufffd\ufffd", 4, 0),
        ("UTF-7", b"a+AOl-", "aé\ufffd", 1, 1),
        ("UTF-7", b"1 + 2\xe9", "1 \ufffd 2\ufffd", 2, 2),
        ("ISO-2022-JP", b"\x1b$BEl)!E\x1b(Ba", "東\ufffd\ufffda", 3, 5),
        ("ISO-2022-JP", b"a\x1b$)Cb\x1b$", "a\ufffdb\ufffd", 6, 1),
        ("ISO-2022-JP", b"\x1b[1m\x1b$BEl\x1b(B\x1b[m", "\x1b[1m東\x1b[m", 0, None),
        ("ISO-2022-JP-2", b"\x1bNa\x1b.A\x1bNi", "\ufffdé", 3, 0),
        ("HZ-GB-2312", b"~~a~b~{11~}", "~a\ufffdb北", 1, 3),
        ("Shift_JIS", b"a\x85\x40\x93", "a\ufffd@\ufffd", 2, 1),
        ("CESU-8", b"a\xed\xa0\xbcb", "a\ufffdb", 3, 1),
    ],
)
def test_bad_bytes_are_counted_and_placed(name, data, text, bad_bytes, first_error):
    assert in_pieces(BY_NAME[name], data, 100) == (text, bad_bytes, first_error)


def test_a_long_run_of_utf7_is_given_out_as_it_comes():
    text = "😀é" * 50_000  # so that blocks end between the halves of a pair
    data, decoder, texts = text.encode("utf-7"), UTF7.decoder("strict"), []
    for at in range(0, len(data), 1001):
        texts.append(decoder.decode(data[at : at + 1001]))
        assert len(decoder.getstate()[0]) < 8
    assert "".join(texts) + decoder.decode(b"", final=True) == text


def test_utf7_is_refused_exactly_where_python_refuses_or_gives_half_a_pair():
    chance = random.Random(5)
    for _ in range(3000):
        data = b"".join(chance.choices([b"+", b"-", b" ", b"A", b"AOk", b"2D3", b"eAA", b"\xe9"], k=6))
        try:
            expected = data.decode("utf-7").encode().decode()
        except UnicodeError:
            expected = None
        text, bad_bytes, _ = in_pieces(UTF7, data, 1)
        assert (None if bad_bytes else text) == expected, data


def test_katakana_by_escape_in_plain_iso_2022_jp_is_known_to_be_borrowed():
    def borrows(name, data):
        decoder = BY_NAME[name].decoder()
        decoder.decode(data)
        return decoder.borrowed

    assert borrows("ISO-2022-JP", b"\x1b(I1\x1b(B")
    assert not borrows("ISO-2022-JP", b"\x0e1\x0f\x1b$B-!\x1b(B")
    assert not borrows("ISO-2022-JP-EXT", b"\x1b(I1\x1b(B")


@pytest.mark.parametrize(
    "encoding", [e for e in CATALOGUE if e.has_table or e.kind == "multi"], ids=lambda e: e.name
)
def test_every_character_of_a_table_can_be_written_and_the_others_are_left_out(encoding):
    text = "".join(text for _, text, _ in trie.walk(encoding.codes))
    assert ours(encoding, encoding.encode(text[:9] + "\ud800" + text[9:])) == text


def test_cesu8_is_what_java_reads():
    text = "aé東😀\U0010ffff"
    data = BY_NAME["CESU-8"].encode(text)
    assert (len(data), ask("java", [("CESU-8", data)])) == (18, [text])
    assert codecs.decode(data, "utf-8", "replace") != text
