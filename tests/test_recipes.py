"""Runs the code in docs/recipes.md and docs/migrating.md."""

import gzip
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import bytetell
from tests.drops import PICTURE, UNSURE, write
from tests.packing import zipped
from tests.senders import SHORT, SHORT_TEXT, long_files

DOCS = Path(__file__).parents[1] / "docs"
TABLE = "имя;город\r\nИванов Пётр;Москва\r\nСмирнова Ольга;Нижний Новгород\r\n"


def recipe(heading, language="python", page="recipes.md"):
    section = (DOCS / page).read_text("utf-8").split(f"\n## {heading}\n")[1]
    return re.search(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)[1]


def run(heading, page="recipes.md"):
    """The names that the recipe's Python defines."""
    names = {}
    exec(recipe(heading, page=page), names)
    return names


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_nights_drop_reaches_duckdb():
    write("incoming/deep/er/a b.csv", TABLE.encode("cp1251"))
    write("incoming/b.zip", zipped({"c.csv.gz": gzip.compress(TABLE.encode("utf-16"))}))
    write("incoming/garbled.csv", TABLE.encode().decode("latin-1").encode())
    write(os.fsdecode(b"incoming/\x94\x84.png"), PICTURE)
    write("ready/earlier.csv", TABLE.encode())
    command = ["sh", "-ec", recipe("A night's drop into DuckDB", "sh")]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(command, env=environment, check=True)
    names = run("A night's drop into DuckDB")
    rows = names["database"].sql('SELECT "имя", count(*) FROM customers GROUP BY ALL ORDER BY ALL').fetchall()
    assert rows == [("Иванов Пётр", 3), ("Смирнова Ольга", 3)]
    assert names["held"] == [(r"incoming/\x94\x84.png", "not_text")]
    write("incoming/cut.gz", gzip.compress(b"a")[:-1])
    assert subprocess.run(command, env=environment).returncode != 0


def test_a_regular_senders_short_files_pass_and_a_change_is_still_seen(server, monkeypatch):
    monkeypatch.setenv("BYTETELL_URL", server.url)
    to_text = run("A regular sender")["to_text"]
    with pytest.raises(ValueError, match="confidence"):
        to_text("acme", SHORT)
    for data in long_files().values():
        to_text("acme", data)
    assert to_text("acme", SHORT) == SHORT_TEXT
    assert to_text("acme", TABLE.encode("cp1251")) == TABLE


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("codec", ["cp1251", "koi8-r", "utf-16", "utf-8-sig"])
def test_an_unknown_csv_is_loaded(library, codec):
    write("customers.csv", TABLE.encode(codec))
    table = run(library)["table"]
    assert {column: list(table[column]) for column in table.columns} == {
        "имя": ["Иванов Пётр", "Смирнова Ольга"],
        "город": ["Москва", "Нижний Новгород"],
    }


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_doubtful_file_is_not(library):
    write("customers.csv", UNSURE)
    with pytest.raises(bytetell.Error, match="confidence"):
        run(library)


@pytest.mark.parametrize(
    ("text", "codec", "content_type"),
    [
        ("本日の会議は髙島屋 ① で行います。", "cp932", "text/csv; charset=Shift_JIS"),
        (TABLE, "cp1251", "text/csv"),
        (TABLE, "utf-8", "text/csv; charset=iso-8859-1"),
        ("xč\n", "cp1250", 'text/csv; charset="windows-1250"'),
    ],
    ids=range(4),
)
def test_requests_gives_the_text(origin, text, codec, content_type):
    url = origin.answer(200, text.encode(codec), {"Content-Type": content_type})
    assert run("requests")["fetch_text"](url) == text


