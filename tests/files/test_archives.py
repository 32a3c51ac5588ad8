import bz2
import gzip
import io
import lzma
import random
import shutil
import struct
import subprocess
import tarfile
import zipfile
import zlib

import pytest

from bytetell.encodings.catalogue import lookup
from bytetell.errors import Error
from bytetell.files.archives import Limits, find_archive, open_archive
from bytetell.files.compression import zstd
from bytetell.options import Options
from tests.packing import RawName, tarred, zipped

TEXT = "Съешь ещё этих мягких французских булок, да выпей же чаю.\n".encode("cp1251")
FILES = {"a.csv": TEXT, "empty": b"", "sub/ü.txt": b"plain\n" * 300}
NOISE = random.Random(1).randbytes(3000)


def contents(data, unpack=False, **keywords):
    """Each member's content, or the code of its error."""
    found = {}
    with open_archive(io.BytesIO(data), Options(unpack=unpack), **keywords) as archive:
        for member in archive.members():
            try:
                found[member.name] = b"".join(member.content())
            except Error as problem:
                found[member.name] = problem.code
    return found


def refusal(data, **keywords):
    with pytest.raises(Error) as caught:
        contents(data, **keywords)
    return caught.value


def guessed(data, **keywords):
    with open_archive(io.BytesIO(data), Options(), **keywords) as archive:
        return archive.filename_encoding


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress])
@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: tarred(files, tarfile.PAX_FORMAT)])
def test_every_file_comes_out(pack, compress):
    assert contents(compress(pack(FILES))) == FILES


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_every_method_of_zip(method):
    assert contents(zipped(FILES, method)) == FILES


def test_a_bad_member_has_an_error_of_its_own():
    with open_archive(io.BytesIO(zipped({"a": TEXT, "../b": TEXT})), Options()) as archive:
        good, bad = archive.members()
    assert (good.name, good.problem) == ("a", None)
    assert (bad.name, bad.problem.code) == ("../b", "bad_member")


@pytest.mark.parametrize(
    ("pack", "codec", "names"),
    [
        (zipped, "cp932", ["請求書/2023年4月分.csv", "請求書/取引先一覧.csv", "議事録/予定表"]),
        (zipped, "gbk", ["财务报表/第一季度销售数据.csv", "财务报表/客户名单.csv", "使用说明.txt"]),
        (zipped, "cp949", ["견적서.csv"]),
        (zipped, "cp866", ["Счет 12.csv"]),
        (zipped, "cp850", ["Relevé février.csv"]),
        (zipped, "cp850", ["Facturación.csv"]),
        (zipped, "cp852", ["Přehled tržeb.csv"]),
        (zipped, "cp1251", ["Отчёт о продажах.csv", "Список клиентов.csv"]),
        (zipped, "utf-8", ["Köln.csv"]),
        (tarred, "cp1252", ["données/résumé.txt"]),
        (tarred, "euc_jp", ["請求書/取引先一覧.csv"]),
    ],
)
def test_names_are_read_by_one_guess(pack, codec, names):
    data = pack({name.encode(codec): b"x" for name in names})
    assert list(contents(data)) == names
    assert 0.5 < guessed(data).confidence <= 1


def test_names_in_utf8_beside_a_code_page_are_each_read_in_their_own():
    old, new = ["Счет 12.csv", "Отчет о продажах.csv", "Список клиентов.csv"], ["Договор поставки.csv"]
    stored = [name.encode("cp866") for name in old] + [name.encode() for name in new]
    assert list(contents(zipped(dict.fromkeys(stored, b"x")))) == old + new


def test_the_guess_can_be_overridden_but_not_the_flag():
    data = zipped({"Счет.csv".encode("cp866"): b"", "Köln.csv": b""})
    override = {"filename_encoding": lookup("cp437")}
    assert list(contents(data, **override)) == ["æτÑΓ.csv", "Köln.csv"]
    assert vars(guessed(data, **override)) == {"encoding": "IBM437", "confidence": 1.0}
    assert guessed(zipped(FILES)) is None


