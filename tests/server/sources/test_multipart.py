import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bytetell.errors import Error
from bytetell.server.sources.multipart import form_files
from tests.wire import form

# Contents that look like the start of a boundary.
contents = st.lists(
    st.sampled_from([b"\r", b"\n", b"\r\n", b"-", b"--", b"--edg", b"x--edge\r\n", b"x", b" "])
).map(b"".join)


def read(*chunks):
    return [(file.filename, b"".join(file.chunks)) for file in form_files(chunks, "edge")]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(contents, max_size=3), st.integers(1, 20))
def test_files_come_out_exactly_however_the_body_is_cut(files, size):
    body = form(*((b'name="f"; filename="a"', content) for content in files))
    expected = [("a", content) for content in files]
    assert read(*(body[at : at + size] for at in range(0, len(body), size))) == expected
    for cut in range(len(body)):
        assert read(body[:cut], body[cut:]) == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.integers(0, 140), min_size=2, max_size=2).map(sorted), st.binary(max_size=5))
def test_a_damaged_form_raises_nothing_but_a_refusal(span, junk):
    body = form((b'filename="a"', b"one"), (b"filename*=utf-8''%C3%A9", b"two"))
    try:
        assert len(read(body[: span[0]] + junk + body[span[1] :])) <= 3
    except Error as refusal:
        assert refusal.code == "broken_body"


@pytest.mark.parametrize("ending", [b"\r\n", b"\n", b"\r"])
def test_a_preamble_blanks_folded_headers_and_a_part_with_no_body(ending):
    lines = [b"hello", b"--edge \t", b"CONTENT-DISPOSITION: form-data;", b' filename="a"', b"", b"one"]
    lines += [b"--edge", b'content-disposition:form-data; filename="b"', b"", b"--edge--", b"bye"]
    body = ending.join(lines)
    assert read(body) == read(*(bytes([byte]) for byte in body)) == [("a", b"one"), ("b", b"")]


def test_text_that_only_looks_like_a_boundary_stays_wherever_the_body_is_cut():
    content = b"x" * 99 + b"--edge--" + b"y" * 99 + b"\r\n--edges\r\n"
    body = form((b'filename="a"', content))
    assert read(*(bytes([byte]) for byte in body)) == [("a", content)]


def test_a_form_that_stops_anywhere_before_its_closing_dashes_is_refused():
    body = form((b'filename="a"', b"one\r\n"))
    for end in range(len(body) - 2):
        with pytest.raises(Error, match="boundary"):
            read(body[:end])
    assert read(body[:-2]) == [("a", b"one\r\n")]


@pytest.mark.parametrize(
    "name", [b'filename="caf\xc3\xa9"', b'filename="caf\xe9"', b"filename*=UTF-8''caf%C3%A9"]
)
def test_a_file_name_beyond_ascii(name):
    assert read(form((name, b"x"))) == [("café", b"x")]


@pytest.mark.parametrize(
    ("sent", "name"),
    [(rb"in\new.csv", r"in\new.csv"), (rb"in\\new.csv", r"in\new.csv"), (rb"5\" disk", '5" disk')],
)
def test_a_file_name_keeps_its_backslashes_whether_or_not_they_are_escaped(sent, name):
    assert read(form((b'filename="%b"' % sent, b"x"))) == [(name, b"x")]


@pytest.mark.parametrize(
    ("field", "count"),
    [(b"filename", 1), (b"file_id", 1), (b"fileType", 1), (b"Files[]", 2), (b"files[0]", 2), (b"file_2", 2)],
)
def test_a_field_that_describes_a_file_is_not_one(field, count):
    assert len(read(form((b'name="%b"' % field, b"7"), (b'filename="a"', b"x")))) == count


@pytest.mark.parametrize(
    ("parts", "files"),
    [
        ([(b'name="note"', b"hi"), (b'filename="a"', b"\xe9"), (b'name="id"', b"7")], [("a", b"\xe9")]),
        ([(b'name="note"', b"hi"), (b'name="file"', b"\xe9")], [(None, b"\xe9")]),
        ([(b'name="note"', b"hi"), (b'name="data"', b"\xe9" * 300_000)], [(None, b"\xe9" * 300_000)]),
        ([(b'name="data"', b"\xe9")], [(None, b"\xe9")]),
    ],
    ids=["beside a file", "named file", "long", "alone"],
)
def test_which_parts_without_a_filename_are_files(parts, files):
    assert read(form(*parts)) == files


def test_an_option_in_the_form_is_not_silently_ignored():
    with pytest.raises(Error, match="'fallback' belongs in the query"):
        read(form((b'filename="a"', b"x"), (b'name="fallback"', b"cp1251")))


@pytest.mark.parametrize(
    "parts",
    [[(b'filename="%b"' % (b"a" * size), b"")] for size in (20_000, 900_000)] + [[(b'name="n"', b"")] * 2001],
    ids=["long header", "endless header", "many fields"],
)
def test_limits(parts):
    with pytest.raises(Error, match="at most"):
        read(form(*parts))