@pytest.mark.parametrize(
    ("codec", "rows"),
    [
        ("cp932", [("髙橋 太郎", "東京都港区", "1200"), ("株式会社山田商店", "大阪市", "75")]),
        ("cp1251", [("Смирнова Ольга", "Екатеринбург", "1200"), ("Иванов Пётр", "Москва", "75")]),
    ],
)
def test_fixed_width_records_are_cut_by_their_bytes(codec, rows):
    lines = (b"%-20b%-12b%8b\r\n" % tuple(field.encode(codec) for field in row) for row in rows)
    records = run("Fixed-width records")["read_records"](write("records", b"".join(lines)))
    assert [tuple(record.values()) for record in records] == rows


NAMES = ["Jürgen Müller", "Zoë Köhler", "Björn Größer", "Anna Lang", None]
COLUMN = [*(name.encode().decode("cp1252") for name in NAMES[:2]), *NAMES[2:], "M\ufffdller"]


@pytest.mark.parametrize("library", ["pandas", "Polars"])
def test_a_data_frames_column_is_mended(library):
    write("customers.csv", "".join(f"1,{name or ''}\n" for name in ["name", *COLUMN]).encode())
    names = run(f"Mend a {library} column")
    assert [name if isinstance(name, str) else None for name in names["table"]["name"]] == [
        *NAMES,
        COLUMN[-1],
    ]
    assert list(names["to_review"]["name"]) == COLUMN[-1:]


def test_a_postgresql_column_is_mended(postgresql, monkeypatch):
    import psycopg

    monkeypatch.setenv("DATABASE_URL", postgresql.address)
    with psycopg.connect(postgresql.address, autocommit=True) as database:
        database.execute("CREATE TABLE customers (id serial, name text)")
        database.cursor().executemany(
            "INSERT INTO customers (name) VALUES (%s)", [[each] for each in COLUMN * 2]
        )
        to_review = run("Mend a PostgreSQL column")["to_review"]
        stored = [name for (name,) in database.execute("SELECT name FROM customers ORDER BY id")]
        database.execute("DROP TABLE customers")
    assert (stored, to_review) == ([*NAMES, COLUMN[-1]] * 2, COLUMN[-1:])


@pytest.mark.parametrize("codec", ["cp866", "cp1251", "utf-8"])
def test_the_text_fields_of_a_dbase_table_are_read(codec):
    rows = [("Иванов Пётр", "Москва", 12), ("Смирнова Ольга", "Нижний Новгород", 7), ("Ян", "Уфа", 1)]
    fields = [(b"NAME", b"C", 40), (b"TOWN", b"C", 40), (b"ORDERS", b"N", 4)]
    header = struct.pack("<4BIHH20x", 3, 124, 1, 1, len(rows), 33 + 32 * len(fields), 85)
    header += b"".join(struct.pack("<11sc4xB15x", *field) for field in fields) + b"\r"
    records = (b" %-40b%-40b%4d" % (name.encode(codec), town.encode(codec), n) for name, town, n in rows)
    write("customers.dbf", header + b"".join(records) + b"\x1a")
    assert [tuple(row.values()) for row in run("Read a dBASE table")["rows"]] == rows


@pytest.mark.parametrize("heading", ["From chardet", "From ftfy"])
def test_the_examples_of_migrating_hold(heading):
    assert "assert" in recipe(heading, page="migrating.md")
    run(heading, page="migrating.md")


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_node_calls_the_service(server):
    Path("convert.mjs").write_text(recipe("Call the service from Node", "js"), "utf-8")

    def node(data):
        Path("in.csv").write_bytes(data)
        command = ["node", "convert.mjs", "in.csv", "out.csv"]
        return subprocess.run(command, env=os.environ | {"BYTETELL_URL": server.url}, capture_output=True)

    refused = node(UNSURE)
    assert (refused.returncode, Path("out.csv").exists()) == (1, False)
    assert b"low_confidence: " in refused.stderr
    assert node(TABLE.encode("cp866")).stdout == b"Converted from IBM866\n"
    assert Path("out.csv").read_bytes() == TABLE.encode()
