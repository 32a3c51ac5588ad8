import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bytetell.conversion.line_endings import rewrite

# The last byte of Å and of … is NL's, and the first byte of § is too.
TEXTS = st.text("a\r\n\u0085Å…§\u2028\f", max_size=12)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(TEXTS, st.sampled_from(["lf", "crlf"]), st.booleans(), st.lists(st.integers(0, 24)))
def test_only_line_endings_change_wherever_chunks_end(text, mode, next_line, cuts):
    data, cuts = text.encode(), sorted(cuts)
    chunks = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    lines = re.split("\r[\n\u0085]?|[\n\u0085]" if next_line else "\r\n?|\n", text)
    expected = {"lf": "\n", "crlf": "\r\n"}[mode].join(lines)
    assert b"".join(rewrite(chunks, mode, next_line=next_line)).decode() == expected


def test_a_run_of_carriage_returns_is_not_held_back():
    chunks = iter([b"\r\r"] * 9)
    assert next(rewrite(chunks, "lf", next_line=False)) == b"\n"
    assert len(list(chunks)) == 8