def test_a_name_that_the_encoding_cannot_read_keeps_its_bytes():
    data = io.BytesIO(zipped({b"\x94.csv": TEXT}))
    with open_archive(data, Options(), filename_encoding=lookup("utf-8")) as archive:
        (member,) = archive.members()
    assert member.name.encode(errors="surrogateescape") == b"\x94.csv"


@pytest.mark.parametrize(("checked", "name"), [(b"K_ln.csv", "Köln.csv"), (b"renamed", "K_ln.csv")])
def test_the_unicode_path_field_counts_unless_it_is_stale(checked, name):
    info, field = RawName(b"K_ln.csv"), struct.pack("<BI", 1, zlib.crc32(checked)) + "Köln.csv".encode()
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert list(contents(zipped({info: b""}))) == [name]


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../a", "/etc/a", "a/../../b", "..\\a", "C:\\a", "\\\\host\\a", "..", "."])
def test_a_name_that_leaves_is_an_error_of_its_own(pack, name):
    assert list(contents(pack({name: TEXT, "./ok/../fine..": TEXT})).values()) == ["bad_member", TEXT]


def test_folders_and_the_finders_attributes_are_no_members():
    members = {"d/": b"", "e\\": b"", "e\\a": TEXT, "__MACOSX/e/._a": b"\0\5\x16\7"}
    assert contents(zipped(members)) == {"e/a": TEXT}
    assert contents(tarred({"d": (tarfile.DIRTYPE,), "./d/a": TEXT})) == {"d/a": TEXT}


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.FIFOTYPE])
def test_links_and_devices_in_a_tar(kind):
    assert contents(tarred({"odd": (kind,), "a": TEXT})) == {"odd": "bad_member", "a": TEXT}


def test_links_and_locked_or_damaged_members_of_a_zip():
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    members = {"locked": b"1", "method": b"2", link: b"a", "damaged": b"was whole", "a": TEXT}
    data = bytearray(zipped(members, zipfile.ZIP_STORED).replace(b"was whole", b"is broken"))
    first = data.index(b"PK\1\2")
    data[first + 8] |= 1
    data[data.index(b"PK\1\2", first + 1) + 10] = data[data.index(b"PK\3\4", 1) + 8] = 9  # Deflate64
    assert list(contents(data).values()) == ["bad_member"] * 3 + ["broken_archive", TEXT]


@pytest.mark.parametrize("data", [b"", TEXT * 20, gzip.compress(TEXT), zipped(FILES)[:-30]], ids=len)
def test_what_cannot_be_listed_is_refused(data):
    assert refusal(data).code == "broken_archive"


def test_a_cut_tar_keeps_its_whole_members_and_tells_of_the_rest():
    data = tarred({"a": TEXT, "b": NOISE, "c": TEXT})
    cut_inside = {"a": TEXT, "b": "broken_archive", "": "broken_archive"}
    assert contents(data[:2000]) == contents(gzip.compress(data)[:2000]) == cut_inside
    for damaged in data[:1024], data[:1100], data[:1030] + b"!" + data[1031:]:
        assert contents(damaged) == {"a": TEXT, "": "broken_archive"}
    assert contents(gzip.compress(data)[:-4])[""] == "broken_archive"


def test_a_wrong_checksum_around_a_tar_refuses_all_of_it():
    data = gzip.compress(tarred({"a": b"was whole"}), compresslevel=0).replace(b"was whole", b"is broken")
    assert refusal(data).code == "broken_archive"


def test_archives_inside_are_opened_with_unpack_but_documents_are_not():
    book = zipped({"[Content_Types].xml": b"<x/>"})
    inner = {
        "in.tgz": gzip.compress(tarred({"a.gz": gzip.compress(TEXT)})),
        "b.xlsx": book,
        "c.zip": book[:40],
    }
    assert contents(zipped(inner)) == inner
    assert contents(zipped(inner), unpack=True) == {
        "in.tgz/a.gz": TEXT,
        "b.xlsx": book,
        "c.zip": "broken_archive",
    }


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_limits_hold_to_the_member_and_the_byte(pack):
    data, size = pack(FILES), sum(map(len, FILES.values()))
    assert contents(data, limits=Limits(members=3, size=size)) == FILES
    assert "2 members" in refusal(data, limits=Limits(members=2)).detail
    assert f"{size - 1:,} bytes" in refusal(data, limits=Limits(size=size - 1)).detail


