"""Installs the package as a user would and runs its commands. Run by `make test-package`."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from email import message_from_string
from pathlib import Path

import pytest
import requests

from tests.docs.manual import blocks
from tests.drops import deliver
from tests.live import ROOT, free_port, is_listening, service_environment, wait_for
from tests.senders import SHORT, SHORT_TEXT, long_files

QUICKLY = os.environ | {"CFLAGS": "-O0"}  # an optimised build takes minutes
TEXT = "Съешь ещё этих мягких французских булок, да выпей же чаю.\n"


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The sdist, and the wheel that is built from it.

    They come from a copy, so that the leavings of an older build cannot hide a missing file.
    """
    folder = tmp_path_factory.mktemp("dist")
    source = folder / "source"
    leavings = shutil.ignore_patterns(
        ".*", "build", "dist", "*.egg-info", "*.so", "__pycache__", "node_modules"
    )
    shutil.copytree(ROOT, source, ignore=leavings)
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, source], check=True, env=QUICKLY)
    shutil.rmtree(source)
    return {"wheel": next(folder.glob("*.whl")), "sdist": next(folder.glob("*.tar.gz"))}


def compiler_without_headers(folder):
    """The real compiler, as it is where Python.h is not installed."""
    script = folder / "cc"
    script.write_text('#!/bin/bash\nexec cc "${@/#-I*/-I/nonexistent}"\n')
    script.chmod(0o755)
    return script


@pytest.fixture(scope="module", params=["wheel", "git URL", "no compiler", "no Python.h"])
def way(request):
    return request.param


@pytest.fixture(scope="module")
def venv(way, dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    source, variables = {
        "wheel": (dist["wheel"], {}),
        "git URL": (f"git+{ROOT.as_uri()}", {}),
        "no compiler": (dist["sdist"], {"CC": str(folder / "missing")}),
        "no Python.h": (dist["sdist"], {"CC": str(compiler_without_headers(folder))}),
    }[way]
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    environment = QUICKLY | variables | {"PYTHONPATH": ""}
    subprocess.run([folder / "venv/bin/pip", "install", "-q", source], check=True, env=environment)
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


def test_the_wheel_suits_every_later_python(dist):
    assert "-cp311-abi3-" in dist["wheel"].name


def test_the_wheel_declares_its_licences_and_carries_every_notice(dist):
    with zipfile.ZipFile(dist["wheel"]) as wheel:
        (info,) = (each for each in zipfile.Path(wheel).iterdir() if each.name.endswith(".dist-info"))
        declared = message_from_string((info / "METADATA").read_text("utf-8"))["License-Expression"]
        assert {"MIT", "CC-BY-SA-4.0", "Unicode-3.0"} <= set(declared.split(" AND "))
        linked = re.findall(r"\]\((?!https:)(.+?)\)", (info / "licenses/NOTICE.md").read_text("utf-8"))
        assert "licenses/ENAMDICT-licence.txt" in linked
        assert [name for name in linked if not (info / "licenses" / name).exists()] == []


def test_the_kernel_is_compiled_where_it_can_be(venv, way):
    version = subprocess.check_output([venv / "bin/bytetell", "--version"], text=True)
    assert version.endswith("(uncompiled)\n" if way.startswith("no ") else "(compiled)\n")


def test_the_tools_that_train_it_are_not_installed(venv):
    installed = subprocess.check_output([venv / "bin/pip", "freeze"], text=True).lower()
    assert "flask" in installed
    assert [name for name in ("numpy", "scipy") if name in installed] == []


def test_detect(venv):
    out = subprocess.check_output([venv / "bin/bytetell", "detect", "--json", "in.txt"])
    assert json.loads(out)["verdict"]["encoding"] == "windows-1251"


def test_convert(venv):
    subprocess.run([venv / "bin/bytetell", "convert", "in.txt", "-o", "out.txt"], check=True)
    assert Path("out.txt").read_text("utf-8") == TEXT


@blocks("README.md#a-nightly-drop", "command")
def test_a_drop_with_senders_remembers_them(venv, command):
    def night(files):
        deliver(files)
        environment = os.environ | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.defpath}"}
        done = subprocess.run(["sh", "-c", command], env=environment, stdout=subprocess.PIPE)
        return [(each["sender"], each["status"]) for each in map(json.loads, done.stdout.splitlines())]

    first = night({f"acme/{name}": data for name, data in long_files(count=4).items()})
    assert first == [("acme", "converted")] * 4
    assert night({"acme/a.csv": SHORT, "berg/a.csv": SHORT}) == [("acme", "converted"), ("berg", "held")]
    assert Path("ready/acme/a.csv").read_text("utf-8") == SHORT_TEXT


def serve_a_verdict(command, seconds):
    """Returns the exit code after SIGTERM."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = service_environment(bind=f"127.0.0.1:{port}")
    with subprocess.Popen(command, env=environment) as process:
        try:
            wait_for(lambda: process.poll() is not None or is_listening(port), seconds)
            answer = requests.post(f"{url}/v1/detect", data=TEXT.encode("cp1251"), timeout=30)
            assert answer.json()["encoding"] == "windows-1251"
            pages = {page: requests.get(url + page, timeout=30) for page in ["/", "/docs", "/openapi.yaml"]}
            assert [page for page, answer in pages.items() if not answer.ok] == []
        finally:
            process.terminate()
    return process.returncode


def test_serve(venv):
    assert serve_a_verdict([venv / "bin/bytetell", "serve"], 30) == 0


@blocks("README.md#bytetell", "commands")
def test_the_readmes_two_commands_work_in_a_fresh_clone(commands, monkeypatch):
    subprocess.run(["git", "clone", "--quiet", ROOT, "clone"], check=True)
    monkeypatch.chdir("clone")
    monkeypatch.setenv("CFLAGS", QUICKLY["CFLAGS"])
    serve, test = (shlex.split(line, comments=True) for line in commands.splitlines())
    serve_a_verdict(serve, 900)
    # Every test is collected, which needs every package, but only one is run.
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k test_the_first_verdict")
    output = subprocess.check_output(test, text=True)
    assert "kernel: compiled" in output
    assert " 1 passed" in output
