"""The page saves the right text, or stops and asks."""

import bz2
import gzip
import lzma
import os
import random
import re

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import (
    APPENDED,
    CONVERSIONS,
    GARBLED,
    GERMAN,
    JAPANESE,
    LATE,
    MIXED,
    PLAIN,
    RECORD_UPLOADS,
    RUSSIAN,
    UNSURE,
    choice,
    downloaded,
    drop,
    drop_paths,
    fetch,
    first_download,
    first_of,
    held_back,
    reading_button,
    refused,
    snippet,
)

STRAY_LINE = "2;Petr Kovář;1\r\n"
STRAY = GERMAN.encode() + STRAY_LINE.encode("cp1250")


@pytest.mark.parametrize(
    ("data", "text", "account"),
    [
        (LATE.encode("cp1250"), LATE, "Read all of it as windows-1250"),
        (MIXED, GERMAN + APPENDED, "each part in its own encoding: windows-1252 and UTF-8"),
        ((GERMAN + PLAIN).encode("cp1252") + APPENDED.encode(), GERMAN + PLAIN + APPENDED, "each part"),
        (GARBLED.encode(), GERMAN, "Mended the garbled words"),
    ],
    ids=["late", "mixed", "mixed late", "garbled"],
)
@pytest.mark.parametrize("way", ["dropped", "packed", "url"])
def test_the_first_button_saves_the_best_text_of_the_whole_file(page, origin, way, data, text, account):
    if way == "url":
        fetch(page, origin.serve(data) + "/n%C3%A1jem%201.csv?key=secret")
    else:
        drop(
            page, *{"dropped": ("nájem 1.csv", data), "packed": ("nájem 1.csv.gz", gzip.compress(data))}[way]
        )
    assert downloaded(page) == ("nájem 1.utf8.csv", text)
    expect(page.locator(".saved")).to_contain_text(account)
    expect(page.locator(".saved .warning")).to_have_count(0)
    expect(page.locator("#verdict")).to_contain_text("The whole file")
    assert "nájem 1.csv" in snippet(page, "Python")


def test_a_changed_declaration_is_told(page):
    xml = '<?xml version="1.0" encoding="{}"?>\n<town>Köln</town>\n'
    drop(page, "towns.xml", xml.format("windows-1252").encode("cp1252"))
    assert downloaded(page)[1] == xml.format("UTF-8")
    expect(page.locator(".saved")).to_contain_text("Changed its declaration")


@pytest.mark.parametrize("zeros", [3, 5000, 200_000], ids=["a little", "mostly padding", "past the sample"])
def test_padded_text_is_saved_without_its_padding(page, zeros):
    drop(page, "prices.csv", RUSSIAN.encode("cp1251") + b"\x1a" + bytes(zeros))
    expect(page.locator("#encoding")).not_to_contain_text("Binary")
    assert downloaded(page) == ("prices.utf8.csv", RUSSIAN)
    expect(page.locator(".saved")).to_contain_text(re.compile("windows-1251.*Left out the padding"))


def test_mainframe_text_is_saved_with_a_warning(page):
    text = "0001 JOHN SMITH, 12 HIGH STREET, LONDON\n0002 MARY JONES, 4 PARK ROAD, LEEDS\n"
    drop(page, "CUSTOMER", text.encode("cp037"))
    assert downloaded(page, page.get_by_role("button", name="this reading").first)[1] == text
    expect(page.locator(".saved .warning")).to_contain_text("packed numbers")


def test_garbling_beyond_the_sample_stops_the_download(page):
    drop(page, "late.csv", (PLAIN + GARBLED).encode())
    expect(refused(page)).to_contain_text("garbled words, first on line 10,001")
    expect(page.locator("#garbled tbody tr").first).to_have_text("10,001MÃ¼llerMüller")
    assert downloaded(page, choice(page, "Mend them"))[1] == PLAIN + GERMAN


