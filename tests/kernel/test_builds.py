"""The kernel as plain Python beside the compiled one, and when `make` compiles it."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest

from bytetell import kernel
from tests.kernel.answers import answers
from tests.live import ROOT, LiveServer

KERNEL = ROOT / "service/bytetell/kernel"
needs_both = pytest.mark.skipif(not kernel.COMPILED, reason="the kernel is not compiled")


@pytest.fixture(scope="module")
def uncompiled(tmp_path_factory):
    """The variables with which Python finds the package uncompiled, and no NumPy."""
    folder = tmp_path_factory.mktemp("uncompiled")
    without = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(KERNEL.parent, folder / "bytetell", ignore=without)
    (folder / "numpy.py").write_text("raise ImportError")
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


@needs_both
def test_every_file_is_compiled_and_none_then_imports_cython():
    script = "import sys, bytetell; bytetell.decode('é, Ã©'.encode(), ungarble=True, min_confidence=0);"
    script += "print(*{name.lower().partition('.')[0] for name in sys.modules})"
    imported = subprocess.check_output(
        [sys.executable, "-c", script], cwd=ROOT / "service", text=True
    ).split()
    assert ("bytetell" in imported, "cython" in imported) == (True, False)
    compiled = {path.name.partition(".")[0] for path in KERNEL.glob("*.so")}
    assert {path.stem for path in KERNEL.glob("*.py")} - compiled == {"__init__", "space", "types"}


def constants_in(source):
    """The values of some assignments, each of which may use those before it."""
    exec(source, {}, values := {})
    return values


@pytest.mark.parametrize("name", sorted({path.stem for path in KERNEL.glob("*.pxd")} - {"types"}))
def test_both_builds_have_the_same_constants(name):
    enums = re.findall(r"(?m)^cp?def enum:.*\n((?:    .*\n)+)", (KERNEL / f"{name}.pxd").read_text("utf-8"))
    uncompiled = [
        ast.unparse(statement)
        for block in ast.parse((KERNEL / f"{name}.py").read_bytes()).body
        if isinstance(block, ast.If) and ast.unparse(block.test) == "not cython.compiled"
        for statement in block.body
        if isinstance(statement, ast.Assign)
    ]
    assert constants_in(dedent("".join(enums))) == constants_in("\n".join(uncompiled))


def build(folder, source="", **variables):
    """Runs setup.py on a kernel of one small file."""
    (kernel := folder / KERNEL.relative_to(ROOT)).mkdir(parents=True)
    for package in (kernel, kernel.parent):
        (package / "__init__.py").touch()
    (kernel / "steps.py").write_text("def one():\n    return 1\n")
    (kernel / "steps.pxd").write_text(source)
    command = [sys.executable, ROOT / "setup.py", "build_ext", "--build-lib", "out"]
    environment = os.environ | {"CFLAGS": "-O0"} | variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return done.returncode == 0, done.stderr, sorted(path.name for path in folder.glob("out/**/steps*"))


def test_with_no_compiler_the_build_succeeds_and_says_that_it_is_uncompiled(tmp_path):
    succeeded, said, made = build(tmp_path, CC=str(tmp_path / "missing"))
    assert (succeeded, "uncompiled" in said, made) == (True, True, [])


@needs_both
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("cdef Unknown one()\n", "'Unknown' is not a type"),
        ('cdef extern from "absent.h":\n    pass\n', "absent.h"),
    ],
    ids=["in Cython", "in C"],
)
def test_any_other_failure_fails_the_build(source, cause, tmp_path):
    succeeded, said, made = build(tmp_path, source)
    assert (succeeded, cause in said, made) == (False, True, [])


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
    for source in ("service/bytetell/kernel/scan.py", "service/bytetell/kernel/types.pxd", "setup.py"):
        assert "-e ." in make("--dry-run", f"--what-if={source}")
