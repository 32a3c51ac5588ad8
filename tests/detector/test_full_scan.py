"""The full scan: evidence from beyond the sample, and counts and places for the whole input."""

import random
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bytetell import detect, detect_stream
from bytetell.encodings.catalogue import BY_NAME
from tests.detector.checks import codes, note
from tests.detector.phrases import PHRASES, phrase
from tests.detector.test_properties import SPECIAL, check_verdict, inputs

ROW = b"17,plain row,2.50\r\n"
ROWS = 40_000  # several blocks
BLOCK_SIZE = 65536
ASCII = ROW * ROWS
IN_BYTES = [
    (language, codec)
    for language, (_, codecs) in PHRASES.items()
    for codec in codecs.split()
    if "a".encode(codec) == b"a" or codec.startswith("iso2022")
]


def scan(data, **options):
    return detect_stream([data], **options)


@pytest.mark.parametrize(("language", "codec"), IN_BYTES)
def test_the_last_row_decides(language, codec):
    last = phrase(language).encode(codec)
    verdict = scan(ASCII + last)
    assert last.decode(verdict.names.python) == phrase(language)
    misleading = note(verdict, "sample_misleading")
    assert misleading.line == ROWS + 1
    assert len(ASCII) <= misleading.offset < len(ASCII + last)
    assert (verdict.sample.bytes, verdict.sample.complete) == (len(ASCII + last), True)
    assert (verdict.text.lines, verdict.text.characters) == (ROWS + 1, 17 * ROWS + len(phrase(language)))


@pytest.mark.parametrize("rest", [b"", "café".encode()])
def test_a_sample_that_was_right_did_not_mislead(rest):
    verdict = scan(ASCII + rest)
    assert (verdict.encoding, verdict.basis, verdict.weak) == ("UTF-8", "structure", False)
    assert verdict.text.line_endings.crlf == ROWS
    assert not {"sample_misleading", "ascii_prefix"} & set(codes(verdict))


@pytest.mark.parametrize("gap", [4000, ROWS])
def test_the_place_is_that_of_the_byte_that_changed_the_answer(gap):
    start = "Nováková\r\n".encode("cp1250") + ROW * gap + "Králová\r\n".encode("cp1250")
    verdict = scan(start + "Dvořáček přijde\r\n".encode("cp1250") + ASCII)
    misleading = note(verdict, "sample_misleading")
    assert (verdict.encoding, misleading.offset, misleading.line) == ("windows-1250", len(start) + 3, gap + 3)


def test_a_lone_early_letter_is_outweighed_by_later_text():
    verdict = scan(b"\xe8\r\n" + ASCII + f"{phrase('ru')}\r\n".encode("cp1251") * 5000)
    assert verdict.encoding == "windows-1251"


@pytest.mark.parametrize("codec", ["utf-8", "gbk", "utf-16", "utf-32-be"])
def test_counts_hold_across_blocks_without_a_line_feed(codec):
    line = phrase("zh") * 9000
    verdict = scan(f"{line}\r{line}x\r".encode(codec))
    assert (verdict.text.lines, verdict.text.longest_line) == (2, len(line) + 1)
    assert not {"invalid_sequences", "mostly_utf8", "sample_misleading"} & set(codes(verdict))


