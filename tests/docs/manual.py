"""The manual's sections and code blocks, and the marker that hands blocks to a test."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.live import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("service/**/SOURCES.md")]
FENCED = re.compile(r"^ *```\w*\n(.*?)^ *```\n", re.MULTILINE | re.DOTALL)


def sections(page):
    """The text under each heading, by the anchor that GitHub gives it."""
    found, anchor, in_code = {}, "", False
    for line in page.read_text("utf-8").splitlines(keepends=True):
        in_code ^= line.lstrip().startswith("```")
        if not in_code and (heading := re.match(r"#+ (.*)", line)):
            anchor = re.sub(r"[^\w -]", "", heading[1].lower()).replace(" ", "-")
            assert anchor not in found, f"{page.name} has {anchor} twice"
        found[anchor] = found.get(anchor, "") + line
    return found


# By a name such as `drops.md#review`.
SECTIONS = {f"{page.name}#{anchor}": text for page in PAGES for anchor, text in sections(page).items()}


def blocks(section, *names):
    """Gives a test all the code blocks of a section, as the arguments `names`."""
    found = FENCED.findall(SECTIONS[section])
    assert len(found) == len(names), f"{section} has {len(found)} blocks"
    return pytest.mark.parametrize(names, [pytest.param(*found, id=section)])


def rows(section):
    """The cells of each table row that starts with code."""
    found = re.findall(r"^\| (\*?`.*) \|$", SECTIONS[section], re.MULTILINE)
    assert found
    return [[cell.strip("`") for cell in row.split(" | ")] for row in found]


def local(code, server):
    """The code, calling a test's own service."""
    return code.replace("localhost:8000", f"127.0.0.1:{server.port}")


def python(code):
    """The names that the code defines."""
    names = {}
    exec(code, names)
    return names


def shell(script, status=0):
    """The script's output. It stops at a command that fails."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT / "service")}
    done = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done.stdout.decode()
