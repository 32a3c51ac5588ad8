import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


# Playwright keeps an event loop running, which must not outlive these tests.
@pytest.fixture(scope="module")
def browser_context():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("no browser is installed: the explorer's tests need chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(browser_context, server):
    """The explorer. A script error, a breach of its content policy or an outside request fails the test."""
    faults = []
    with browser_context.new_page() as page:
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.goto(server.url)
        yield page
    assert faults == []
