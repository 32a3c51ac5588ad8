"""Brings docker-compose.yml up with Docker Compose, on a Podman socket of the test's own.

Run by `make test-image`. COMPOSE_OVERRIDE names a file to lay over the shipped one.
"""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
import requests

from tests.live import ROOT, free_port, service_environment, wait_for
from tests.wire import LEGACY, RUSSIAN

PROJECT = f"bytetell-test-{os.getpid()}"
COMPOSE = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
TOKEN = {"Authorization": "Bearer s3cret"}
# Podman's own defaults may be above its host's limits.
PODMAN_SETTINGS = '[containers]\ndefault_ulimits = ["nofile=4096:4096", "nproc=1024:1024"]\n'

pytestmark = pytest.mark.skipif(not shutil.which("podman"), reason="Podman is not installed")


class Stack:
    """The shipped services, but on free ports."""

    def __init__(self, folder):
        self.socket = folder / "podman.sock"
        self.ports = {"bytetell": free_port(), "nginx": free_port()}
        (folder / "ports.yml").write_text(
            "services:\n"
            f"  bytetell: {{ports: !override ['127.0.0.1:{self.ports['bytetell']}:8000']}}\n"
            f"  nginx: {{ports: !override ['127.0.0.1:{self.ports['nginx']}:8080']}}\n"
        )
        (folder / "containers.conf").write_text(PODMAN_SETTINGS)
        files = filter(None, ["docker-compose.yml", os.getenv("COMPOSE_OVERRIDE"), folder / "ports.yml"])
        self.compose = [*COMPOSE, f"--project-name={PROJECT}", *(f"--file={file}" for file in files)]
        self.environment = service_environment(token="s3cret") | {
            "CONTAINERS_CONF": str(folder / "containers.conf"),
            "DOCKER_HOST": f"unix://{self.socket}",
            "DOCKER_BUILDKIT": "0",  # which Podman lacks
        }

    def start(self, *command, **streams):
        return subprocess.Popen(command, cwd=ROOT, env=self.environment, **streams)

    def output(self, *command):
        return subprocess.check_output(command, cwd=ROOT, env=self.environment, text=True, timeout=600)

    def containers(self):
        names = self.output(*self.compose, "--profile=scaled", "ps", "--all", "--quiet").split()
        return json.loads(self.output("podman", "container", "inspect", *names))

    def check_health(self):
        """Podman leaves the schedule of health checks to systemd, which a test machine may not run."""
        for name in self.output("podman", "ps", "--quiet", f"--filter=name={PROJECT}").split():
            self.start("podman", "healthcheck", "run", name, stdout=subprocess.DEVNULL).wait(60)

    @contextmanager
    def up(self, service, *flags):
        """Gives the service's URL once Compose has seen it healthy."""
        try:
            with self.start(*self.compose, *flags, "up", "--build", "--wait", service) as starting:
                try:
                    wait_for(lambda: self.check_health() or starting.poll() is not None, seconds=900, pause=2)
                finally:
                    starting.terminate()
            assert starting.returncode == 0
            yield f"http://127.0.0.1:{self.ports[service]}"
        finally:
            print(self.output(*self.compose, *flags, "logs", "--tail=5"))  # shown if the test fails
            self.output(*self.compose, *flags, "down", "--volumes", "--timeout=30")


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("compose"))
    with stack.start(
        "podman", "--runtime=runc", "system", "service", "--time=0", f"unix://{stack.socket}"
    ) as api:
        try:
            wait_for(stack.socket.exists)
            yield stack
            for service in ("bytetell", "replica"):
                stack.output("podman", "rmi", "--ignore", f"{PROJECT}-{service}")
        finally:
            api.terminate()


def assert_it_works(url):
    assert requests.post(f"{url}/v1/detect", LEGACY).status_code == 401
    assert requests.post(f"{url}/v1/detect", LEGACY, headers=TOKEN).json()["encoding"] == "windows-1251"
    copies = 50_000  # enough to be spooled
    converted = requests.post(f"{url}/v1/convert", LEGACY * copies, headers=TOKEN)
    assert converted.content == RUSSIAN.encode() * copies


def test_one_instance_becomes_healthy_gives_a_verdict_and_stops_cleanly(stack):
    with stack.up("bytetell") as url:
        [container] = stack.containers()
        assert container["State"]["Health"]["Status"] == "healthy"
        assert (container["HostConfig"]["ReadonlyRootfs"], container["HostConfig"]["Memory"]) == (True, 2**30)
        assert_it_works(url)
        stack.output(*stack.compose, "stop")
        assert stack.containers()[0]["State"]["ExitCode"] == 0


def test_nginx_spreads_requests_over_three_replicas(stack):
    with stack.up("nginx", "--profile=scaled") as url:
        assert_it_works(url)
        for _ in range(12):
            requests.post(f"{url}/v1/detect", LEGACY, headers=TOKEN).raise_for_status()
        logs = stack.output(*stack.compose, "--profile=scaled", "logs", "replica").splitlines()
        assert len({line.split()[0] for line in logs if "/v1/detect" in line}) == 3
