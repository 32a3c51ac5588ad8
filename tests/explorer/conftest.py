import pytest

from tests.browser import launched_browser

DESKTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def tab():
    """One for all of a module's tests, since a new one starts a process. It comes with a list of faults."""
    faults = []
    with launched_browser() as browser:
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page, faults


@pytest.fixture
def page(tab, server):
    """The explorer. A script error, a breach of its content policy or an outside request fails the test."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size(DESKTOP)
    page.goto(server.url)
    yield page
    page.unroute_all()
    assert faults == []
