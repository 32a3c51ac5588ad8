"""A real browser, for the tests that need one."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def launched_browser():
    """Playwright keeps an event loop running, so hold this no longer than one module's tests."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("no browser is installed: these tests need chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser
