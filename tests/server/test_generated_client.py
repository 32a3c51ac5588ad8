"""Runs the TypeScript recipe in docs/api.md, on a client generated from the served contract."""

import re
import shlex
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.live import ROOT
from tests.wire import LEGACY, RUSSIAN

TOOLS = Path(__file__).with_name("typescript") / "node_modules"
PAGE = (ROOT / "docs/api.md").read_text("utf-8")


@pytest.mark.skipif(not TOOLS.exists(), reason="run `npm install` in tests/server/typescript")
def test_a_generated_client_type_checks_and_sends_the_files_own_bytes(server, tmp_path):
    run = partial(subprocess.run, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)
    (tmp_path / "node_modules").symlink_to(TOOLS)
    (tmp_path / "convert.mts").write_text(re.search(r"```ts\n(.*?)```", PAGE, re.DOTALL)[1], "utf-8")
    generate = re.search(r"^npx openapi-ts .*", PAGE, re.MULTILINE)[0]
    for command in (
        generate.replace("http://localhost:8000", server.url),
        "npx tsc --noEmit --strict --skipLibCheck --module nodenext convert.mts",
    ):
        done = run(shlex.split(command))
        assert done.returncode == 0, done.stdout + done.stderr

    def convert(data):
        (tmp_path / "orders.csv").write_bytes(data)
        return run(["npx", "tsx", "convert.mts", "orders.csv"])

    converted = convert(LEGACY)
    assert converted.stderr.startswith(f"{len(LEGACY)} bytes of windows-1251\n")
    assert converted.stdout.splitlines() == RUSSIAN.splitlines()
    assert "not_text: " in convert(b"\x89PNG\r\n\x1a\n" + bytes(50)).stderr
