"""Runs the code in docs/recipes.md."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bytetell

PAGE = (Path(__file__).parents[1] / "docs/recipes.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
TABLE = "имя;город\r\nИванов Пётр;Москва\r\nСмирнова Ольга;Нижний Новгород\r\n"
UNSURE = b"x\xe8\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("codec", ["cp1251", "koi8-r", "utf-16", "utf-8-sig"])
def test_pandas_loads_an_unknown_csv(codec):
    Path("customers.csv").write_bytes(TABLE.encode(codec))
    names = {}
    exec(RECIPES["python"], names)
    assert names["table"].to_dict("list") == {
        "имя": ["Иванов Пётр", "Смирнова Ольга"],
        "город": ["Москва", "Нижний Новгород"],
    }


def test_pandas_is_not_given_a_doubtful_file():
    Path("customers.csv").write_bytes(UNSURE)
    with pytest.raises(bytetell.Error, match="confidence"):
        exec(RECIPES["python"], {})


def test_the_gate_sorts_files():
    Path("incoming").mkdir()
    for name, data in {
        "a b.csv": TABLE.encode("cp1251"),
        "c.csv": UNSURE,
        "d.gz": gzip.compress(b""),
    }.items():
        Path("incoming", name).write_bytes(data)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", RECIPES["sh"]], env=os.environ | {"PATH": path}, check=True)
    assert {file.name: file.read_bytes() for file in Path("ready").iterdir()} == {"a b.csv": TABLE.encode()}
    assert {file.name for file in Path("held").iterdir()} == {"c.csv", "c.csv.why", "d.gz", "d.gz.why"}
    assert "reason" in Path("held/c.csv.why").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_node_calls_the_service(server):
    Path("convert.mjs").write_text(RECIPES["js"], "utf-8")

    def node(data):
        Path("in.csv").write_bytes(data)
        command = ["node", "convert.mjs", "in.csv", "out.csv"]
        return subprocess.run(command, env=os.environ | {"BYTETELL_URL": server.url}, capture_output=True)

    refused = node(UNSURE)
    assert (refused.returncode, Path("out.csv").exists()) == (1, False)
    assert b"low_confidence: " in refused.stderr
    assert node(TABLE.encode("cp866")).stdout == b"Converted from IBM866\n"
    assert Path("out.csv").read_bytes() == TABLE.encode()
