"""Runs the recipes for loading text and for mending columns, as they stand."""

import gzip
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

import bytetell
from tests.docs.manual import blocks, local, python, shell
from tests.drops import GERMAN, PICTURE, UNSURE, write
from tests.live import ROOT
from tests.packing import zipped
from tests.senders import SHORT, SHORT_TEXT, long_files

TABLE = "имя;город\r\nИванов Пётр;Москва\r\nСмирнова Ольга;Нижний Новгород\r\n"
NODE_MODULES = ROOT / "tests/server/typescript/node_modules"


@blocks("recipes.md#duckdb", "command", "code")
def test_a_nights_drop_reaches_duckdb(command, code):
    write("incoming/deep/er/a b.csv", GERMAN.encode("cp1252"))
    write("incoming/b.zip", zipped({"c.csv.gz": gzip.compress(GERMAN.encode("utf-16"))}))
    write("incoming/garbled.csv", GERMAN.encode().decode("latin-1").encode())
    write("incoming/host/lines.csv", GERMAN.replace("\n", "\x85").encode("cp273"))
    write("incoming/cards/records.csv", "".join(f"{line:80}" for line in GERMAN.splitlines()).encode("cp273"))
    write("senders.json", b'{"version": 1, "senders": {"cards": {"record_length": 80}}}')
    write(os.fsdecode(b"incoming/\x94\x84.png"), PICTURE)
    write("ready/earlier.csv", GERMAN.encode())
    shell(command)
    names = python(code)
    query = 'SELECT Name, "Straße", count(*) FROM customers GROUP BY ALL ORDER BY ALL'
    rows = names["database"].sql(query).fetchall()
    assert rows == [("Jürgen Müller", "Königsallee", 5), ("Käthe Schröder", "Münchner Straße", 5)]
    assert names["held"] == [(r"incoming/\x94\x84.png", "not_text")]
    write("incoming/cut.gz", gzip.compress(b"a")[:-1])
    shell(command, status=1)


@blocks("recipes.md#a-sender-over-http", "code")
def test_a_regular_senders_short_files_pass_and_a_change_is_still_seen(server, code):
    to_text = python(local(code, server))["to_text"]
    with pytest.raises(ValueError, match="confidence"):
        to_text("acme", SHORT)
    for data in long_files().values():
        to_text("acme", data)
    assert to_text("acme", SHORT) == SHORT_TEXT
    assert to_text("acme", TABLE.encode("cp1251")) == TABLE


@pytest.mark.parametrize("codec", ["cp1251", "koi8-r", "utf-16", "utf-8-sig"])
@blocks("recipes.md#pandas-and-polars", "code")
def test_an_unknown_csv_is_loaded(code, codec):
    write("customers.csv", TABLE.encode(codec))
    names = python(code)
    for table in (names["in_pandas"], names["in_polars"]):
        assert {column: list(table[column]) for column in table.columns} == {
            "имя": ["Иванов Пётр", "Смирнова Ольга"],
            "город": ["Москва", "Нижний Новгород"],
        }


@blocks("recipes.md#pandas-and-polars", "code")
def test_a_doubtful_file_is_not(code):
    write("customers.csv", UNSURE)
    with pytest.raises(bytetell.Error, match="confidence"):
        python(code)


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
@blocks("recipes.md#requests", "code")
def test_requests_gives_the_text(origin, code, text, codec, content_type):
    url = origin.answer(200, text.encode(codec), {"Content-Type": content_type})
    assert python(code)["fetch_text"](url) == text


@pytest.mark.parametrize(
    ("codec", "rows"),
    [
        ("cp932", [("髙橋 太郎", "東京都港区", "1200"), ("株式会社山田商店", "大阪市", "75")]),
        ("cp1251", [("Смирнова Ольга", "Екатеринбург", "1200"), ("Иванов Пётр", "Москва", "75")]),
        ("cp273", [("Jürgen Müller", "Köln", "1200"), ("Käthe Schröder", "München", "75")]),
        ("cp037", [("François Lefèvre", "Orléans", "1200"), ("Hélène Bérard", "Besançon", "75")]),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
@blocks("recipes.md#fixed-width-records", "code")
def test_fixed_width_records_are_cut_by_their_bytes(code, codec, rows, ending):
    blank = " ".encode(codec)
    if blank == b"@" and ending == "\n":
        ending = "\x85"  # EBCDIC's NL
    lines = (
        name.encode(codec).ljust(20, blank)
        + city.encode(codec).ljust(12, blank)
        + f"{n:>8}{ending}".encode(codec)
        for name, city, n in rows
    )
    records = python(code)["read_records"](b"".join(lines))
    assert [tuple(record.values()) for record in records] == rows


NAMES = ["Jürgen Müller", "Zoë Köhler", "Björn Größer", "Anna Lang", None]
COLUMN = [*(name.encode().decode("cp1252") for name in NAMES[:2]), *NAMES[2:], "M\ufffdller"]


@blocks("values.md#pandas", "in_pandas")
@blocks("values.md#polars", "in_polars")
def test_a_data_frames_column_is_mended(in_pandas, in_polars):
    write("customers.csv", "".join(f"1,{name or ''}\n" for name in ["name", *COLUMN]).encode())
    for names in map(python, (in_pandas, in_polars)):
        column = [name if isinstance(name, str) else None for name in names["table"]["name"]]
        assert column == [*NAMES, COLUMN[-1]]
        assert list(names["to_review"]["name"]) == COLUMN[-1:]


@blocks("values.md#postgresql", "code")
def test_a_postgresql_column_is_mended(postgresql, monkeypatch, code):
    import psycopg

    monkeypatch.setenv("DATABASE_URL", postgresql.address)
    with psycopg.connect(postgresql.address, autocommit=True) as database:
        database.execute("CREATE TABLE customers (id serial, name text)")
        database.cursor().executemany(
            "INSERT INTO customers (name) VALUES (%s)", [[each] for each in COLUMN * 2]
        )
        to_review = python(code)["to_review"]
        stored = [name for (name,) in database.execute("SELECT name FROM customers ORDER BY id")]
        database.execute("DROP TABLE customers")
    assert (stored, to_review) == ([*NAMES, COLUMN[-1]] * 2, COLUMN[-1:])


@pytest.mark.parametrize("codec", ["cp866", "cp1251", "utf-8"])
@blocks("values.md#dbase", "code")
def test_the_text_fields_of_a_dbase_table_are_read(code, codec):
    rows = [("Иванов Пётр", "Москва", 12), ("Смирнова Ольга", "Нижний Новгород", 7), ("Ян", "Уфа", 1)]
    fields = [(b"NAME", b"C", 40), (b"TOWN", b"C", 40), (b"ORDERS", b"N", 4)]
    header = struct.pack("<4BIHH20x", 3, 124, 1, 1, len(rows), 33 + 32 * len(fields), 85)
    header += b"".join(struct.pack("<11sc4xB15x", *field) for field in fields) + b"\r"
    records = (b" %-40b%-40b%4d" % (name.encode(codec), town.encode(codec), n) for name, town, n in rows)
    write("customers.dbf", header + b"".join(records) + b"\x1a")
    assert [tuple(row.values()) for row in python(code)["rows"]] == rows


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@blocks("recipes.md#node", "code")
def test_node_calls_the_service(server, code):
    Path("convert.mjs").write_text(code, "utf-8")

    def node(data):
        Path("in.csv").write_bytes(data)
        command = ["node", "convert.mjs", "in.csv", "out.csv"]
        return subprocess.run(command, env=os.environ | {"BYTETELL_URL": server.url}, capture_output=True)

    refused = node(UNSURE)
    assert (refused.returncode, Path("out.csv").exists()) == (1, False)
    assert b"low_confidence: " in refused.stderr
    assert node(TABLE.encode("cp866")).stdout == b"Converted from IBM866\n"
    assert Path("out.csv").read_bytes() == TABLE.encode()


@pytest.mark.skipif(not NODE_MODULES.exists(), reason="run `npm install` in tests/server/typescript")
@blocks("recipes.md#typescript", "commands", "code")
def test_a_generated_client_type_checks_and_sends_the_files_own_bytes(server, commands, code):
    Path("node_modules").symlink_to(NODE_MODULES)
    write("convert.mts", code.encode())
    generate, convert = local(commands, server).splitlines()
    shell(f"{generate}; npx tsc --noEmit --strict --skipLibCheck --module nodenext convert.mts")
    write("orders.csv", TABLE.encode("cp1251"))
    assert shell(convert) == TABLE
    write("orders.csv", PICTURE)
    assert "not_text: " in shell(f"{convert} 2>&1", status=1)