def test_the_limits_count_what_lies_inside_and_spare_the_rest():
    data = zipped({"z": zipped({"z": zipped({"a": TEXT})}), "b": TEXT})
    assert contents(data, unpack=True, limits=Limits(depth=3)) == {"z/z/a": TEXT, "b": TEXT}
    for limits in Limits(depth=2), Limits(members=3):
        assert contents(data, unpack=True, limits=limits) == {"z/z": "too_large", "b": TEXT}
    bombs = zipped({name: gzip.compress(bytes(6000)) for name in "ab"})
    assert contents(bombs, unpack=True, limits=Limits(size=10_000)) == {"a": bytes(6000), "b": "too_large"}


def test_a_huge_member_is_refused_by_its_header_before_it_is_unpacked():
    kept = []
    data = gzip.compress(tarred({"zeros": bytes(20_000_000)}), compresslevel=1)
    assert refusal(data, limits=Limits(size=10_000_000), reserve=kept.append).code == "too_large"
    assert 0 < sum(kept) < 1_000_000


def test_headers_and_dictionaries_cannot_take_any_amount_of_memory():
    assert refusal(tarred({"n" * 5_000_000: b""}), limits=Limits(members=10)).code == "too_large"
    data = bytearray(zipped({"a": TEXT}, zipfile.ZIP_LZMA))
    data[36:40] = struct.pack("<I", 2**30)  # the dictionary
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 2**30)  # the member's size
    assert contents(data) == {"a": "too_large"}


def test_long_work_pauses():
    pauses = []
    contents(zipped({"a": bytes(2_000_000)}), pause=lambda: pauses.append(1))
    assert len(pauses) >= 7


@pytest.mark.parametrize("seed", range(4))
def test_a_mutated_archive_gives_members_or_an_error(seed):
    chance = random.Random(seed)
    methods = zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA
    originals = [zipped(FILES, method) for method in methods] + [tarred(FILES, tarfile.PAX_FORMAT)[:6000]]
    for _ in range(300):
        data = bytearray(originals[seed])
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
        try:
            found = contents(data, unpack=True)
        except Error as problem:
            found = {"": problem.code}
        codes = {value for value in found.values() if isinstance(value, str)}
        assert codes <= {"broken_archive", "bad_member", "too_large"}


def test_of_a_tars_members_with_one_name_the_last_counts():
    assert contents(tarred([("a", b"old"), ("b", b"b"), ("./a", b"new")])) == {"a": b"new", "b": b"b"}


@pytest.mark.parametrize(
    "command",
    [
        "zip -qs 1m packed.zip a.csv && mv packed.zip packed",
        "tar --format=v7 -cf packed a.csv",
        "tar -V night -cf packed a.csv",
        "tar -V night -czf packed a.csv",
        "tar -cf packed a.csv a.csv",
        "mv a.csv new && echo old > a.csv && touch -t 200001010000 a.csv && tar -cf packed a.csv "
        "&& mv new a.csv && tar -uf packed a.csv",
    ],
)
def test_what_the_usual_tools_write(tmp_path, command):
    if not shutil.which("zip") or b"GNU" not in subprocess.check_output(["tar", "--version"]):
        pytest.skip("it needs zip and GNU tar")
    (tmp_path / "a.csv").write_bytes(TEXT)
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    data = (tmp_path / "packed").read_bytes()
    assert (find_archive(iter([data]))[0], contents(data)) == (True, {"a.csv": TEXT})


def test_a_name_that_is_wrongly_marked_as_utf8_does_not_fail_the_zip():
    data = zipped({"Grö_e.csv": TEXT, "b": b"b"}).replace("ö_".encode(), "ößß".encode("cp850"))
    assert contents(data, filename_encoding=lookup("cp850")) == {"Größße.csv": TEXT, "b": b"b"}


def test_a_mac_tars_attribute_files_are_left_out_but_not_others_of_such_a_name():
    attributes = b"\0\x05\x16\x07\0\x02\0\0Mac OS X"
    data = tarred({"d/._a.csv": attributes, "d/a.csv": TEXT, "._notes": TEXT})
    assert contents(data) == {"d/a.csv": TEXT, "._notes": TEXT}
