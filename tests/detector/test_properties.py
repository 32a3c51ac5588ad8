"""What holds for any input."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bytetell import Error, detect
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE
from tests.detector.checks import codes
from tests.detector.phrases import PHRASES

SAMPLE_SIZE = 65536
quick = settings(max_examples=400, deadline=None, derandomize=True)

SPECIAL = [
    *(
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        b"\xfe\xff",
        b"\0\0\xfe\xff",
        b"\x84\x31\x95\x33",
        b"\0",
        b"\0\0\0",
        b"\x1a",
    ),
    *(
        b"\r",
        b"\n",
        b"\r\n",
        b" ",
        b"@",
        b"%",
        b"\\",
        b"\x1b$B",
        b"\x1b(B",
        b"\x1b$)C\x0e",
        b"\x1b.J\x1bN",
        b"\x1b$(((((((((",
    ),
    *(
        b"~{",
        b"~}",
        b"+AOk-",
        b"+2AA-",
        b"\xef\xbf\xbd",
        b"\xc3\x83\xc2\xa9",
        b"\x81\x30",
        b"\x8f",
        b"<?xml encoding='",
        b"{}",
    ),
]
sentences = st.builds(
    lambda text, encoding, end: encoding.encode(text[:end]),
    st.sampled_from([text for text, _ in PHRASES.values()]),
    st.sampled_from(CATALOGUE),
    st.integers(1, 90),
)
inputs = st.lists(st.binary(max_size=30) | st.sampled_from(SPECIAL) | sentences, max_size=6).map(b"".join)
names = st.sampled_from([encoding.name for encoding in CATALOGUE])
options = st.fixed_dictionaries(
    {},
    optional={
        "fallback": names,
        "charset": names,
        "include": st.lists(names, max_size=3),
        "exclude": st.lists(names, max_size=3),
        "language": st.sampled_from(["ru", "xx"]),
        "explain": st.booleans(),
    },
)


def check_verdict(verdict, data):
    assert 0 <= verdict.confidence <= 1
    assert verdict.confidence + sum(a.confidence for a in verdict.alternatives) <= 1.001
    assert len(verdict.alternatives) <= 5
    assert (verdict.kind == "empty") == (not data)
    assert (verdict.kind == "text") == (verdict.encoding in BY_NAME) == (verdict.text is not None)
    assert verdict.weak or verdict.confidence >= 0.9
    for note in verdict.notes:
        assert note.offset is None or 0 <= note.offset <= len(data)
        assert note.count is None or note.count > 0


@quick
@given(inputs)
def test_any_bytes_give_a_valid_verdict(data):
    check_verdict(detect(data), data)


@quick
@given(inputs, options)
def test_any_options_give_an_allowed_verdict_or_no_candidate(data, chosen):
    try:
        verdict = detect(data, **chosen)
    except Error as refusal:
        assert refusal.code == "no_candidate"
        assert chosen.get("include") or chosen.get("exclude")
        return
    check_verdict(verdict, data)
    named = {verdict.encoding, *verdict.equivalents, *(a.encoding for a in verdict.alternatives)} - {None}
    assert not named & set(chosen.get("exclude", ()))
    assert named <= set(chosen.get("include") or named)


@quick
@given(inputs)
def test_equivalents_give_the_same_text(data):
    verdict = detect(data)
    body = data[verdict.bom.bytes if verdict.bom else 0 :]
    for name in verdict.equivalents:
        assert BY_NAME[name].decode(body) == BY_NAME[verdict.encoding].decode(body)


@quick
@given(inputs)
def test_the_named_codec_decodes_unless_a_note_says_why_not(data):
    verdict = detect(data)
    excuses = {"unassigned_bytes", "invalid_sequences", "mostly_utf8", "cut_character", "bom_mismatch"}
    excuses |= {"vendor_characters", "mixed_encodings"}
    excuses |= (
        {"eof_mark", "zero_padding"} if verdict.encoding and BY_NAME[verdict.encoding].unit > 1 else set()
    )
    if verdict.names and verdict.names.python and not excuses & set(codes(verdict)):
        data.decode(verdict.names.python)


@quick
@given(
    st.text(st.characters(min_codepoint=0xA0, exclude_categories=["Cs"]), min_size=1, max_size=4),
    st.integers(0, 17),
)
def test_utf8_cut_anywhere_by_the_sample_is_not_damaged(text, shift):
    verdict = detect(b"row\n" * (SAMPLE_SIZE // 4 - 5) + b"x" * (20 - shift) + text.encode() * 10)
    assert not {"mostly_utf8", "cut_character", "invalid_sequences"} & set(codes(verdict))
    seen = (text.encode() * 10)[:shift].decode("utf-8", "ignore")
    assert verdict.encoding == "UTF-8" or len(set(seen)) == 1  # a lone character may read as nonsense


@quick
@given(
    st.text("ab é\t\r\n", min_size=1),
    st.sampled_from([1, 900]),
    st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]),
)
@example("\téé", 900, "utf-16")
def test_counts_agree_with_a_plain_reading(piece, repeats, codec):
    text = (piece * repeats)[:15000]
    lines = re.split("\r\n|\r|\n", text)
    counts = detect(text.encode(codec)).text
    assert counts.lines == len(lines) - (not lines[-1])
    assert (counts.characters, counts.longest_line) == (sum(map(len, lines)), max(map(len, lines)))
    assert (counts.tabs, counts.line_endings.crlf) == (text.count("\t"), text.count("\r\n"))
