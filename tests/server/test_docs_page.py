"""The contract's page, in a real browser."""

import pytest

from tests.browser import launched_browser
from tests.wire import LEGACY, RUSSIAN

FILE = {"name": "orders.csv", "mimeType": "text/csv", "buffer": LEGACY}


@pytest.fixture(scope="module")
def try_out(server):
    """Opens an operation's form."""
    with launched_browser() as browser:

        def open_form(operation):
            page = browser.new_page()
            page.goto(f"{server.url}/docs#/default/{operation}")
            page.get_by_role("button", name="Try it out").click()
            return page

        yield open_form


def execute(page):
    with page.expect_response("**/v1/**") as answered:
        page.get_by_role("button", name="Execute").click()
    return answered.value


def test_a_converted_file_is_saved_as_text(try_out):
    page = try_out("convert")
    page.locator("input[type=file]").set_input_files(FILE)
    execute(page)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download file").click()
    assert saved.value.suggested_filename == "converted.txt"
    assert saved.value.path().read_bytes() == RUSSIAN.encode()


def test_a_batch_holds_only_the_files_that_were_chosen(try_out):
    page = try_out("detectBatch")
    assert execute(page).json() == {"results": []}
    page.get_by_role("button", name="Add string item").last.click()
    assert [result["verdict"]["kind"] for result in execute(page).json()["results"]] == ["empty"]
    page.locator("input[type=file]").set_input_files(FILE)
    (result,) = execute(page).json()["results"]
    assert (result["filename"], result["verdict"]["encoding"]) == ("orders.csv", "windows-1251")
