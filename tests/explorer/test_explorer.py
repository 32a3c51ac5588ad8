"""The explorer in a real browser, against the real service."""

import base64
import gzip
import re
import shutil
import subprocess

import pandas
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=15_000)

RUSSIAN = "товар;цена\r\nМолоко цельное;89\r\nХлеб ржаной;45\r\nМасло сливочное;210\r\n"
TREE = "C:.\r\n├───exports\r\n│   └───2024\r\n└───logs\r\n"
JAPANESE = (
    "商品名,単価,備考\r\nボールペン,120,在庫を確認しています\r\nコピー用紙,450,来週までに納品します\r\n"
)
ASCII_ROWS = "1,plain row,100\n" * 6000

DRAG = """([type, name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    return !document.querySelector("h1").dispatchEvent(event);
}"""
RECORD_UPLOADS = """() => {
    const send = XMLHttpRequest.prototype.send;
    window.uploads = [];
    XMLHttpRequest.prototype.send = function (body) { uploads.push(body.size); send.call(this, body); };
}"""


def drop(page, name, data, shown):
    for event in ("dragover", "drop"):
        assert page.evaluate(DRAG, [event, name, base64.b64encode(data).decode()]), (
            "the page refused the drag"
        )
    expect(page.locator("#encoding:visible")).to_have_text(shown)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes().decode()


def download_button(page, rank=0):
    return page.locator(".reading").nth(rank).get_by_role("button")


def snippet(page, runtime):
    return page.locator(f"[data-runtime={runtime}] code").text_content()


def test_windows_1251_is_shown_as_a_guess_and_downloads(page):
    drop(page, "цены.csv", RUSSIAN.encode("cp1251"), "windows-1251")
    expect(page.locator(".badge.guess")).to_have_text("a guess")
    expect(page.locator("#confidence")).to_have_text(re.compile(r"(99.*|100)% confidence"))
    expect(page.locator("#verdict")).to_contain_text("Russian")
    expect(page.locator(".reasons li").first).to_be_visible()
    assert page.locator("#bytes tr :nth-child(2)").all_text_contents()[:3] == [
        "EE",
        str(RUSSIAN.count("о")),
        "о",
    ]
    expect(page.locator("#line-2 .line-text")).to_have_text("Молоко цельное;89CR LF")
    expect(page.locator("#line-2 .high").first).to_have_attribute("data-bytes", "CC")
    assert "WIN1251" in snippet(page, "PostgreSQL")
    assert 'Charset.forName("windows-1251")' in snippet(page, "Java")
    assert downloaded(page, download_button(page)) == ("цены.utf8.csv", RUSSIAN)


def test_dos_tree_with_its_end_mark_and_padding(page):
    drop(page, "TREE", TREE.encode("cp437") + b"\x1a" + bytes(5), "IBM437")
    expect(page.locator("#notes")).to_contain_text("box_drawing")
    expect(page.locator("#line-2")).to_contain_text("├───exports")
    expect(page.locator(".marker")).to_have_text(["End-of-file mark (Ctrl-Z)", "Padding: 5 NULs"])
    expect(page.locator("[data-runtime=PostgreSQL]")).to_contain_text("Cannot read IBM437")
    name, text = downloaded(page, download_button(page))
    assert (name, text.rstrip("\x1a\x00")) == ("TREE.utf8", TREE)


def test_shift_jis_shows_both_bytes_of_a_character(page):
    drop(page, "stock.csv", JAPANESE.encode("cp932"), "Shift_JIS")
    expect(page.locator("#line-1 .high").first).to_have_attribute("data-bytes", "8FA4")
    assert 'encoding="cp932"' in snippet(page, "pandas")
    assert downloaded(page, download_button(page)) == ("stock.utf8.csv", JAPANESE)


def test_binary_offers_no_download_but_an_archive_can_be_opened(page):
    drop(page, "prices.csv.gz", gzip.compress(RUSSIAN.encode("cp1251")), "Binary (gzip)")
    expect(page.locator("#readings, #structure, #snippets, .badge")).to_have_count(0)
    page.get_by_role("button", name="Look inside").click()
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    assert downloaded(page, download_button(page)) == ("prices.utf8.csv", RUSSIAN)


def test_empty_file(page):
    drop(page, "nothing.csv", b"", "Empty")


def test_html_in_text_name_and_label_stays_text(page):
    name = "<img src=x onerror=alert(1)>\u202e.html"
    text = "<html><meta charset='<b>x</b>'>\n<script>alert('é')</script><img src=x onerror=alert(2)>\n"
    drop(page, name, text.encode(), "UTF-8")
    expect(page.locator("#name")).to_have_text(name.replace("\u202e", "U+202E"))
    expect(page.locator("#line-2")).to_contain_text(text.splitlines()[1])
    expect(page.locator("#verdict")).to_contain_text("<b>x</b>")
    expect(page.locator("main :is(img, script, b, meta)")).to_have_count(0)
    expect(page.locator(".badge.guess")).to_have_count(0)
    assert downloaded(page, download_button(page))[1].endswith(text.splitlines(keepends=True)[1])


