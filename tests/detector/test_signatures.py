import bz2
import gzip
import io
import lzma
import pickle
import random
import sqlite3
import struct
import tarfile
import wave
import zipfile

import numpy as np
import pytest

from bytetell.detector.sniff.signatures import binary_format, media_type

ROWS = b"id,town\n1,Bern\n" * 20


def written_by(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def write_zip(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", ROWS)


def write_tar(file, format):
    with tarfile.open(fileobj=file, mode="w", format=format) as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))


def write_wav(file):
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(ROWS)


def write_sqlite(file):
    database = sqlite3.connect(":memory:")
    database.execute("create table towns (name)")
    file.write(database.serialize())
    database.close()


BINARY = [
    ("gzip", gzip.compress(ROWS)),
    ("bzip2", bz2.compress(ROWS)),
    ("bzip2", bz2.compress(b"")),
    ("xz", lzma.compress(ROWS)),
    ("zip", written_by(write_zip)),
    ("tar", written_by(lambda file: write_tar(file, tarfile.GNU_FORMAT))),
    ("tar", written_by(lambda file: write_tar(file, tarfile.PAX_FORMAT))),
    ("wav", written_by(write_wav)),
    ("sqlite", written_by(write_sqlite)),
    ("npy", written_by(lambda file: np.save(file, np.arange(9)))),
    ("pickle", pickle.dumps(ROWS, 4)),
    ("pdf", b"%PDF-1.7\r\n1 0 obj\n"),
    ("png", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"),
    ("jpeg", b"\xff\xd8\xff\xe0\x00\x10JFIF\x00"),
    ("jpeg", b"\xff\xd8\xff\xe1\x7a\x31Exif\x00\x00"),
    ("gif", b"GIF89a" + struct.pack("<HHBBB", 640, 480, 0xF7, 0, 0)),
    ("bmp", b"BM" + struct.pack("<IHHII", 70, 0, 0, 54, 40)),
    ("parquet", b"PAR1\x15\x04\x15\x20"),
    ("orc", b"ORC\n\x07\x12\x05\x08\xe7\x07"),
    ("orc", b"ORC\x13\x00\x00\n\x07\x12\x05"),
    ("avro", b"Obj\x01\x04\x14avro.codec\x08null\x16avro.schema"),
    ("mp3", b"ID3\x04\x00\x00\x00\x00\x01\x0a"),
    ("exe", b"MZ\x90\x00" + bytes(56) + struct.pack("<I", 128) + bytes(64) + b"PE\x00\x00"),
    ("ole2", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16)),
    ("dbf", struct.pack("<4BIHH20x11sc", 3, 124, 3, 1, 9, 65, 21, b"TOWN", b"C")),
    ("dicom", bytes(128) + b"DICM\x02\x00\x00\x00"),
]

OPENINGS = """BMW BM MZ PAR1 ID3 PK GIF89a RIFF1234WAVE RIFF1234WEBPVP8 OggS fLaC BZh9 Rar! %PDF-1.4, OTTO
MThd ORC II* MM CDF Obj ARROW1 SQLite MSCF LZIP 8BPS wOFF PGDMP !<arch> 1234ftyp 12345678DUCK 0 1"""


@pytest.mark.parametrize(("name", "data"), BINARY, ids=[name for name, _ in BINARY])
def test_format_is_named(name, data):
    assert binary_format(data) == name


@pytest.mark.parametrize("opening", OPENINGS.split())
def test_text_that_opens_with_a_magic_word_is_no_format(opening):
    for separator in ("", " ", ",", "\t", "\n", "\r\n"):
        for codec in ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp037"):
            text = opening + separator + "report für März, ustar DICM 2024\n" * 40
            assert binary_format(text.encode(codec)) is None


@pytest.mark.parametrize("opening", ["MZ", "BM", "PAR1", "ID3", "Obj", "CDF", "LZIP", "ORC"])
@pytest.mark.parametrize("delimiter", ["\x00", "\x01", "\x1f"])
def test_fields_between_controls_are_no_format(opening, delimiter):
    assert binary_format(delimiter.join([opening, "Maputo", "1200"] * 40).encode()) is None


class Unseekable(io.BytesIO):
    """Makes zipfile write as streaming programs do, with each size after the data."""

    def seek(self, *place):
        raise OSError


def zip_sample(members, file):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()[:65536]


OFFICE = "application/vnd.openxmlformats-officedocument."
ODT = "application/vnd.oasis.opendocument.text"
NOISE = random.Random(1).randbytes(70000)
PACKAGE = {"[Content_Types].xml": ROWS, "_rels/.rels": ROWS}
ZIPS = [
    (PACKAGE | {"xl/workbook.xml": ROWS}, OFFICE + "spreadsheetml.sheet"),
    ({"xl/worksheets/sheet1.xml": NOISE} | PACKAGE, OFFICE + "spreadsheetml.sheet"),
    (PACKAGE | {"word/document.xml": ROWS}, OFFICE + "wordprocessingml.document"),
    (PACKAGE | {"ppt/presentation.xml": ROWS}, OFFICE + "presentationml.presentation"),
    (
        PACKAGE | {"xl/workbook.xml": ROWS, "xl/vbaProject.bin": ROWS},
        "application/vnd.ms-excel.sheet.macroEnabled.12",
    ),
    ({"mimetype": ODT, "content.xml": ROWS}, ODT),
    ({"mimetype": "application/epub+zip", "a.html": ROWS}, "application/epub+zip"),
    ({"META-INF/MANIFEST.MF": ROWS}, "application/java-archive"),
    ({"mimetype": "application/x <script>"}, "application/zip"),
    ({"word/list.csv": ROWS, "xl/sizes.csv": ROWS}, "application/zip"),
    ({}, "application/zip"),
]


@pytest.mark.parametrize("file", [io.BytesIO, Unseekable])
@pytest.mark.parametrize(("members", "expected"), ZIPS, ids=[name[-24:] for _, name in ZIPS])
def test_a_zip_is_typed_by_its_members(members, expected, file):
    sample = zip_sample(members, file())
    assert (binary_format(sample), media_type(sample, "zip")) == ("zip", expected)


@pytest.mark.parametrize("file", [io.BytesIO, Unseekable])
def test_a_zip_that_stores_a_workbook_is_no_workbook(file):
    with zipfile.ZipFile(outer := file(), "w") as archive:
        archive.writestr("prices.xlsx", zip_sample(ZIPS[0][0], io.BytesIO()))
    assert media_type(outer.getvalue(), "zip") == "application/zip"


def test_a_cut_zip_is_a_zip_until_a_member_shows():
    sample = zip_sample(ZIPS[0][0], io.BytesIO())
    types = {media_type(sample[:end], "zip") for end in range(4, len(sample))}
    assert types == {"application/zip", ZIPS[0][1]}


def test_other_formats_have_their_types():
    ole = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(1152, b"\0")
    assert media_type(ole + "Workbook\0".encode("utf-16-le"), "ole2") == "application/vnd.ms-excel"
    assert media_type(ole + "A Workbook\0".encode("utf-16-le"), "ole2") == "application/x-ole-storage"
    assert media_type(b"\0\0\0\x18ftypheic", "mp4") == "image/heic"
    assert media_type(b"%PDF-1.7\n", "pdf") == "application/pdf"
    assert media_type(NOISE, None) is None