def test_garbled_words_can_be_kept(page):
    drop(page, "names.csv", GARBLED.encode())
    assert downloaded(page, page.get_by_role("button", name="without mending"))[1] == GARBLED
    expect(page.locator(".saved .warning")).to_contain_text("still has garbled words")


def test_words_that_cannot_be_mended_stop_the_download(page):
    drop(page, "towns.csv", "city\nmã©rida\n".encode())
    expect(refused(page)).to_contain_text("lost too much")
    assert downloaded(page, choice(page, "as they are"))[1] == "city\nmã©rida\n"


def test_an_unsure_text_is_offered_with_its_rivals(page):
    drop(page, "codes.csv", UNSURE)
    expect(page.locator("#advice")).to_contain_text("Do not rely on this")
    expect(refused(page)).to_contain_text("% sure")
    rival = choice(page, "Read all as").last
    shown = rival.locator("bdi").text_content()
    assert downloaded(page, rival)[1] == f"id,code\n{shown}\n"
    refused(page)
    downloaded(page, choice(page, "best guess anyway"))
    expect(page.locator(".saved .warning")).to_contain_text("unsure")


def test_a_download_that_would_lose_bytes_asks_first(page):
    drop(page, "cut.csv", (GERMAN + "€").encode()[:-1], "UTF-8")
    expect(refused(page)).to_contain_text("lost in 1 place, first on line 31")
    assert downloaded(page, choice(page, "in their place"))[1] == GERMAN + "\ufffd"
    expect(page.locator(".saved .warning")).to_contain_text("lost in 1 place")


def test_a_picked_reading_is_forced_with_a_warning(page):
    data = LATE.encode("cp1250")
    drop(page, "late.csv", data, "windows-1252")
    assert downloaded(page, reading_button(page, "windows-1252"))[1] == data.decode("cp1252")
    expect(page.locator(".saved .warning")).to_contain_text("contradicts this: it reads as windows-1250")
    assert downloaded(page, page.get_by_role("button", name="best text instead"))[1] == LATE


def test_one_reading_of_a_mixed_file_warns_or_asks(page):
    drop(page, "joined.csv", MIXED)
    assert downloaded(page, reading_button(page, "windows-1252"))[1] == MIXED.decode("cp1252")
    expect(page.locator(".saved .warning")).to_contain_text("parts in windows-1252 and UTF-8")
    expect(refused(page, reading_button(page, "UTF-8"))).to_contain_text("line 1 is no character in UTF-8")
    assert downloaded(page, choice(page, "Repair"))[1] == GERMAN + APPENDED


@pytest.mark.parametrize(("field", "typed"), [("Local code page", "cp1250"), ("Language", "cs")])
def test_a_typed_hint_steers_the_repair_from_the_first_click(page, field, typed):
    drop(page, "stray.csv", STRAY)
    page.get_by_label(field).press_sequentially(typed)
    with page.expect_request(CONVERSIONS) as request, page.expect_download() as download:
        first_download(page).click(delay=400)  # long enough for an answer to arrive in mid-click
    assert f"={typed}" in request.value.url
    assert download.value.path().read_bytes().decode() == GERMAN + STRAY_LINE


def test_an_unsure_part_is_named_and_shown_before_it_is_saved(page):
    drop(page, "stray.csv", GERMAN.encode() + b"2;Z\xf8x;1\r\n")
    expect(page.locator(".badge")).to_have_text(["mixed", "unsure"])
    expect(refused(page)).to_contain_text(re.compile(r"Its part in \S+ is only"))
    anyway = choice(page, "best guess anyway")
    shown = anyway.locator("bdi").text_content()
    assert downloaded(page, anyway)[1] == f"{GERMAN}{shown}\r\n"


def test_an_option_that_changed_during_a_download_does_not_hide_its_refusal(page):
    drop(page, "codes.csv", UNSURE)
    routes = held_back(page, CONVERSIONS)
    first_download(page).click()
    route = first_of(page, routes)
    page.get_by_label("Language").fill("cs")
    page.keyboard.press("Enter")
    route.continue_()
    expect(page.locator("#reasons")).to_contain_text("Your choice of language")
    expect(page.get_by_role("alert")).to_contain_text("was not saved")


