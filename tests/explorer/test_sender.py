"""Several files as one sender's."""

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import downloaded, downloaded_all, drop, drop_paths
from tests.packing import zipped
from tests.senders import SHORT, SHORT_TEXT, long_files

FILES = {**long_files(), "short.csv": SHORT}


def short_row(page):
    return page.get_by_role("row").filter(has_text="short.csv")


@pytest.mark.parametrize("way", ["files", "archive"])
def test_a_short_file_is_sure_beside_its_siblings_and_only_there(page, tmp_path, way):
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    if way == "files":
        drop_paths(page, *tmp_path.iterdir())
    else:
        drop(page, "night.zip", zipped(FILES), None)
    expect(short_row(page)).to_contain_text("unsure")
    page.get_by_label("one sender").check()
    expect(short_row(page)).not_to_contain_text("unsure")
    expect(short_row(page)).to_contain_text("windows-1250")
    assert downloaded_all(page)[1]["short.csv"] == SHORT_TEXT
    page.get_by_role("button", name="short.csv").click()
    expect(page.locator("#result")).to_contain_text("The sender decided")
    assert downloaded(page)[1] == SHORT_TEXT
    page.get_by_label("one sender").uncheck()
    expect(short_row(page)).to_contain_text("unsure")
    expect(page.locator("#result")).not_to_contain_text("The sender decided")


def test_the_next_drop_starts_with_no_profile(page):
    page.get_by_label("one sender").check()
    drop(page, "night.zip", zipped(FILES), None)
    expect(short_row(page)).to_contain_text("windows-1250")
    expect(short_row(page)).not_to_contain_text("unsure")
    drop(page, "other.zip", zipped({"short.csv": SHORT}), None)
    expect(short_row(page)).to_contain_text("unsure")
