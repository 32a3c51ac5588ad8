"""Keeps one bad name from failing a whole zip.

zipfile refuses a name that is marked as UTF-8 and is not. Here that mark is taken off as the headers are
read, so that the name is guessed like any other.
"""

import io
import struct
from collections.abc import Collection
from typing import IO, Any

UTF8_FLAG = 0x800
UNICODE_PATH = 0x7075
ENTRY = b"PK\x01\x02"

_ENTRY_SIZE, _ENTRY_FLAGS, _ENTRY_LENGTHS = 46, 8, 28
_LOCAL_SIZE, _LOCAL_FLAGS, _LOCAL_LENGTHS = 30, 6, 26
_UNUSED_FIELD = 0xFFFF


class Unmarking:
    """The zip's file. `headers` has the offsets of the members' own headers, once the directory is read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.headers: Collection[int] | None = None

    def read(self, size: int = -1) -> bytes:
        is_header = size == _LOCAL_SIZE and self.headers and self._file.tell() in self.headers
        data = self._file.read(size)
        if self.headers is None and data.startswith(ENTRY):
            return _unmarked_directory(bytearray(data))
        if is_header and len(data) == size:
            name = self._file.read(*struct.unpack_from("<H", data, _LOCAL_LENGTHS))
            self._file.seek(-len(name), io.SEEK_CUR)
            _unmark(header := bytearray(data), _LOCAL_FLAGS, name)
            return bytes(header)
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _unmarked_directory(data: bytearray) -> bytes:
    at = 0
    while data.startswith(ENTRY, at) and at + _ENTRY_SIZE <= len(data):
        name, extra, comment = struct.unpack_from("<HHH", data, at + _ENTRY_LENGTHS)
        field = at + _ENTRY_SIZE + name
        _unmark(data, at + _ENTRY_FLAGS, data[at + _ENTRY_SIZE : field])
        end = field + extra
        while field + 4 <= min(end, len(data)):
            kind, length = struct.unpack_from("<HH", data, field)
            # The field has a version and a checksum before its name.
            if kind == UNICODE_PATH and not (length > 5 and _is_utf8(data[field + 9 : field + 4 + length])):
                struct.pack_into("<H", data, field, _UNUSED_FIELD)
            field += 4 + length
        at = end + comment
    return bytes(data)


def _unmark(header: bytearray, flags: int, name: bytes | bytearray) -> None:
    if not _is_utf8(name):
        header[flags + 1] &= ~(UTF8_FLAG >> 8)


def _is_utf8(name: bytes | bytearray) -> bool:
    return name.isascii() or name.decode(errors="ignore").encode() == name
