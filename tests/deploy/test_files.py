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


def test_the_shipped_limits_agree_with_the_default_settings():
    defaults, composed = Settings(), yaml.safe_load((ROOT / "docker-compose.yml").read_text())
    service, pod = composed["services"]["bytetell"], MANIFESTS[0]["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    pre_stop = int(container["lifecycle"]["preStop"]["exec"]["command"][-1])
    assert pod["terminationGracePeriodSeconds"] >= pre_stop + defaults.longest_request
    assert int(service["stop_grace_period"].removesuffix("s")) >= defaults.longest_request
    disk = container["resources"]["requests"]["ephemeral-storage"]
    assert int(disk.removesuffix("Gi")) * 2**30 > defaults.spool_budget
    # `make stress` holds a worker to its share of Compose's memory.
    limits = container["resources"]["limits"]
    assert (service["cpus"], service["mem_limit"]) == (
        int(limits["cpu"]),
        limits["memory"].replace("Gi", "g"),
    )
    assert f"BYTETELL_WORKERS=${{BYTETELL_WORKERS:-{service['cpus']}}}" in service["environment"]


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
