"""The media type of a binary format. Some formats are containers, and what they hold decides."""

import struct
from collections.abc import Iterator

from bytetell.detector.sniff.patterns import lazy

_OF_FORMAT = {
    "gzip": "application/gzip",
    "zip": "application/zip",
    "bzip2": "application/x-bzip2",
    "xz": "application/x-xz",
    "zstd": "application/zstd",
    "lz4": "application/x-lz4",
    "lzip": "application/x-lzip",
    "compress": "application/x-compress",
    "snappy": "application/x-snappy-framed",
    "7z": "application/x-7z-compressed",
    "rar": "application/vnd.rar",
    "cab": "application/vnd.ms-cab-compressed",
    "ar": "application/x-archive",
    "rpm": "application/x-rpm",
    "tar": "application/x-tar",
    "iso9660": "application/x-iso9660-image",
    "pdf": "application/pdf",
    "ole2": "application/x-ole-storage",
    "parquet": "application/vnd.apache.parquet",
    "avro": "application/avro",
    "arrow": "application/vnd.apache.arrow.file",
    "sqlite": "application/vnd.sqlite3",
    "access": "application/x-msaccess",
    "dbf": "application/vnd.dbf",
    "shapefile": "application/vnd.shp",
    "hdf5": "application/x-hdf5",
    "netcdf": "application/x-netcdf",
    "spss": "application/x-spss-sav",
    "sas": "application/x-sas-data",
    "pcap": "application/vnd.tcpdump.pcap",
    "dicom": "application/dicom",
    "png": "image/png",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "bmp": "image/bmp",
    "tiff": "image/tiff",
    "webp": "image/webp",
    "ico": "image/vnd.microsoft.icon",
    "psd": "image/vnd.adobe.photoshop",
    "wav": "audio/wav",
    "avi": "video/x-msvideo",
    "mp3": "audio/mpeg",
    "mp4": "video/mp4",
    "ogg": "application/ogg",
    "flac": "audio/flac",
    "midi": "audio/midi",
    "matroska": "video/matroska",
    "elf": "application/x-elf",
    "exe": "application/vnd.microsoft.portable-executable",
    "mach-o": "application/x-mach-binary",
    "class": "application/java-vm",
    "wasm": "application/wasm",
    "mo": "application/x-gettext-translation",
    "ttf": "font/ttf",
    "otf": "font/otf",
    "woff": "font/woff",
}

_OFFICE = "application/vnd.openxmlformats-officedocument."
_XLSX = _OFFICE + "spreadsheetml.sheet"
_DOCX = _OFFICE + "wordprocessingml.document"
_PPTX = _OFFICE + "presentationml.presentation"
# Members that only one kind of zip has, the more particular first.
_OF_MEMBER = {
    b"xl/workbook.bin": "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
    b"xl/vbaProject.bin": "application/vnd.ms-excel.sheet.macroEnabled.12",
    b"word/vbaProject.bin": "application/vnd.ms-word.document.macroEnabled.12",
    b"ppt/vbaProject.bin": "application/vnd.ms-powerpoint.presentation.macroEnabled.12",
    b"AndroidManifest.xml": "application/vnd.android.package-archive",
    b"META-INF/MANIFEST.MF": "application/java-archive",
    b"doc.kml": "application/vnd.google-earth.kmz",
}
# The sample may end before an Office file's main member, so the others in its folder count too.
_OFFICE_PART = lazy(
    rb"(xl|word|ppt)/(?:_rels/|theme/|media/image|drawings/|worksheets/|slide(?:s|Masters|Layouts)/"
    rb"|(?:workbook|document\d?|presentation|styles|sharedStrings|numbering|settings|fontTable)\.xml)"
)
_OFFICE_PACKAGE = {b"[Content_Types].xml", b"_rels/.rels"}
_OF_FOLDER = {b"xl": _XLSX, b"word": _DOCX, b"ppt": _PPTX}
_OWN_TYPE = lazy(rb"application/[a-z0-9.+-]{1,80}?(?=PK|\Z)")
_MEMBER = b"PK\x03\x04"
_MEMBER_HEADER = struct.Struct("<6xH10xI4xHH")  # flags, and the sizes of the data, name and extra field
_SIZE_FOLLOWS = 0x08  # the flag of a writer that streams
_SIZE_IN_ZIP64 = 0xFFFFFFFF

_OF_STREAM = {
    "Workbook": "application/vnd.ms-excel",
    "Book": "application/vnd.ms-excel",
    "WordDocument": "application/msword",
    "PowerPoint Document": "application/vnd.ms-powerpoint",
    "__properties_version1.0": "application/vnd.ms-outlook",
}
_OLE_ENTRY = 128  # bytes in an entry of the directory, which begins with the stream's name
_OF_BRAND = {
    b"qt  ": "video/quicktime",
    b"M4A ": "audio/mp4",
    b"heic": "image/heic",
    b"heix": "image/heic",
    b"mif1": "image/heif",
    b"avif": "image/avif",
}


def media_type(sample: bytes, format: str | None) -> str | None:
    """The media type of an input that begins with `sample` and has this binary format, where known."""
    inner = None
    if format == "zip":
        inner = _zip_type(sample)
    elif format == "ole2":
        inner = _ole_type(sample)
    elif format == "mp4":
        inner = _OF_BRAND.get(sample[8:12])
    elif format == "woff" and sample.startswith(b"wOF2"):
        inner = "font/woff2"
    elif format == "matroska" and b"webm" in sample[:64]:
        inner = "video/webm"
    return inner or _OF_FORMAT.get(format or "")


def _members(sample: bytes) -> Iterator[tuple[bytes, int]]:
    """The name of each member, and where its data starts. A zip's own list is at its end, out of sight."""
    position = 0
    while 0 <= (position := sample.find(_MEMBER, position)) <= len(sample) - _MEMBER_HEADER.size:
        flags, size, name_size, extra_size = _MEMBER_HEADER.unpack_from(sample, position)
        name = position + _MEMBER_HEADER.size
        position = name + name_size + extra_size
        yield sample[name : name + name_size].replace(b"\\", b"/"), position
        # Without a size, the search finds the next member, unless this one is itself a stored zip.
        if not flags & _SIZE_FOLLOWS and size != _SIZE_IN_ZIP64:
            position += size
        elif sample.startswith(_MEMBER, position):
            return


def _zip_type(sample: bytes) -> str | None:
    members = dict(_members(sample))
    # OpenDocument and EPUB name their own type, in a member that is not compressed.
    if b"mimetype" in members and (own := _OWN_TYPE().match(sample, members[b"mimetype"])):
        return own[0].decode()
    for name, known in _OF_MEMBER.items():
        if name in members:
            return known
    is_package = not _OFFICE_PACKAGE.isdisjoint(members)
    for name in members:
        folder = name.partition(b"/")[0]
        if folder in _OF_FOLDER and (is_package or _OFFICE_PART().match(name)):
            return _OF_FOLDER[folder]
    return None


def _ole_type(sample: bytes) -> str | None:
    """By the first well-known stream. A large file often has its directory beyond the sample."""
    places = {sample.find(f"{name}\0".encode("utf-16-le")): known for name, known in _OF_STREAM.items()}
    entries = [place for place in places if place > 0 and place % _OLE_ENTRY == 0]
    return places[min(entries)] if entries else None
