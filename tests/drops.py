"""A night's drop, and a check that every input of it ended in exactly one place."""

import bz2
import gzip
import json
import lzma
import random
import shutil
import tarfile
from pathlib import Path
from typing import NamedTuple

from bytetell.files.compression import zstd
from tests.packing import tarred, zipped

COMMAND = ["convert", "incoming", "-o", "ready", "--quarantine", "held"]
FLAGS = ["--errors", "repair", "--ungarble", "--json"]
RUSSIAN = (
    "имя;город\r\nИванов Пётр;Москва\r\nСмирнова Ольга;Нижний Новгород\r\nКузнецов Сергей;Екатеринбург\r\n"
)
GERMAN = "Name;Straße;Größe\nJürgen Müller;Königsallee;groß\nKäthe Schröder;Münchner Straße;für später\n"
JAPANESE = "本日の会議は東京本社で行います。\n髙島屋の請求書を確認してください。\n"
PICTURE = b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(500)
UNSURE = b"x\xe8\n"
DAMAGED = f"{GERMAN}J\ufffdrgen\n".encode()


class Fate(NamedTuple):
    status: str
    path: str | None = None  # below `ready` or `held`
    data: bytes | None = None


def write(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)
    return name


def deliver(files):
    """Empties the input folder, as pipelines do, and puts these files there."""
    shutil.rmtree("incoming", ignore_errors=True)
    for name, data in files.items():
        write(f"incoming/{name}", data)


def files_in(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def nights_drop(copies=1):
    """The files by their paths, and the fate of each input by its name."""
    files, fates = {}, {}
    russian, german, sheet = (
        RUSSIAN.encode("cp1251"),
        GERMAN.encode("cp1252"),
        zipped({"[Content_Types].xml": b""}),
    )
    garbled = GERMAN.encode().decode("cp1252").encode()
    mixed = GERMAN.encode() + german

    def converted(name, text, output=None):
        fates[name] = Fate("converted", output or name, text.encode())

    def held(name, data):
        fates[name] = Fate("held", name, data)
        return data

    for top in (f"sender {number}" for number in range(copies)):
        for name, data, text in [
            ("plain.csv", b"a,b\n1,2\n", "a,b\n1,2\n"),
            ("empty.csv", b"", ""),
            ("2026/12/клиенты.csv", russian, RUSSIAN),
            ("2026/12/wide.csv", GERMAN.encode("utf-16"), GERMAN),
            ("2026/mixed.csv", mixed, GERMAN * 2),
            ("2026/garbled.csv", garbled, GERMAN),
        ]:
            files[f"{top}/{name}"] = data
            converted(f"{top}/{name}", text)
        for suffix, pack in {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}.items():
            files[f"{top}/{suffix}.csv.{suffix}"] = pack.compress(russian)
            converted(f"{top}/{suffix}.csv.{suffix}", RUSSIAN, f"{top}/{suffix}.csv")
        for name, data in {
            "logo.png.gz": gzip.compress(PICTURE),
            "unsure.csv": UNSURE,
            "a.xlsx": sheet,
        }.items():
            files[f"{top}/{name}"] = held(f"{top}/{name}", data)
        inner = tarred(
            {"deep/mixed.csv.gz": gzip.compress(mixed), "link": (tarfile.SYMTYPE,), "g.csv": garbled}
        )
        files[f"{top}/a.zip"] = zipped(
            {
                "請求書/取引先一覧.csv".encode("cp932"): JAPANESE.encode("cp932"),
                "logo.png": held(f"{top}/a.zip/logo.png", PICTURE),
                "../../../escaped.csv": german,
                "in.tar.zst": zstd.compress(inner),
            }
        )
        converted(f"{top}/a.zip/請求書/取引先一覧.csv", JAPANESE)
        converted(f"{top}/a.zip/in.tar.zst/g.csv", GERMAN)
        converted(
            f"{top}/a.zip/in.tar.zst/deep/mixed.csv.gz", GERMAN * 2, f"{top}/a.zip/in.tar.zst/deep/mixed.csv"
        )
        files[f"{top}/b.tar.gz"] = gzip.compress(tarred({"./kunden.csv": german}))
        converted(f"{top}/b.tar.gz/kunden.csv", GERMAN)
        files |= {f"{top}/cut.csv.gz": gzip.compress(russian)[:-9], f"{top}/cut.zip": sheet[:-9]}
        for name in ("cut.csv.gz", "cut.zip", "a.zip/../../../escaped.csv", "a.zip/in.tar.zst/link"):
            fates[f"{top}/{name}"] = Fate("failed")
    return files, fates


def account_for(fates, lines, ready, held, prefix=""):
    """`lines` is the command's JSON, and `ready` and `held` are all that those folders hold."""
    results = [json.loads(line) for line in lines.splitlines()]
    assert len(results) == len(fates)
    by_name = {result["filename"].removeprefix(f"{prefix}incoming/"): result for result in results}
    assert {name: result["status"] for name, result in by_name.items()} == {
        name: fate.status for name, fate in fates.items()
    }
    assert ready == {fate.path: fate.data for fate in fates.values() if fate.status == "converted"}
    held = dict(held)
    for name, fate in fates.items():
        result = by_name[name]
        folder = {"converted": "ready", "held": "held"}.get(fate.status)
        assert result["output"] == (folder and f"{prefix}{folder}/{fate.path}")
        assert (result["error"] is None) == (fate.status == "converted")
        if fate.status == "held":
            reason = json.loads(held.pop(f"{fate.path}.json"))
            assert reason.pop("held")["path"] == fate.path
            assert (held.pop(fate.path), reason) == (fate.data, result)
    assert not held