@pytest.mark.parametrize("codec", ["ascii", "utf-16-le", "utf-32-be", "cp037"])
def test_a_line_ending_is_never_cut_in_two(codec):
    first = ("SOME WORDS " * BLOCK_SIZE)[: BLOCK_SIZE // len("a".encode(codec)) - 1]
    endings = scan(f"{first}\r\nEND\r\n".encode(codec)).text.line_endings
    assert (endings.lf, endings.crlf, endings.cr) == (0, 2, 0)


def test_notes_have_their_places_in_the_whole_input():
    head = "été déjà\r\n".encode() + ASCII
    verdict = scan(head + b"caf\xe9\n" + ASCII + b"\x1a" + bytes(BLOCK_SIZE))
    places = {n.code: (n.count, n.offset, n.line) for n in verdict.notes}
    end = len(head) + 5 + len(ASCII), 2 * ROWS + 3
    assert places == {
        "mixed_encodings": (2, len(head), ROWS + 2),
        "mostly_utf8": (1, len(head) + 3, ROWS + 2),
        "mixed_line_endings": (1, len(head) + 4, ROWS + 2),
        "eof_mark": (1, *end),
        "zero_padding": (BLOCK_SIZE, *end),
    }


def test_a_late_unassigned_byte_and_a_late_utf8_line_are_found():
    head = f"{phrase('fr')}\r\n".encode("cp1252") * 9000
    verdict = scan(head + b"\x81\r\n" + "été déjà\r\n".encode())
    assert verdict.encoding == "windows-1252"
    assert (note(verdict, "unassigned_bytes").line, note(verdict, "partly_utf8").line) == (9001, 9002)


def test_text_that_turns_into_noise_is_binary():
    verdict = scan(ASCII + random.Random(0).randbytes(len(ASCII)))
    assert verdict.kind == "binary"
    assert note(verdict, "sample_misleading").line in range(ROWS + 1, ROWS + 4)


def test_late_passages_are_previewed_with_their_line():
    preview = scan(ASCII + "Москва".encode("cp1251"), explain=True).explanation.previews[0]
    assert (ROWS + 1, "Москва") in [(passage.line, passage.text) for passage in preview.passages]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(inputs | st.sampled_from([ROW, *SPECIAL]), st.sampled_from([1, 40, 90_000, 300_000])),
        max_size=4,
    ),
    st.randoms(),
)
@example([(b"\x8f", 300_000)], random.Random(0))  # its first block passes for Shift_JIS
def test_any_chunking_gives_the_same_verdict(parts, chance):
    data = b"".join(part * (size // (len(part) + 1) + 1) for part, size in parts)
    cuts = sorted(chance.choices(range(len(data) + 1), k=chance.choice([1, 5, 300])))
    verdict = detect_stream(data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    assert verdict == scan(data)
    check_verdict(verdict, data)
    if verdict.text and not verdict.parts and BY_NAME[verdict.encoding].kind == "single":
        lines = re.split(rb"\r\n|\r|\n", data[verdict.bom.bytes if verdict.bom else 0 :].rstrip(b"\0\x1a"))
        assert verdict.text.longest_line == max(map(len, lines))


@pytest.mark.parametrize(("language", "codec"), IN_BYTES[::4])
def test_one_row_past_the_sample_changes_only_the_counts(language, codec):
    row = f"{phrase(language)}\r\n".encode(codec)
    rows = BLOCK_SIZE // len(row)
    within, beyond = detect(row * rows), scan(row * (rows + 1))
    assert (within.sample.complete, within.text.lines, beyond.text.lines) == (True, rows, rows + 1)
    assert (beyond.encoding, beyond.language, codes(beyond)) == (
        within.encoding,
        within.language,
        codes(within),
    )
    assert beyond.confidence == pytest.approx(within.confidence, abs=0.02)


@pytest.mark.parametrize(
    ("flag", "language", "codec"),
    [("是", "zh-Hant", "cp950"), ("○", "zh-Hant", "cp950"), ("ｱ", "ja", "cp932")],
)
def test_one_repeated_word_rules_no_encoding_out(flag, language, codec):
    verdict = scan((f"1,item,{flag},12\n" * ROWS + f"{phrase(language)}\n" * 300).encode(codec))
    assert verdict.names.python == codec


def test_an_encoding_that_the_start_ruled_out_may_still_be_the_largest_part():
    data = f"{phrase('fr')}\n".encode("cp1252") * 9000 + f"{phrase('ja')}\n".encode("cp932") * 90_000
    verdict = scan(data)
    check_verdict(verdict, data)
    assert [(part.encoding, part.lines) for part in verdict.parts] == [
        ("Shift_JIS", ((9001, 99_000),)),
        ("windows-1252", ((1, 9000),)),
    ]


def test_a_file_may_turn_to_utf8_however_late():
    line = f"{phrase('ru')}\n"
    verdict = scan(line.encode("cp1251") * 15_000 + line.encode() * 50_000)
    assert (verdict.encoding, note(verdict, "mostly_utf8").line, verdict.text.lines) == ("UTF-8", 1, 65_000)


def test_a_late_hole_of_zeros_leaves_it_text():
    verdict = scan(ASCII + bytes(300_000) + ASCII)
    runs = note(verdict, "nul_runs")
    assert (verdict.kind, runs.count, runs.offset, runs.line) == ("text", 1, len(ASCII), ROWS + 1)


def test_a_longer_tail_of_zeros_makes_it_binary():
    verdict = scan(ASCII + bytes(2 * len(ASCII)))
    assert (verdict.kind, note(verdict, "sample_misleading").offset) == ("binary", len(ASCII))


def test_a_late_character_of_a_superset_is_the_place():
    verdict = scan((f"{phrase('zh')}\n" * 9000 + "😀\n").encode("gb18030"))
    assert (verdict.encoding, note(verdict, "sample_misleading").line) == ("gb18030", 9001)


def test_declared_escapes_that_never_come_are_counted_as_ascii():
    verdict = scan(ASCII, charset="iso-2022-jp")
    assert (verdict.encoding, verdict.text.lines, codes(verdict)) == ("ISO-2022-JP", ROWS, ["ascii_only"])
