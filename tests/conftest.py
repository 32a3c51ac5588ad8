from contextlib import ExitStack

import pytest

from bytetell.kernel import COMPILED
from tests.live import LiveServer
from tests.origins import Origin

pytest.register_assert_rewrite("tests.drops")


def pytest_addoption(parser):
    parser.addoption("--uncompiled", action="store_true", help="insist that the kernel is not compiled")


def pytest_configure(config):
    if config.getoption("uncompiled") and COMPILED:
        raise pytest.UsageError("The kernel is compiled: use `make test-uncompiled`.")


def pytest_report_header():
    return f"kernel: {'compiled' if COMPILED else 'uncompiled'}"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The service under gunicorn, with the default limits. It may fetch from `origin`."""
    with LiveServer(tmp_path_factory.mktemp("server"), url_allow="127.0.0.1") as live:
        yield live


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts a service of the test's own: `start_server(token="x")` sets BYTETELL_TOKEN."""
    with ExitStack() as running:
        yield lambda **keywords: running.enter_context(
            LiveServer(tmp_path_factory.mktemp("server"), **keywords)
        )


@pytest.fixture
def origin():
    with Origin() as running:
        yield running
