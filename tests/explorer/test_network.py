"""Web servers and gateways between the page, the service and the file."""

import gzip

import pytest
from playwright.sync_api import expect

from bytetell.server.routes import MAX_MEMBERS
from tests.explorer.driving import RUSSIAN, downloaded, drop, failed, fetch, first_download
from tests.packing import zipped
from tests.proxy import running_nginx

CSV = RUSSIAN.encode("cp1251")
SIGN_IN = b"<!DOCTYPE html>\n<html><body><form>Sign in</form></body></html>\n"
HTML = {"Content-Type": "text/html"}


@pytest.mark.parametrize(
    ("path", "body", "headers", "name"),
    [
        ("/export/", CSV, {"Content-Disposition": 'attachment; filename="May.csv"'}, "May.utf8.csv"),
        ("/download.php", CSV, {"Content-Disposition": "inline; filename*=UTF-8''%C3%A9.csv"}, "é.utf8.csv"),
        ("/get", gzip.compress(CSV), {"Content-Disposition": "attachment; filename=a.csv.gz"}, "a.utf8.csv"),
        ("/a.csv.gz", gzip.compress(CSV), {"Content-Encoding": "gzip"}, "a.utf8.csv"),
        ("/export/", CSV, {"Content-Type": "text/csv"}, "export.utf8.csv"),
        ("/download.php", CSV, HTML, "download.utf8.txt"),
    ],
    ids=["folder", "script", "packed", "unpacked on the way", "only a type", "a table sent as HTML"],
)
def test_a_fetched_file_is_saved_under_the_origins_name(page, origin, path, body, headers, name):
    fetch(page, origin.serve(body, headers) + path)
    assert downloaded(page) == (name, RUSSIAN)
    expect(page.locator(".saved .warning")).to_have_count(0)


def test_a_redirect_to_a_sign_in_page_is_called_a_web_page(page, origin):
    sign_in = origin.serve(SIGN_IN, HTML) + "/login"
    fetch(page, origin.answer(302, headers={"Location": sign_in}) + "/report.csv")
    expect(page.locator("#advice")).to_contain_text("led to a web page")
    expect(page.locator("#verdict")).not_to_contain_text("trust")
    expect(first_download(page)).to_have_text("Download the web page anyway")
    assert downloaded(page)[0] == "login.utf8.html"
    expect(page.locator(".saved .warning")).to_contain_text("led to a web page")
    fetch(page, sign_in + ".html")
    expect(first_download(page)).to_have_text("Download as UTF-8")


def test_a_link_that_expires_after_its_verdict_saves_nothing(page, origin):
    bodies = iter([CSV, SIGN_IN])
    fetch(page, origin.route(lambda request: request.answer(200, next(bodies))) + "/report.csv")
    expect(failed(page)).to_contain_text("now leads to a web page")


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (200, "answered with a page of its own. Reload this page"),
        (401, "refused access (status 401). Reload this page"),
        (413, "refuses files of this size"),
        (502, "got no answer from it (status 502). Try again"),
    ],
)
def test_a_gateway_that_answers_for_the_service_is_named_and_nothing_is_saved(
    page, server, tmp_path, status, said
):
    answer = f"default_type text/html; return {status} '<html>Gateway</html>';"
    rules = f"location /v1/convert {{ {answer} }} location /v1/detect/url {{ {answer} }} location / {{"
    with running_nginx(tmp_path, [server], {"location / {": rules}) as port:
        page.goto(f"http://127.0.0.1:{port}/")
        drop(page, "prices.csv", CSV)
        expect(failed(page)).to_contain_text(
            f"prices.csv was not saved. A gateway in front of the service {said}"
        )
        fetch(page, f"{server.url}/healthz")
        expect(page.locator("#problem")).to_contain_text(said)


@pytest.mark.parametrize("typed", ["/tools/bytetell/", "/tools/bytetell"])
def test_the_page_works_behind_nginx_under_a_path_prefix(page, server, origin, tmp_path, typed):
    prefixed = {"location / {": "location /tools/bytetell/ {", "http://bytetell;": "http://bytetell/;"}
    with running_nginx(tmp_path, [server], prefixed) as port:
        missing = []
        page.on("response", lambda response: response.status < 400 or missing.append(response.url))
        page.goto(f"http://127.0.0.1:{port}{typed}")
        drop(page, "prices.csv", CSV, "windows-1251")
        assert downloaded(page) == ("prices.utf8.csv", RUSSIAN)
        fetch(page, origin.serve(CSV) + "/fetched.csv")
        expect(page.locator("#name")).to_have_text("fetched.csv")
        page.get_by_role("link", name="API").click()
        page.get_by_text("List the encodings and their names").click()
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response("**/tools/bytetell/v1/encodings"):
            page.get_by_role("button", name="Execute").click()
        assert missing == []


def test_too_many_members_are_called_that(page):
    drop(page, "many.zip", zipped({str(number): b"" for number in range(MAX_MEMBERS + 1)}))
    page.get_by_role("button", name="List its files").click()
    expect(page.get_by_role("alert")).to_contain_text("more than the limit of 10,000 members")


def test_damaged_packing_is_told_in_plain_words(page):
    drop(page, "prices.csv.gz", gzip.compress(CSV)[:10] + b"\xff" * 40, None)
    expect(page.get_by_role("alert")).to_have_text(
        "The gzip data is damaged. Ask for a new copy of the file."
    )
