"""Archives for tests, with names in any encoding."""

import io
import tarfile
import zipfile


class RawName(zipfile.ZipInfo):
    """A member whose name is these bytes, without the UTF-8 flag. zipfile has no public way to write one."""

    def __init__(self, name):
        super().__init__(name.decode("cp437"))

    def _encodeFilenameFlags(self):
        return self.filename.encode("cp437"), self.flag_bits


def _pairs(members):
    return members.items() if isinstance(members, dict) else members


def zipped(members, method=zipfile.ZIP_DEFLATED):
    """`members` maps a name (text, bytes or a ZipInfo) to its content."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in _pairs(members):
            archive.writestr(RawName(name) if isinstance(name, bytes) else name, data, method)
    return file.getvalue()


def tarred(members, format=tarfile.GNU_FORMAT):
    """`members` maps a name to its content, or to the type of a member that is no file."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w", format=format, encoding="utf-8") as archive:
        for name, data in _pairs(members):
            info = tarfile.TarInfo(name.decode(errors="surrogateescape") if isinstance(name, bytes) else name)
            if isinstance(data, tuple):
                (info.type,), info.linkname = data, "elsewhere"
                archive.addfile(info)
            else:
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return file.getvalue()