def test_changing_an_option_or_the_file_leaves_a_download_running(page):
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"))
    routes = held_back(page, CONVERSIONS)
    first_download(page).click()
    route = first_of(page, routes)
    page.get_by_label("Language").fill("ru")
    page.keyboard.press("Enter")
    drop(page, "other.csv", JAPANESE.encode("cp932"), "Shift_JIS")
    with page.expect_download() as download:
        route.continue_()
    assert download.value.path().read_bytes().decode() == RUSSIAN
    expect(page.locator("#encoding")).to_have_text("Shift_JIS")


def test_a_double_click_saves_once(page):
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"))
    page.evaluate(RECORD_UPLOADS)
    with page.expect_download():
        first_download(page).dblclick()
    expect(page.locator(".saved")).to_be_visible()
    first_download(page).dispatch_event("click", {"detail": 2})  # one that comes after a quick download
    assert len(page.evaluate("uploads")) == 1


def test_long_work_can_be_cancelled(page):
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"))
    routes = held_back(page, CONVERSIONS)
    first_download(page).click()
    first_of(page, routes)
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_contain_text("Cancelled")
    page.unroute(CONVERSIONS)
    assert downloaded(page)[1] == RUSSIAN


def test_a_download_goes_on_once_it_has_its_token(page, start_server):
    page.goto(start_server(token="open-sesame").url)
    with_token = {"Authorization": "Bearer open-sesame"}
    page.route(
        re.compile("/v1/detect"), lambda route: route.continue_(headers=route.request.headers | with_token)
    )
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"))
    first_download(page).click()
    for problem, typed in [("needs a token", "“open-sesame”"), ("without quotes", "wrong")]:
        expect(page.get_by_role("alert")).to_contain_text(problem)
        page.keyboard.type(typed + "\n")
    expect(page.get_by_role("alert")).to_contain_text("refused this token")
    with page.expect_download() as download:
        page.keyboard.type("open-sesame\n")
    assert download.value.path().read_bytes().decode() == RUSSIAN
    expect(page.get_by_text("Token accepted")).to_be_visible()


def test_only_the_sample_is_sent_until_a_button_says_more(page):
    data = LATE.encode("cp1250")
    page.evaluate(RECORD_UPLOADS)
    drop(page, "small.csv.xz", lzma.compress(RUSSIAN.encode("cp1251")), "windows-1251")
    page.evaluate("uploads.length = 0")
    drop(page, "big.csv", data, "windows-1252")
    expect(page.locator("#snippets")).to_contain_text("rests on the first 64 KB")
    page.get_by_role("button", name="Scan the whole file (sends 123 KB)").click()
    expect(page.locator("#encoding")).to_have_text("windows-1250")
    drop(page, "next.csv", data, "windows-1252")
    assert page.evaluate("uploads") == [65537, len(data), 65537]


def test_a_packing_that_needs_more_than_the_sample_asks_first(page):
    numbers = random.Random(1)
    text = RUSSIAN + "".join(f"{numbers.getrandbits(256)}\r\n" for _ in range(2500))
    page.evaluate(RECORD_UPLOADS)
    drop(page, "prices.csv.bz2", bz2.compress(text.encode("cp1251")), "Binary (bzip2)")
    assert set(page.evaluate("uploads")) == {65537}
    page.get_by_role("button", name="Look inside (sends").click()
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    assert downloaded(page) == ("prices.utf8.csv", text)


def test_a_file_that_changed_on_disk_is_not_called_an_outage(page, tmp_path):
    path = tmp_path / "prices.csv"
    path.write_bytes(RUSSIAN.encode("cp1251"))
    drop_paths(page, path)
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    path.write_bytes(RUSSIAN.encode())
    os.utime(path, (0, 1e9))
    first_download(page).click()
    expect(page.get_by_role("alert")).to_contain_text("changed or moved since you chose it")
