"""Who may read a source, so that nobody else can read what is made from it."""

import os
import stat
from contextlib import suppress
from typing import IO, NamedTuple

_ACL = "system.posix_acl_access"


class Access(NamedTuple):
    """Who beside its owner may read a file: everyone, the members of one group, or neither."""

    everyone: bool = True
    group: int | None = None


ANYONE = Access()


def access_of(file: IO[bytes]) -> Access:
    """Only a regular file on a POSIX system restricts its readers."""
    try:
        status = os.fstat(file.fileno())
    except OSError:  # it is not on this machine
        return ANYONE
    if os.name != "posix" or not stat.S_ISREG(status.st_mode):
        return ANYONE
    # Under an ACL, the group's bits are only a bound on what its entries allow.
    is_for_group = status.st_mode & stat.S_IRGRP and not _has_acl(file.fileno())
    everyone = status.st_mode & stat.S_IRGRP and status.st_mode & stat.S_IROTH
    return Access(bool(everyone), status.st_gid if is_for_group else None)


def restrict(file: int, access: Access, mode: int) -> None:
    """Gives the open file `mode`, less what `access` does not allow."""
    if not access.everyone:
        mode &= ~stat.S_IRWXO
        if access.group is not None and mode & stat.S_IRWXG:
            with suppress(OSError):  # only a member may give a file to a group
                os.chown(file, -1, access.group)
        if os.fstat(file).st_gid != access.group or _has_acl(file):
            mode &= ~stat.S_IRWXG
    if stat.S_IMODE(os.fstat(file).st_mode) != mode:
        os.chmod(file, mode)


def _has_acl(file: int) -> bool:
    with suppress(OSError):
        return hasattr(os, "listxattr") and _ACL in os.listxattr(file)
    return False
