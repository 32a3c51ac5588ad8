"""Several files, a folder or an archive."""

import io
import random
import tarfile
import zipfile

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import (
    APPENDED,
    GERMAN,
    MIXED,
    RECORD_UPLOADS,
    RUSSIAN,
    downloaded,
    drop,
    drop_paths,
)

FILES = {"a/prices.csv": RUSSIAN.encode("cp1251"), "b/c/joined.csv": MIXED, "scan.pdf": b"%PDF-1.7\n"}
ENCODINGS = ["windows-1251", "windows-1252 + UTF-8", "PDF document"]


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def column(page, number):
    return page.locator(f"tbody:visible td:nth-child({number})")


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


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_gives_a_table_whose_rows_open(page, pack):
    drop(page, "drop.bin", pack(FILES), None)
    expect(column(page, 2)).to_have_text(ENCODINGS)
    page.get_by_role("button", name="a/prices.csv").click()
    expect(page.locator("#line-2")).to_contain_text("Молоко цельное")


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
