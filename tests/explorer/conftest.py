import pytest

from tests.browser import launched_browser


@pytest.fixture(scope="module")
def browser_context():
    with launched_browser() as browser:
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
