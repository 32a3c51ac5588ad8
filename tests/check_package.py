"""Installs the package as a user would and runs all three commands. Run by `make test-package`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.live import ROOT, free_port, is_listening, service_environment, wait_for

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
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = service_environment(bind=f"127.0.0.1:{port}")
    with subprocess.Popen([venv / "bin/bytetell", "serve"], env=environment) as process:
        try:
            wait_for(lambda: process.poll() is not None or is_listening(port))
            answer = requests.post(f"{url}/v1/detect", data=TEXT.encode("cp1251"), timeout=30)
            assert answer.json()["encoding"] == "windows-1251"
            pages = {page: requests.get(url + page, timeout=30) for page in ["/", "/docs", "/openapi.yaml"]}
            assert [page for page, answer in pages.items() if not answer.ok] == []
        finally:
            process.terminate()
    assert process.returncode == 0
