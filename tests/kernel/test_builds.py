"""The kernel as plain Python beside the compiled one, and when `make` compiles it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from bytetell import kernel
from tests.kernel.answers import answers
from tests.live import ROOT, LiveServer

KERNEL = ROOT / "service/bytetell/kernel"
needs_both = pytest.mark.skipif(not kernel.COMPILED, reason="the kernel is not compiled")


@pytest.fixture(scope="module")
def uncompiled(tmp_path_factory):
    """The variables with which Python finds the package uncompiled, and no Cython or NumPy."""
    folder = tmp_path_factory.mktemp("uncompiled")
    without = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(KERNEL.parent, folder / "bytetell", ignore=without)
    for name in ("cython", "Cython", "numpy"):
        (folder / f"{name}.py").write_text("raise ImportError")
    return {"PYTHONPATH": str(folder)}


@needs_both
def test_both_builds_give_the_same_answers(uncompiled):
    """AGREE_ON may name other case files, with spaces between them."""
    paths = os.getenv("AGREE_ON", "").split()
    command = [sys.executable, "-m", "tests.kernel.answers", *paths]
    plain = json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | uncompiled))
    compiled = json.loads(answers(paths))
    assert (plain["compiled"], compiled["compiled"]) == (False, True)
    assert [name for name, answer in compiled["answers"].items() if plain["answers"][name] != answer] == []


@needs_both
def test_only_an_uncompiled_server_warns_at_its_start(uncompiled, server, tmp_path):
    with LiveServer(tmp_path, environment=uncompiled, workers=2) as slow:
        [warning] = [event["event"] for event in slow.events() if event["level"] == "warning"]
    assert "uncompiled" in warning
    assert "uncompiled" not in server.log


def test_the_extension_is_built_from_every_file():
    assert {*kernel.FILES, "__init__", "types"} == {path.stem for path in KERNEL.glob("*.py")}


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize("target", ["serve", "test", "bench", "fuzz"])
def test_make_compiles_again_once_a_source_of_the_kernel_has_changed(target, tmp_path):
    shutil.copytree(KERNEL, tmp_path / KERNEL.relative_to(ROOT))
    for path in [ROOT / "Makefile", ROOT / "setup.py", ROOT / "pyproject.toml", *ROOT.glob("requirements*")]:
        shutil.copy(path, tmp_path)
    for folder in (".venv", ".cache/sanitized"):
        (tmp_path / folder).mkdir(parents=True)

    def make(*flags):
        return subprocess.check_output(["make", *flags, target], cwd=tmp_path, text=True)

    make("--touch")  # as if all were built
    assert "pip install" not in make("--dry-run")
    for source in ("service/bytetell/kernel/scan.py", "service/bytetell/kernel/types.pxi", "setup.py"):
        assert "-e ." in make("--dry-run", f"--what-if={source}")
