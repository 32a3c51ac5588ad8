"""What the explorer shows, in a real browser, against the real service."""

import re

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import (
    APPENDED,
    GERMAN,
    JAPANESE,
    LATE,
    MIXED,
    PLAIN,
    RUSSIAN,
    TREE,
    downloaded,
    drop,
    fetch,
    first_download,
    held_back,
)


def test_a_guess_is_shown_with_its_evidence(page):
    drop(page, "цены.csv", RUSSIAN.encode("cp1251"), "windows-1251")
    expect(page.locator(".badge")).to_have_text(["a guess"])
    expect(page.locator("#confidence")).to_have_text(re.compile(r"(99.*|100)% confidence"))
    expect(page.locator("#advice")).to_have_text("You can trust this.")
    expect(page.locator("#verdict")).to_contain_text("Russian")
    expect(page.locator(".reasons li").first).to_be_visible()
    commonest = page.locator("#bytes tr :nth-child(2)").all_text_contents()
    assert commonest[:3] == ["EE", str(RUSSIAN.count("о")), "о"]
    expect(page.locator("#line-2 .line-text")).to_have_text("Молоко цельное;89CR LF")
    expect(page.locator("#line-2 .high").first).to_have_attribute("data-bytes", "CC")
    assert downloaded(page) == ("цены.utf8.csv", RUSSIAN)


def test_the_examples_stay_and_each_says_whether_to_trust_it(page):
    for label, shown, advice in [
        ("Czech", "windows-1250", "rests on only 9 bytes"),
        ("joined", "windows-1252 + UTF-8", "No single encoding"),
        ("garbled", "UTF-8", "damaged"),
        ("DOS", "IBM866", "trust"),
    ]:
        page.locator("#examples").get_by_role("button", name=label).click()
        expect(page.locator("#encoding")).to_have_text(shown)
        expect(page.locator("#advice")).to_contain_text(advice)
        expect(page.locator("#reasons")).not_to_contain_text(re.compile("errors=|ungarble"))


def test_box_art_joins_up(page):
    drop(page, "TREE", TREE.encode("cp437"), "IBM437")
    upper, beside, *_, lower = page.locator(":is(#line-2 .high, #line-3 .high:first-child)").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    assert lower["x"] == upper["x"]
    assert lower["y"] <= upper["y"] + upper["height"] + 0.5
    assert beside["x"] == pytest.approx(upper["x"] + upper["width"], abs=0.1)
    expect(page.locator("#show-bytes")).not_to_be_checked()


@pytest.mark.parametrize(
    ("tail", "marks"),
    [
        (b"\x1a" + bytes(5), ["End-of-file mark (Ctrl-Z)", "Padding: 5 NULs"]),
        (bytes(5) + b"\x1a", ["Padding: 5 NULs", "End-of-file mark (Ctrl-Z)"]),
        (b"\x1a" + bytes(500), ["End-of-file mark (Ctrl-Z)", "Padding: 500 NULs"]),
    ],
    ids=["mark first", "mark last", "mostly padding"],
)
def test_padded_text_keeps_its_structure(page, tail, marks):
    drop(page, "TREE", TREE.strip().encode("cp437") + tail)
    expect(page.locator("#line-2")).to_contain_text("├───exports")
    expect(page.locator("#line-4 .marker")).to_have_text(marks)
    expect(page.locator(".lines li")).to_have_count(4)


def test_shift_jis_shows_both_bytes_of_a_character(page):
    drop(page, "stock.csv", JAPANESE.encode("cp932"), "Shift_JIS")
    expect(page.locator("#line-1 .high").first).to_have_attribute("data-bytes", "8FA4")


@pytest.mark.parametrize(
    ("data", "shown"), [(b"", "Empty"), (b"\x89PNG\r\n\x1a\n" + bytes(99), "Binary (png)")]
)
def test_what_is_not_text_offers_no_download(page, data, shown):
    drop(page, "nothing.csv", data, shown)
    expect(page.locator("#readings, #structure, #snippets, #result button")).to_have_count(0)


def test_html_in_text_name_and_label_stays_text(page):
    name = "<img src=x onerror=alert(1)>\u202e.html"
    text = "<html><meta charset='<b>x</b>'>\n<script>alert('café')</script><img src=x onerror=alert(2)>\n"
    drop(page, name, text.encode(), "UTF-8")
    expect(page.locator("#name")).to_have_text(name.replace("\u202e", "U+202E"))
    expect(page.locator("#line-2")).to_contain_text(text.splitlines()[1])
    expect(page.locator("#verdict")).to_contain_text("<b>x</b>")
    assert downloaded(page)[1].endswith(text.splitlines(keepends=True)[1])
    expect(page.locator("main :is(img, script, b, meta)")).to_have_count(0)


def test_rivals_show_where_they_differ_however_late(page):
    drop(page, "late.csv", (LATE + PLAIN).encode("cp1250"))
    page.get_by_role("button", name="Scan the whole file").click()
    expect(page.locator(".reading.winner")).to_contain_text("10,0022;Dvořák")
    expect(page.get_by_role("article", name="windows-1252").locator("mark").first).to_have_text("ø")


