"""Recognises binary formats by their first bytes.

A magic word alone is never enough where text could start with it ("BMW", "MZ", "PAR1", "ID3"): each
pattern goes on into the header's fields until it has asked for something that text does not hold.
"""

import re
from functools import cache

from bytetell.detector.sniff.media_types import media_type
from bytetell.detector.sniff.patterns import lazy

__all__ = ["binary_format", "media_type"]

_AT_START = {
    # Archives and compression
    "gzip": rb"\x1f\x8b\x08[\x00-\x1f]",
    "zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08)",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\(\xb5/\xfd",
    "lz4": rb"\x04\"M\x18",
    "lzip": rb"LZIP\x01[\x0c-\x1d]",
    "compress": rb"\x1f\x9d[\x8c-\x90]",
    "snappy": rb"\xff\x06\x00\x00sNaPpY",
    "7z": rb"7z\xbc\xaf'\x1c",
    "rar": rb"Rar!\x1a\x07",
    "cab": rb"MSCF\x00{4}.{4}\x00{4}.{8}\x03\x01",
    "ar": rb"!<arch>\n.{58}`\n",
    "rpm": rb"\xed\xab\xee\xdb[\x03\x04]\x00",
    # Documents
    "pdf": rb"%PDF-\d\.\d[ \t]*(?:[\r\n%]|\d+ \d+ obj)",
    "ole2": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",  # .xls, .doc, .msg
    # Data
    "parquet": rb"PAR[1E]\x15[\x00-\x06]",
    "orc": rb"ORC(?:[^\x00]\x00\x00[\n(\xe3]|\n.(?:\x12.\x08|\n[\x01-\x08]\x00))",
    "avro": rb"Obj\x01.{1,2048}?\x16avro\.schema",
    "arrow": rb"ARROW1\x00\x00(?:\xff{4}|.{2}\x00\x00)",
    "sqlite": rb"SQLite format 3\x00",
    "duckdb": rb".{8}DUCK.\x00{7}",
    "access": rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB",
    # The version, a date, the sizes, and the first field's name and type.
    "dbf": rb"[\x03-\x05\x30-\x32\x43\x63\x83\x8b\x8e\xcb\xe5\xf5\xfb].[\x00-\x0c][\x00-\x1f].{4}"
    rb"(?:[^\x00].|.[^\x00]){2}\x00\x00.{18}[^\x00-\x1f].{9}\x00[BCDFGILMNPQTVWY]",
    "shapefile": rb"\x00\x00'\n\x00{20}",
    "hdf5": rb"\x89HDF\r\n\x1a\n",
    "netcdf": rb"CDF[\x01\x02].{4}\x00\x00\x00[\x00\n]",
    "npy": rb"\x93NUMPY[\x01-\x03]\x00",
    "pickle": rb"\x80[\x04\x05]\x95.{4}\x00{4}",
    "spss": rb"\$FL[23]@\(#\) ",
    "sas": rb"\x00{12}\xc2\xea\x81\x60",
    "pgdump": rb"PGDMP\x01[\x07-\x1f]\x00",
    "pcap": rb"\xd4\xc3\xb2\xa1\x02\x00|\xa1\xb2\xc3\xd4\x00\x02|\n\r\r\n.{4}(?:M<\+\x1a|\x1a\+<M)",
    # Pictures
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff(?:[\xc0\xc4\xdb\xe0-\xef\xfe][\x00-\x08]|[\xe1-\xef]..[ -~]{4,32}\x00)",
    "gif": rb"GIF8[79]a.{0,6}[\x00-\x08]",
    "bmp": rb"BM.{10}\x00\x00[\x0c(48@l|]\x00\x00\x00",
    "tiff": rb"II\*\x00.{3}[\x00-\x08]|MM\x00\*[\x00-\x08]|II\+\x00\x08\x00|MM\x00\+\x00\x08",
    "webp": rb"RIFF.{4}WEBPVP8[ LX].{3}\x00",
    "ico": rb"\x00\x00\x01\x00[\x01-\x20]\x00.{3}[\x00\xff][\x00\x01]\x00",
    "psd": rb"8BPS\x00[\x01\x02]\x00{6}",
    # Sound and video
    "wav": rb"RIFF.{4}WAVE.{7}\x00",
    "avi": rb"RIFF.{4}AVI LIST.{3}\x00",
    "mp3": rb"ID3[\x02-\x04]\x00[\x00\x10\x40\x80\xc0][\x00-\x7f]{4}",
    "mp4": rb"\x00\x00[\x00\x01].ftyp",
    "ogg": rb"OggS\x00[\x00-\x07]",
    "flac": rb"fLaC[\x00\x80]\x00\x00\"",
    "midi": rb"MThd\x00\x00\x00\x06",
    "matroska": rb"\x1aE\xdf\xa3",
    # Programs and fonts
    "elf": rb"\x7fELF[\x01\x02][\x01\x02]",
    "exe": rb"MZ.{60}\x00\x00.{0,1024}?PE\x00\x00",
    "mach-o": rb"(?:[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]).\x00\x00|\xca\xfe\xba\xbe\x00{3}[\x01-\n]",
    "class": rb"\xca\xfe\xba\xbe..\x00[\x2d-\x7f]",
    "wasm": rb"\x00asm\x01\x00\x00\x00",
    "mo": rb"\xde\x12\x04\x95|\x95\x04\x12\xde",
    "ttf": rb"\x00\x01\x00\x00\x00[\x04-\x40].{6}[A-Za-z][ -~]{3}",
    "otf": rb"OTTO\x00[\x04-\x1f]\x00.\x00",
    "woff": rb"wOF[F2](?:\x00\x01\x00\x00|OTTO\x00)",
}
_FORMATS = tuple(_AT_START)
# Every other pattern asks for a control in its first 64 bytes, so most text needs only these compiled.
_WITHOUT_CONTROLS = ("bzip2", "zstd", "ar", "pdf", "spss")
_CONTROL = lazy(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CONTROL_REACH = 64

_FURTHER_IN = (
    ("tar", 257, (b"ustar\x0000", b"ustar  \x00")),
    ("dicom", 128, (b"DICM\x02\x00",)),
    ("iso9660", 32768, (b"\x01CD001\x01",)),
)


@cache
def _signatures(formats: tuple[str, ...]) -> re.Pattern[bytes]:
    """One pattern for all. The empty group that ends each branch tells which one matched."""
    return re.compile(b"|".join(b"(?:%s)()" % _AT_START[name] for name in formats), re.DOTALL)


def binary_format(data: bytes) -> str | None:
    """The name of the binary format that `data` begins, or None."""
    formats = _FORMATS if _CONTROL().search(data, 0, _CONTROL_REACH) else _WITHOUT_CONTROLS
    if (match := _signatures(formats).match(data)) and match.lastindex:
        return formats[match.lastindex - 1]
    for name, offset, magic in _FURTHER_IN:
        if data.startswith(magic, offset):
            return name
    return None
