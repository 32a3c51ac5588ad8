"""Several files, a folder or an archive."""

import gzip
import random

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import (
    APPENDED,
    GERMAN,
    LATE,
    MIXED,
    RECORD_UPLOADS,
    RUSSIAN,
    UNSURE,
    downloaded,
    downloaded_all,
    drop,
    drop_paths,
    set_language,
    snippet,
)
from tests.packing import tarred, zipped

FILES = {"a/prices.csv": RUSSIAN.encode("cp1251"), "b/c/joined.csv": MIXED, "scan.pdf": b"%PDF-1.7\n"}
ENCODINGS = ["windows-1251", "windows-1252 + UTF-8", "PDF document"]


def column(page, number):
    return page.locator(f":is(#files, #members) tbody td:nth-child({number})")


@pytest.mark.parametrize("way", ["files", "folder", "chosen folder"])
def test_files_give_a_table_whose_rows_open_and_download(page, tmp_path, way):
    for name, data in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    if way == "chosen folder":
        page.locator("#folder").set_input_files(tmp_path)
    else:
        drop_paths(page, *([tmp_path] if way == "folder" else tmp_path.iterdir()))
    expect(column(page, 1)).to_contain_text(list(FILES))
    expect(column(page, 2)).to_have_text(ENCODINGS)
    page.get_by_role("button", name="joined.csv").click()
    expect(page.locator("#verdict")).to_be_focused()
    assert downloaded(page) == ("joined.utf8.csv", GERMAN + APPENDED)
    page.locator("#files").get_by_role("button", name="prices.csv").click()
    expect(page.locator("#encoding")).to_have_text("windows-1251")


def test_on_a_phone_a_row_shows_its_warnings(page):
    page.set_viewport_size({"width": 340, "height": 700})
    drop(page, "drop.zip", zipped(FILES), None)
    warning = page.get_by_text("mixed encodings").bounding_box()
    assert warning["x"] + warning["width"] <= 340


def test_an_empty_folder_is_called_that(page, tmp_path):
    drop_paths(page, tmp_path)
    expect(page.get_by_role("alert")).to_contain_text("holds no files")


@pytest.mark.parametrize("pack", [zipped, lambda files: gzip.compress(tarred(files))], ids=["zip", "tar.gz"])
def test_an_archive_gives_a_table_whose_rows_open(page, pack):
    drop(page, "drop.bin", pack(FILES), None)
    expect(column(page, 2)).to_have_text(ENCODINGS)
    page.get_by_role("button", name="a/prices.csv").click()
    expect(page.locator("#line-2")).to_contain_text("Молоко цельное")
    assert downloaded(page) == ("prices.utf8.csv", RUSSIAN)
    assert "bytetell convert --encoding=windows-1251 --member=a/prices.csv" in snippet(page, "Shell")


@pytest.mark.parametrize("way", ["files", "archive"])
def test_a_row_follows_its_card_through_a_scan_and_an_option(page, tmp_path, way):
    files = {"codes.csv": UNSURE, "late.csv": LATE.encode("cp1250")}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    if way == "files":
        drop_paths(page, *tmp_path.iterdir())
    else:
        drop(page, "drop.zip", zipped(files), None)
    page.get_by_role("button", name="late.csv").click()
    expect(column(page, 2).nth(1)).to_have_text("windows-1252")
    page.get_by_role("button", name="Scan the whole file").click()
    expect(page.locator("#encoding")).to_have_text("windows-1250")
    expect(column(page, 2).nth(1)).to_have_text("windows-1250")
    assert downloaded(page) == ("late.utf8.csv", LATE)

    page.get_by_role("button", name="codes.csv").click()
    expect(page.locator("#name")).to_have_text("codes.csv")
    before = page.locator("#confidence strong").text_content()
    set_language(page, "cs")
    expect(page.locator("#confidence strong")).not_to_have_text(before)
    expect(page.locator("#looking.busy")).to_have_count(0)
    card = [page.locator(part).text_content() for part in ("#encoding", "#confidence strong")]
    assert page.locator("tr:has([aria-current]) td").all_text_contents()[1:3] == card
    expect(column(page, 2).nth(1)).to_have_text("windows-1250")  # its full scan still counts


def test_all_of_an_archive_is_saved_but_what_needs_a_look(page):
    late, packed = LATE.encode("cp1250"), gzip.compress(RUSSIAN.encode("cp1251") + b"\x1a")
    more = {
        "отчёт.csv.gz": packed,
        "отчёт.csv": b"a\n",
        "in.zip": zipped({"late.csv": late}),
        "codes.csv": UNSURE,
    }
    drop(page, "drop.zip", zipped(FILES | more), None)
    texts = {"a/prices.csv": RUSSIAN, "b/c/joined.csv": GERMAN + APPENDED, "in.zip/late.csv": LATE}
    assert downloaded_all(page) == ("drop.utf8.zip", texts | {"отчёт.csv": RUSSIAN, "отчёт.2.csv": "a\n"})
    expect(page.locator(".saved li")).to_contain_text(["scan.pdf: It is not text", "codes.csv: It is unsure"])


def test_all_dropped_files_are_saved(page, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(MIXED))
    (tmp_path / "b.csv").write_bytes(LATE.encode("cp1250"))
    drop_paths(page, *tmp_path.iterdir())
    assert downloaded_all(page) == ("files.utf8.zip", {"a.csv": GERMAN + APPENDED, "b.csv": LATE})


def test_a_large_archive_is_sent_only_when_asked(page):
    page.evaluate(RECORD_UPLOADS)
    drop(page, "drop.zip", zipped(FILES | {"noise": random.Random(1).randbytes(99_000)}), "Binary (zip)")
    assert page.evaluate("uploads") == [65537]
    page.get_by_role("button", name="List its files (sends 98 KB)").click()
    expect(column(page, 2)).to_have_text([*ENCODINGS, "Binary"])


def test_a_workbook_is_named_with_the_next_step(page):
    drop(
        page,
        "book.xlsx",
        zipped({"[Content_Types].xml": "<a/>", "xl/workbook.xml": "<b/>"}),
        "Excel workbook",
    )
    expect(page.locator("#advice")).to_contain_text("save it as “CSV UTF-8”")
    expect(page.locator("#result button, #members *")).to_have_count(0)