def test_rivals_have_their_differences_marked_and_can_be_chosen(page):
    data = b"id,code\n1,Z\xf8x\n"
    drop(page, "codes.csv", data, re.compile(".+"))
    expect(page.locator(".badge.weak")).to_be_visible()
    page.locator("#snippets select").select_option(index=1)
    codec = re.search(r'encoding="(.+?)"', snippet(page, "Python"))[1]
    rival_text = data.decode(codec)
    expect(page.locator(".reading").nth(1).locator("mark")).to_have_text(
        [re.sub("[\x00-\x7f]", "", rival_text)]
    )
    assert rival_text != downloaded(page, download_button(page))[1]
    assert rival_text == downloaded(page, download_button(page, 1))[1]


@pytest.mark.parametrize("rows_before", [2, 3000])
def test_a_note_links_to_its_line(page, rows_before):
    drop(page, "a.csv", b"a,b\r\n" * rows_before + b"odd,one\n" + b"a,b\r\n" * 5, "UTF-8")
    page.locator("#notes li", has_text="mixed_line_endings").get_by_role("link").click()
    expect(page.locator(":target")).to_contain_text(f"{rows_before + 1:,}odd,one")
    expect(page.locator(":target")).to_be_in_viewport()


def test_only_the_sample_is_uploaded_until_a_full_scan_is_asked_for(page):
    data = (ASCII_ROWS + RUSSIAN).encode("cp1251")
    page.evaluate(RECORD_UPLOADS)
    drop(page, "big.csv", data, "UTF-8")
    page.get_by_role("button", name="Scan the whole file").click()
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    expect(page.locator(".reading.winner")).to_contain_text("товар;цена")
    assert page.evaluate("uploads") == [65537, len(data)]


def test_a_download_that_would_lose_bytes_asks_first(page):
    drop(page, "mixed.csv", ("Orléans\n" * 30).encode() + "Besançon\n".encode("cp1252"), "UTF-8")
    download_button(page).click()
    expect(page.get_by_role("alert")).to_contain_text("31")
    _, text = downloaded(page, page.get_by_role("button", name="Repair"))
    assert text == "Orléans\n" * 30 + "Besançon\n"


@pytest.mark.parametrize(
    ("mark", "codec", "shown"),
    [
        (b"", "cp1251", "windows-1251"),
        (b"\xef\xbb\xbf", "cp1251", "windows-1251"),
        (b"\xef\xbb\xbf" * 2, "utf-8", "UTF-8"),
        (b"\xff\xfe", "utf-16-le", "UTF-16LE"),
    ],
)
def test_snippets_and_download_give_the_text_whatever_the_marks(
    page, tmp_path, monkeypatch, mark, codec, shown
):
    name = '-it\'s "$(a)".csv'
    (tmp_path / name).write_bytes(mark + RUSSIAN.encode(codec))
    monkeypatch.chdir(tmp_path)
    page.locator("#file").set_input_files(tmp_path / name)
    expect(page.locator("#encoding")).to_have_text(shown)
    assert downloaded(page, download_button(page))[1] == RUSSIAN
    page.get_by_role("button", name="Copy the Python code").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    made = {"pd": pandas}
    exec(page.evaluate("navigator.clipboard.readText()") + "\n" + snippet(page, "pandas"), made)
    assert (made["text"], list(made["table"])) == (RUSSIAN, ["товар;цена"])
    if shutil.which("iconv"):
        assert subprocess.check_output(["sh", "-c", snippet(page, "iconv")]).decode() == RUSSIAN


def test_url_and_its_failure(page, origin):
    page.locator("#url").fill(origin.serve(RUSSIAN.encode("cp1251")))
    page.keyboard.press("Enter")
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    page.locator("#url").fill(origin.answer(404))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("404")
    expect(page.locator("#result")).to_be_hidden()


def test_options_are_sent_and_a_bad_one_is_named(page):
    page.get_by_role("button", name="one accent").click()
    expect(page.locator("#encoding")).to_have_text("windows-1252")
    page.get_by_label("Local code page").fill("klingon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("klingon")
    expect(page.locator("#encodings option[value=KOI8-R]")).to_have_count(1)


def test_by_keyboard_with_a_token(page, start_server):
    page.goto(start_server(token="open-sesame").url)
    with page.expect_file_chooser() as chooser:
        for stop in (page.get_by_role("link", name="API"), page.get_by_role("button", name="Choose a file")):
            page.keyboard.press("Tab")
            expect(stop).to_be_focused()
        page.keyboard.press("Enter")
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": RUSSIAN.encode("cp1251")})
    for problem, typed in [("needs a token", "wrong"), ("refused this token", "open-sesame")]:
        expect(page.get_by_role("alert")).to_contain_text(problem)
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(typed + "\n")
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    with page.expect_download() as download:
        download_button(page).press("Enter")
    assert download.value.path().read_bytes().decode() == RUSSIAN


def test_fits_a_phone_and_follows_the_colour_scheme(page):
    page.set_viewport_size({"width": 340, "height": 700})
    drop(page, "long" * 40 + ".csv", (RUSSIAN.replace("\r\n", ";") * 9).encode("cp1251"), "windows-1251")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    red = {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        red[scheme] = int(
            re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]
        )
    assert red["dark"] < 64 < 192 < red["light"]
