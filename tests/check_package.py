"""Installs the package as a user would and runs all three commands. Run by `make test-package`."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

ROOT = Path(__file__).parents[1]
TEXT = "Съешь ещё этих мягких французских булок, да выпей же чаю.\n"


def wheel(folder):
    """Built from a copy, so that the leavings of an older build cannot hide a missing file."""
    source = folder / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, source], check=True
    )
    shutil.rmtree(source)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def venv(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-q", request.param(folder)], check=True)
    return folder / "venv"


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    Path("in.txt").write_text(TEXT, "cp1251")


def test_every_file_of_the_package_is_installed_and_nothing_else(venv):
    (site,) = venv.glob("lib/*/site-packages")
    tracked = subprocess.check_output(
        ["git", "ls-files", "bytetell"], cwd=ROOT / "service", text=True
    ).split()
    assert "bytetell/py.typed" in tracked
    assert [name for name in tracked if not (site / name).is_file()] == []
    assert next(site.glob("bytetell-*/top_level.txt")).read_text().split() == ["bytetell"]


def test_detect(venv):
    out = subprocess.check_output([venv / "bin/bytetell", "detect", "--json", "in.txt"])
    assert json.loads(out)["verdict"]["encoding"] == "windows-1251"


def test_convert(venv):
    subprocess.run([venv / "bin/bytetell", "convert", "in.txt", "-o", "out.txt"], check=True)
    assert Path("out.txt").read_text("utf-8") == TEXT


def test_serve(venv):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    settings = {"BYTETELL_BIND": f"127.0.0.1:{port}", "BYTETELL_WORKERS": "1"}
    with subprocess.Popen([venv / "bin/bytetell", "serve"], env=os.environ | settings) as process:
        try:
            while process.poll() is None and not listening(port):
                time.sleep(0.1)
            answer = requests.post(f"{url}/v1/detect", data=TEXT.encode("cp1251"), timeout=30)
            assert answer.json()["encoding"] == "windows-1251"
            pages = {page: requests.get(url + page, timeout=30) for page in ["/", "/docs", "/openapi.yaml"]}
            assert [page for page, answer in pages.items() if not answer.ok] == []
        finally:
            process.terminate()
    assert process.returncode == 0


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
