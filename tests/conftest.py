import getpass
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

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


@pytest.fixture(scope="session")
def postgresql():
    """Runs one of PostgreSQL's programs against a server of our own, which has only a private socket."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        settings = {
            "PGDATA": f"{folder}/data",
            "PGHOST": folder,
            "PGDATABASE": "postgres",
            "PATH": os.defpath,
        }

        def run(program, *arguments, script=b""):
            command = [Path(initdb).resolve().with_name(program), *arguments]
            done = subprocess.run(
                command, input=script, capture_output=True, user=user, cwd=folder, env=settings
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        run.address = f"host={folder} dbname=postgres user={user or getpass.getuser()}"
        run("initdb", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--log=log", f"--options=-k {folder} -c listen_addresses= -c fsync=off")
        try:
            yield run
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
