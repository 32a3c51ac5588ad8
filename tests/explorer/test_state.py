"""Work that overlaps or is cancelled leaves the page consistent, and the focus somewhere useful."""

import bz2
import random

from playwright.sync_api import expect

from tests.explorer.driving import (
    CONVERSIONS,
    JAPANESE,
    LATE,
    RECORD_UPLOADS,
    RUSSIAN,
    UNSURE,
    VERDICTS,
    choice,
    downloaded,
    drop,
    first_download,
    first_of,
    held_back,
    set_language,
)
from tests.packing import zipped

NOISE = random.Random(1).randbytes(99_000)


def test_a_cancelled_scan_leaves_the_sample_as_all_that_is_sent(page):
    drop(page, "late.csv", LATE.encode("cp1250"))
    routes = held_back(page, VERDICTS)
    scan = page.get_by_role("button", name="Scan the whole file")
    scan.press("Enter")
    first_of(page, routes)
    page.get_by_role("button", name="Cancel").press("Enter")
    expect(scan).to_be_focused()
    page.unroute(VERDICTS)
    page.evaluate(RECORD_UPLOADS)
    with page.expect_response(lambda response: "language=cs" in response.url):
        set_language(page, "cs")
    expect(page.locator("#looking.busy")).to_have_count(0)
    assert page.evaluate("uploads") == [65537]
    expect(page.get_by_label("Language")).to_be_focused()


def test_a_late_sample_does_not_undo_a_full_scan(page):
    drop(page, "late.csv", LATE.encode("cp1250"))
    routes = held_back(page, lambda url: "scan=sample" in url)
    set_language(page, "cs")
    sample = first_of(page, routes)
    assert downloaded(page)[1] == LATE
    sample.continue_()
    expect(page.locator("#looking.busy")).to_have_count(0)
    expect(page.locator("#verdict")).to_contain_text("The whole file")


def test_a_second_download_waits_and_each_message_names_its_file(page):
    routes = held_back(page, CONVERSIONS)
    drop(page, "codes.csv", UNSURE)
    first_download(page).click()
    first_of(page, routes)
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"), "windows-1251")
    first_download(page).click()
    first_download(page).click()
    expect(page.locator("#waiting")).to_have_text("Next: prices.csv")
    routes.pop().continue_()
    with page.expect_download() as download:
        first_of(page, routes).continue_()
    assert download.value.path().read_bytes().decode() == RUSSIAN
    expect(page.locator(".saved")).to_contain_text("Saved prices.utf8.csv")
    expect(page.get_by_role("alert")).to_contain_text("codes.csv was not saved")
    page.unroute(CONVERSIONS)
    assert downloaded(page, choice(page, "best guess anyway"))[0] == "codes.utf8.csv"
    expect(page.locator("#name")).to_have_text("prices.csv")


def test_a_download_that_fails_over_another_file_names_its_own(page):
    routes = held_back(page, CONVERSIONS)
    drop(page, "prices.csv", RUSSIAN.encode("cp1251"))
    first_download(page).click()
    route = first_of(page, routes)
    drop(page, "stock.csv", JAPANESE.encode("cp932"), "Shift_JIS")
    page.locator("#url").focus()
    route.abort()
    expect(page.get_by_role("alert")).to_contain_text(
        "prices.csv was not saved. The service cannot be reached"
    )
    expect(page.locator("#url")).to_be_focused()


def test_cancelling_a_download_starts_the_next(page):
    routes = held_back(page, CONVERSIONS)
    for name in ("first.csv", "next.csv"):
        drop(page, name, RUSSIAN.encode("cp1251"))
        first_download(page).click()
    first_of(page, routes)
    routes.clear()
    page.get_by_role("button", name="Cancel").press("Enter")
    with page.expect_download() as download:
        first_of(page, routes).continue_()
    assert download.value.suggested_filename == "next.utf8.csv"


def test_the_focus_goes_from_list_its_files_to_the_list_and_on_to_a_file(page):
    drop(page, "drop.zip", zipped({"a.csv": RUSSIAN.encode("cp1251"), "noise": NOISE}))
    page.get_by_role("button", name="List its files").press("Enter")
    expect(page.locator("#archive")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_be_focused()
    expect(page.locator("#name")).to_have_text("a.csv")


def test_the_focus_survives_look_inside(page):
    drop(page, "a.csv.bz2", bz2.compress(RUSSIAN.encode("cp1251") + NOISE.hex("\n", 20).encode()))
    page.get_by_role("button", name="Look inside").press("Enter")
    expect(page.locator("#encoding")).to_have_text("windows-1251")
    expect(page.locator("#verdict")).to_be_focused()
    page.keyboard.press("Tab")
    expect(first_download(page)).to_be_focused()
