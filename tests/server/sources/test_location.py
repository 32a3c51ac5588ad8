import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bytetell.server.sources.location import Location


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (" HTTPS://Files.Example\n", "https://files.example/"),
        ("https://files.example:443?a=%2f#top", "https://files.example/?a=%2f"),
        ("http://files.example:8080/a?", "http://files.example:8080/a?"),
        ("http://[2001:db8::1]:81/a", "http://[2001:db8::1]:81/a"),
        ("http://bücher.example/my café.csv", "http://xn--bcher-kva.example/my%20caf%C3%A9.csv"),
        ("http://Straße.example/", "http://xn--strae-oqa.example/"),
        ("http://stra%C3%9Fe.example/", "http://xn--strae-oqa.example/"),
        ("http://βόλος.example/", "http://xn--nxasmm1c.example/"),
        ("http://a.ΒΌΛΟΣ/", "http://a.xn--nxasmq6b/"),
        ("http://my_files。bücher.example./", "http://my_files.xn--bcher-kva.example./"),
        ("http://files.example/a\r\nX: y", "http://files.example/a%0D%0AX:%20y"),
    ],
)
def test_a_url_as_people_type_it(typed, sent):
    assert Location.parse(typed).url == sent


@pytest.mark.parametrize(
    "url",
    [
        "",
        "files.example/a",
        "ftp://a.example/",
        "http://",
        "http:/a",
        "http://a b/",
        "http://a:x/",
        "http://[/",
        "http://a..example/",
        "http://a%2Fb.example/",
        "http://a%3A80/",
        "http://a\u200db.example/",
    ],
)
def test_a_malformed_url_is_refused_without_repeating_it(url):
    with pytest.raises(ValueError, match=r"host|http://") as refusal:
        Location.parse(f"{url}?secret")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("d", "/a//b/d"),
        ("d//e?x=/../y#top", "/a//b/d//e?x=/../y"),
        ("../d", "/a//d"),
        ("../../../../d", "/d"),
        (".", "/a//b/"),
        ("/d//./e", "/d//e"),
        ("?r", "/a//b/c?r"),
        ("#top", "/a//b/c?q"),
        ("//files.example/d//e", "/d//e"),
    ],
)
def test_a_relative_redirect_keeps_every_slash(header, target):
    moved = Location.parse("https://files.example/a//b/c?q").redirected(header)
    assert moved.url == f"https://files.example{target}"


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_no_path_can_break_out_of_the_request_line(path):
    location = Location.parse(f"http://files.example/{path}")
    assert location.host == "files.example"
    assert all("!" <= character <= "~" for character in location.target)