@pytest.mark.parametrize("plain", ["", PLAIN], ids=["early", "late"])
def test_a_mixed_file_is_a_strip_whose_parts_link_to_their_lines(page, plain):
    drop(page, "joined.csv", (GERMAN + plain).encode("cp1252") + APPENDED.encode())
    if plain:
        page.get_by_role("button", name="Scan the whole file").click()
    expect(page.locator(".strip a")).to_have_text(["windows-1252", "UTF-8"])
    expect(page.get_by_role("article", name="Part in UTF-8")).to_contain_text("Schäfer")
    page.locator(".strip a").last.click()
    expect(page.locator(":target")).to_contain_text(re.compile("Sch.*äfer"))
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("row", "codec", "odd", "code", "marked"),
    [
        ("Köln\n", "utf-8", "\a", "control_characters", "^G07"),  # within the sample
        ("Jürgen Müller aus Köln\n", "cp1252", "\a", "control_characters", "^G07"),
        ("Jürgen Müller aus Köln\n", "utf-16-le", "\ufeff", "inner_bom", "U+FEFFFF FE"),
        ("ボールペンの在庫を確認しています\n", "cp932", "\r\n", "mixed_line_endings", "CR LF0D 0A"),
    ],
)
def test_a_note_links_to_its_very_byte_in_column_500_of_line_5000(page, row, codec, odd, code, marked):
    long_line = (row.strip() * 499)[:499]
    data = (row * 4999 + long_line + odd + row * 5000).encode(codec)
    drop(page, "long.csv", data)
    if len(data) > 65536:
        page.get_by_role("button", name="Scan the whole file").click()
    page.locator("#notes li", has_text=code).get_by_role("link", name="line 5,000").click()
    expect(page.locator(":target mark")).to_have_text(marked)
    expect(page.locator(":target bdi").first).to_have_text("…" + long_line[-30:])
    expect(page.locator(":target mark")).to_be_in_viewport()


def test_failures_of_a_url_give_the_next_step_in_plain_words(page, origin, start_server):
    fetch(page, origin.serve(RUSSIAN.encode("cp1251")))
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    fetch(page, origin.answer(404))
    expect(page.get_by_role("alert")).to_have_text(
        "The web server answered with status 404. Check the address, or save the file and drop it here."
    )
    expect(page.locator("#result")).to_be_hidden()
    page.goto(start_server().url)
    fetch(page, origin.answer(404))
    expect(page.get_by_role("alert")).to_contain_text("no public address, so this service may not fetch")
    page.goto(start_server(url_fetch="off").url)
    fetch(page, origin.answer(404))
    expect(page.get_by_role("alert")).to_contain_text("fetching is switched off")
    expect(page.get_by_role("alert")).to_contain_text("save the file and drop it here")
    expect(page.get_by_role("alert")).not_to_contain_text("BYTETELL")


def test_options_are_sent_and_a_bad_one_is_named(page):
    page.get_by_role("button", name="one accent").click()
    expect(page.locator("#encoding")).to_have_text("windows-1252")
    page.get_by_label("Local code page").fill("klingon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Local code page: 'klingon'")
    expect(page.locator("#encodings option", has_text="KOI8-R").first).to_be_attached()
    page.get_by_label("Local code page").fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_by_keyboard(page):
    with page.expect_file_chooser() as chooser:
        for stop in (page.get_by_role("link", name="API"), page.get_by_role("button", name="Choose files")):
            page.keyboard.press("Tab")
            expect(stop).to_be_focused()
        page.keyboard.press("Enter")
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": RUSSIAN.encode("cp1251")})
    with page.expect_download() as download:
        first_download(page).press("Enter")
    assert download.value.path().read_bytes().decode() == RUSSIAN
    expect(page.locator(".saved")).to_be_focused()


def test_on_a_phone_buttons_are_large_and_the_focus_is_never_hidden(page):
    page.set_viewport_size({"width": 340, "height": 700})
    drop(page, "long" * 40 + ".csv", MIXED)
    held_back(page, re.compile("/v1/convert"))
    first_download(page).click()  # the status bar now sticks to the top
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert min(each.bounding_box()["height"] for each in page.locator("button:visible").all()) >= 44
    page.get_by_role("button", name="Copy").last.focus()
    while not first_download(page).evaluate("(button) => button === document.activeElement"):
        page.keyboard.press("Shift+Tab")
        bar, focused = page.locator("#status").bounding_box(), page.locator(":focus").bounding_box()
        assert focused["y"] + min(focused["height"], 44) > bar["y"] + bar["height"] or focused["height"] > 200


def test_on_a_phone_every_example_is_in_sight(page):
    page.set_viewport_size({"width": 340, "height": 700})
    examples = page.locator("#examples button").all()
    assert len(examples) == 5
    for example in examples:
        expect(example).to_be_in_viewport(ratio=1)


def test_plain_lines_around_the_parts_belong_to_none(page):
    drop(page, "joined.csv", b"id;name;town\r\n0;Smith;Leeds\r\n" + MIXED)
    expect(page.get_by_role("article", name="Part in windows-1252")).to_contain_text("lines 3–32")
    expect(page.get_by_role("article", name="Part in UTF-8")).to_contain_text("lines 33–37")
    expect(page.locator(".lines li[class]")).to_have_count(35)
    expect(page.locator(":is(#line-1, #line-2)[class]")).to_have_count(0)


def test_follows_the_colour_scheme(page):
    red = {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        red[scheme] = int(
            re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]
        )
    assert red["dark"] < 64 < 192 < red["light"]
