import bz2
import gzip
import lzma
import random
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bytetell.errors import Error
from bytetell.files.compression import unpack, zstd

PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
}
TEXT = "".join(f"{n};Müller;{n * n}\n" for n in range(3000)).encode("cp1252")
each_format = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


def cut(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def refusal(chunks, limit=None):
    with pytest.raises(Error) as caught:
        list(unpack(chunks, limit))
    return caught.value


@each_format
@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    members=st.lists(st.binary(max_size=300), min_size=1, max_size=4),
    padding=st.sampled_from([b"", bytes(4), bytes(512), b"\r\n", b"\n", b"\x1a" * 100, b"\r\n\x1a\0"]),
    size=st.integers(1, 400),
)
def test_every_member_comes_out_however_the_input_is_cut(pack, members, padding, size):
    archive = b"".join(pack(member) + padding for member in members)
    assert b"".join(unpack(cut(archive, size))) == b"".join(members)


@pytest.mark.parametrize("data", [b"", b"a", b"\x1f", b"BZh9 is a postcode\n", b"PK\3\4", TEXT], ids=len)
def test_other_input_passes_unchanged(data):
    assert b"".join(unpack(cut(data, 7), limit=0)) == data


@each_format
def test_only_one_layer_is_opened(pack):
    inner = pack(TEXT)
    assert b"".join(unpack([pack(inner)])) == inner


@each_format
@pytest.mark.parametrize("end", [10, 100, -9, -1])
def test_a_cut_archive_is_refused(pack, end):
    error = refusal([pack(TEXT)[:end]])
    assert error.code == "broken_archive"
    assert "cut off" in error.detail


@each_format
def test_a_cut_later_member_is_refused(pack):
    assert refusal([pack(TEXT) + pack(TEXT)[:1]]).code == "broken_archive"


@each_format
def test_a_flipped_bit_is_refused(pack):
    archive = pack(TEXT)
    for at in random.Random(1).sample(range(30, len(archive) - 1), 20):
        damaged = archive[:at] + bytes([archive[at] ^ 4]) + archive[at + 1 :]
        assert refusal([damaged]).code == "broken_archive"


@each_format
@pytest.mark.parametrize("tail", [b"appended by mistake\n", b"\r\nBye", b"\x1ax"])
def test_text_after_the_archive_is_not_silently_dropped(pack, tail):
    error = refusal([pack(TEXT) + tail])
    assert error.code == "broken_archive"
    assert "trailing bytes" in error.detail


@each_format
def test_the_limit_counts_all_members_to_the_byte(pack):
    archive = pack(TEXT) * 2
    assert b"".join(unpack([archive], 2 * len(TEXT))) == TEXT * 2
    assert refusal([archive], 2 * len(TEXT) - 1).code == "too_large"


@each_format
def test_a_bomb_comes_out_in_small_pieces(pack):
    sizes = [len(chunk) for chunk in unpack([pack(bytes(8_000_000))])]
    assert sum(sizes) == 8_000_000
    assert max(sizes) <= 256 * 1024


def test_an_xz_header_cannot_ask_for_any_amount_of_memory():
    archive = bytearray(PACKERS["xz"](TEXT))
    archive[16] = 36  # the first block's dictionary: 1 GiB
    archive[20:24] = struct.pack("<I", zlib.crc32(archive[12:20]))
    assert refusal([bytes(archive)]).code == "too_large"


def test_a_zstandard_header_cannot_either():
    assert refusal([b"(\xb5/\xfd\0\xa0\1\0\0"]).code == "too_large"  # a window of 1 GiB


def test_zstandard_frames_without_content_are_skipped():
    frame = PACKERS["zstd"](TEXT)
    assert b"".join(unpack([(b"P*M\x18" + struct.pack("<II", 4, len(frame)) + frame) * 2])) == TEXT * 2


def test_a_failure_to_read_is_not_blamed_on_the_archive():
    def failing():
        yield bz2.compress(TEXT)[:100]
        raise OSError("the disk has gone")

    with pytest.raises(OSError, match="the disk has gone"):
        list(unpack(failing()))
