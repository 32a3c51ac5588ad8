"""Builds the Dockerfile, and runs it as locked down as Compose does. Run by `make test-image`.

CONTAINER_ENGINE is the engine's command (default: podman if it is installed, else docker).
IMAGE_BUILD_FLAGS are added to its `build`.
"""

import json
import os
import shlex
import shutil
import subprocess

import pytest

from tests.live import ROOT, wait_for
from tests.wire import LEGACY, RUSSIAN

ENGINE = shlex.split(os.getenv("CONTAINER_ENGINE") or ("podman" if shutil.which("podman") else "docker"))
IMAGE = "bytetell:test"
LOCKED_DOWN = ["--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--network=none"]
LIMITS = ["--ulimit=nofile=4096", "--ulimit=nproc=1024"]  # an engine's defaults may be above its host's
# The container has no network, so its own Python is the client. Standard input is the body, if any.
CLIENT = """
import sys, urllib.request
answer = urllib.request.urlopen("http://127.0.0.1:8000" + sys.argv[1], sys.stdin.buffer.read() or None)
sys.stdout.buffer.write(answer.read())
"""


def attempt(*arguments, data=b""):
    return subprocess.run([*ENGINE, *arguments], input=data, capture_output=True, timeout=1200)


def engine(*arguments, data=b""):
    run = attempt(*arguments, data=data)
    assert run.returncode == 0, (run.stdout + run.stderr).decode(errors="replace")
    return run.stdout


def request(container, path, body=b""):
    return engine("exec", "--interactive", container, "python", "-c", CLIENT, path, data=body)


@pytest.fixture(scope="session", autouse=True)
def image():
    """It stays to the session's end, so that Compose's build finds its layers."""
    flags = shlex.split(os.getenv("IMAGE_BUILD_FLAGS", ""))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BUILDAH_FORMAT", "docker")  # or Podman drops the health check
        engine("build", *flags, "--tag", IMAGE, str(ROOT))
    yield
    engine("rmi", IMAGE)


@pytest.fixture(scope="module")
def health_check():
    [image] = json.loads(engine("image", "inspect", IMAGE))
    kind, *command = (image["Config"].get("Healthcheck") or image["Healthcheck"])["Test"]
    assert kind == "CMD"
    return command


@pytest.fixture
def container(health_check):
    name = (
        engine("run", "--detach", *LOCKED_DOWN, *LIMITS, "--env=BYTETELL_WORKERS=2", IMAGE).decode().strip()
    )
    try:
        wait_for(lambda: attempt("exec", name, *health_check).returncode == 0, seconds=60)
        yield name
    finally:
        engine("rm", "--force", "--volumes", name)


def test_the_kernel_is_compiled_and_the_compiler_is_left_behind(container):
    assert engine("exec", container, "bytetell", "--version").endswith(b"(compiled)\n")
    assert engine("exec", container, "sh", "-c", "command -v gcc || echo none") == b"none\n"


def test_it_runs_as_no_root_on_a_read_only_root(container):
    assert engine("exec", container, "id", "-u") == b"10001\n"
    assert b"Read-only" in attempt("exec", "--user=0", container, "touch", "/opt/bytetell/new").stderr


def test_it_detects_converts_and_serves_its_pages(container):
    assert json.loads(request(container, "/v1/detect", LEGACY))["encoding"] == "windows-1251"
    copies = 50_000  # enough to be spooled
    assert request(container, "/v1/convert", LEGACY * copies) == RUSSIAN.encode() * copies
    assert all(request(container, page) for page in ("/", "/docs", "/openapi.yaml", "/metrics"))


def test_it_stops_cleanly_with_no_warning(container):
    engine("stop", "--time=30", container)
    assert json.loads(engine("container", "inspect", container))[0]["State"]["ExitCode"] == 0
    logs = attempt("logs", container)
    assert {json.loads(line)["level"] for line in (logs.stdout + logs.stderr).splitlines()} == {"info"}


def test_the_health_check_fails_without_the_service(health_check):
    program, *arguments = health_check
    run = attempt("run", "--rm", *LOCKED_DOWN, *LIMITS, f"--entrypoint={program}", IMAGE, *arguments)
    assert run.returncode == 1
    assert b"ConnectionRefusedError" in run.stderr
