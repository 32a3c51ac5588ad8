import json
import shutil
import subprocess
from dataclasses import fields

import kubernetes_validate
import pytest
import yaml

from bytetell.server.settings import Settings
from tests.live import ROOT, service_environment

MANIFESTS = list(yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text()))


@pytest.fixture(scope="module")
def compose():
    """Compose's command. Checking a file needs no Docker engine."""
    for command in (["docker-compose"], ["docker", "compose"]):
        if (
            shutil.which(command[0])
            and subprocess.run([*command, "version"], capture_output=True).returncode == 0
        ):
            return command
    pytest.skip("Docker Compose is not installed")


def services(*command):
    run = subprocess.run(
        [*command, "config", "--format=json"],
        cwd=ROOT,
        env=service_environment(token="x"),
        capture_output=True,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)["services"]


def test_compose_runs_one_instance_and_passes_it_every_setting(compose):
    (service,) = services(*compose).values()
    assert service["read_only"]
    assert service["environment"]["BYTETELL_TOKEN"] == "x"
    settings = {f"BYTETELL_{field.name.upper()}" for field in fields(Settings)}
    assert set(service["environment"]) == settings - {"BYTETELL_BIND"}


def test_the_scaled_profile_puts_replicas_behind_nginx(compose):
    scaled = services(*compose, "--profile=scaled")
    assert scaled["replica"]["deploy"]["replicas"] > 1
    assert "ports" not in scaled["replica"]
    assert scaled["nginx"]["volumes"][0]["source"] == str(ROOT.resolve() / "deploy/nginx.conf")


@pytest.mark.parametrize("manifest", MANIFESTS, ids=lambda manifest: manifest["kind"])
def test_the_kubernetes_manifest_fits_the_apis_schema(manifest):
    kubernetes_validate.validate(manifest, "1.33", strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(manifest | {"spec": manifest["spec"] | {"typo": 1}}, "1.33", strict=True)
