"""A real nginx, with the shipped configuration but for its addresses."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.live import ROOT, free_port, is_listening, wait_for

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


@contextmanager
def running_nginx(folder, instances, edits=None):
    """Gives its port. `edits` maps other text of the configuration to what replaces it."""
    if not NGINX:
        pytest.skip("nginx is not installed")
    port = free_port()
    config = (ROOT / "deploy/nginx.conf").read_text()
    addresses = {
        "server replica:8000;": "".join(f"server 127.0.0.1:{instance.port};" for instance in instances),
        "listen 8080;": f"listen 127.0.0.1:{port};",
    }
    for shipped, local in (addresses | (edits or {})).items():
        assert shipped in config
        config = config.replace(shipped, local)
    (folder / "nginx.conf").write_text(config)
    with subprocess.Popen([NGINX, "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: is_listening(port))
            yield port
        finally:
            nginx.terminate()
