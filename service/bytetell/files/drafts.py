"""Writes a local file so that it appears whole or not at all."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from bytetell.errors import Error
from bytetell.files.access import ANYONE, Access, restrict

_OPEN_FILES = "/proc/self/fd"
# The kernel derives these from a file's content, so the old values would be wrong.
_OF_THE_CONTENT = {"security.ima", "security.evm"}


@contextmanager
def replacing(
    path: str,
    access: Access = ANYONE,
    *,
    new: bool = False,
    last_check: Callable[[], object] | None = None,
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, open to the old one's readers within `access`.

    With `new`, it raises FileExistsError where it would replace. It waits for the disk, since the
    caller may then delete the source.
    `last_check` runs just before the exchange, and may raise to stop it.
    """
    if new and os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
    old = None if new else _writable_file(path)
    folder = os.path.dirname(path)
    draft = os.path.join(folder, f".bytetell-{os.urandom(8).hex()}")
    mode = 0o666 if access.everyone and not old else 0o600  # the source or the old file may be private
    try:
        nameless = _open_nameless(folder, mode)
        with open(draft, "xb", opener=lambda name, flags: nameless or os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            if old and os.name == "posix":
                _copy_access(path, old, file.fileno(), access)
            elif access.group is not None and not access.everyone:
                restrict(file.fileno(), access, _usual_mode(draft))
            os.fsync(file.fileno())
            # A new file needs no draft's name, which a kill just now would leave behind.
            is_placed = nameless and not old and not last_check and _link(nameless, path)
            if nameless and not is_placed:
                _link(nameless, draft)
        if last_check:
            last_check()
        if not is_placed:
            (_rename_unless_taken if new else os.replace)(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
    _sync_folder(folder)


def _usual_mode(unused_path: str) -> int:
    """The mode of a new file there. Reading the umask would mean changing it, under every thread."""
    probe = os.open(f"{unused_path}-mode", os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666)
    try:
        return stat.S_IMODE(os.fstat(probe).st_mode)
    finally:
        os.close(probe)
        os.unlink(f"{unused_path}-mode")


def _rename_unless_taken(draft: str, path: str) -> None:
    try:
        os.link(draft, path)
    except OSError:  # the name is taken, or the file system has no hard links
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path) from None
        os.rename(draft, path)
    else:
        os.unlink(draft)


def _sync_folder(folder: str) -> None:
    """Makes a new name last, where a folder can be opened and synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _writable_file(path: str) -> os.stat_result | None:
    """The file that is there now. Renaming over it needs no right to write it, so that is checked here."""
    try:
        old = os.lstat(path)
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(old.st_mode):
        return None
    if not os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    return old


def _open_nameless(folder: str, mode: int) -> int | None:
    """A file that even SIGKILL cannot leave behind. Only Linux has them, and not on every file system."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir(_OPEN_FILES):
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def _link(nameless: int, path: str) -> bool:
    """Gives the file that name, and tells whether it was free."""
    try:
        # Any `src_dir_fd` makes Python use linkat, which can follow this link.
        os.link(f"{_OPEN_FILES}/{nameless}", path, src_dir_fd=nameless)
    except FileExistsError:
        return False
    return True


def _copy_access(path: str, old: os.stat_result, draft: int, access: Access) -> None:
    """Gives the draft the old file's owner, group, extended attributes (the ACL is one) and mode."""
    with suppress(PermissionError):  # only root may give a file away
        os.chown(draft, old.st_uid, -1)
    if os.fstat(draft).st_gid != old.st_gid:
        with _or_refuse("group"):
            os.chown(draft, -1, old.st_gid)
    with _or_refuse("ACL and attributes"):
        wanted, inherited = _attributes(path), _attributes(draft)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(draft, name)
        # The ACL goes last, since it may take away the right to set the others.
        for name in sorted(wanted, key=lambda name: name.startswith("system.")):
            if wanted[name] != inherited.get(name):
                os.setxattr(draft, name, wanted[name])
    with _or_refuse("permissions"):
        restrict(draft, access, stat.S_IMODE(old.st_mode))


def _attributes(file: str | int) -> dict[str, bytes]:
    try:
        names = os.listxattr(file) if hasattr(os, "listxattr") else []
    except OSError as problem:
        if problem.errno != errno.ENOTSUP:
            raise
        return {}
    return {name: os.getxattr(file, name) for name in names if name not in _OF_THE_CONTENT}


@contextmanager
def _or_refuse(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        detail = f"The file is left as it was, because a new one cannot keep its {what}: {problem.strerror}."
        raise Error("unwritable", detail) from None
