"""Runs the Dockerfile's own commands in an empty folder, for where no Docker engine is at hand.

    python -m tests.deploy.rehearse_image [PYTHON]

PYTHON stands in for the base image's. This must run as root, as a build does; the service then runs
as the image's user, who must be able to run PYTHON. It installs packages, so it is not in `make test`.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import urlopen

from tests.live import ROOT, LiveServer
from tests.wire import LEGACY, RUSSIAN


def instructions(root):
    """The Dockerfile's instructions, with the paths that it writes to moved under `root`."""
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    text = re.sub(r"(?=/opt/|/var/spool/)", str(root), text)
    return re.findall(r"^([A-Z]+) (.*)", text, re.MULTILINE)


def copy(arguments, workdir):
    *sources, target = arguments.split()
    for source in sources:
        if (ROOT / source).is_dir():
            shutil.copytree(ROOT / source, workdir / target, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / source, workdir / target)


def build(root, python):
    """Returns the image's environment, and the last argument of each kind of instruction."""
    (root / "bin").mkdir()
    (root / "bin/python").symlink_to(python)
    environment = {"PATH": f"{root}/bin:/usr/bin:/bin"}
    workdir = root
    for instruction, arguments in instructions(root):
        if instruction == "WORKDIR":
            workdir = Path(arguments)
            workdir.mkdir(parents=True)
        elif instruction == "COPY" and not arguments.startswith("--from"):
            copy(arguments, workdir)
        elif instruction == "RUN":  # with this machine's variables, which say where pip finds packages
            subprocess.run(arguments, shell=True, check=True, cwd=workdir, env=os.environ | environment)
        elif instruction == "ENV":
            assignments = shlex.split(arguments.replace("$PATH", environment["PATH"]))
            environment |= dict(assignment.split("=", 1) for assignment in assignments)
    shutil.rmtree(workdir)  # the last stage has no source
    return environment, dict(instructions(root))


def rehearse(root, python):
    environment, image = build(root, python)
    user, group = image["USER"].split(":")

    def in_container(command, bind):
        variables = [f"{name}={value}" for name, value in (environment | {"BYTETELL_BIND": bind}).items()]
        identity = ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups"]
        return [*identity, "env", "--ignore-environment", "--chdir=/", *variables, *command]

    start = in_container(json.loads(image["ENTRYPOINT"]) + json.loads(image["CMD"]), "127.0.0.1:0")
    with LiveServer(root, command=start) as server:
        health_check = in_container(json.loads(image["HEALTHCHECK"].partition("CMD")[2]), f":{server.port}")
        subprocess.run(health_check, check=True)
        with urlopen(f"{server.url}/v1/convert", LEGACY * 50_000) as converted:  # large enough to be spooled
            assert converted.read() == RUSSIAN.encode() * 50_000
        for page in ("/", "/docs", "/openapi.yaml", "/metrics"):
            urlopen(server.url + page).close()
    assert subprocess.run(health_check, capture_output=True).returncode == 1
    print(f"The image's commands install, serve as user {user}, and pass the health check.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        rehearse(Path(folder), sys.argv[1] if len(sys.argv) > 1 else "/usr/bin/python3")
