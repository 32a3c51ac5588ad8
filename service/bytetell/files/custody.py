"""All that a drop or a release may do to a file. An output or a held copy is often the only one.

Only `write_output` replaces a file, and only `discard` deletes one that was there before.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from bytetell.errors import Error
from bytetell.files.access import Access
from bytetell.files.destinations import Folders
from bytetell.files.places import Place
from bytetell.files.quarantine import REASON_SUFFIX, Copy, Origin, has_bytes, read_reason
from bytetell.files.snapshots import Snapshot
from bytetell.results import valid_text


def write_output(folders: Folders, path: str, text: Iterable[bytes], access: Access) -> Place:
    """A drop's output replaces an earlier one, but no source."""
    output = folders.target / path
    if folders.is_source(output):
        detail = (
            f"Its output, {valid_text(output.name)}, lies in the input and is not UTF-8, so it is a source."
        )
        raise Error("same_output", detail)
    output.write(text, access)
    return output


def add_output(folders: Folders, path: str, text: Snapshot, access: Access) -> Place:
    """A release's output replaces nothing. It takes the first name that is free or has this text."""
    names = folders.output_names(path)
    while not _add(output := folders.target / next(names), text, access):
        pass
    return output


def hold(
    folders: Folders, origin: Origin, data: Snapshot, access: Access, reason: Callable[[Place], bytes]
) -> Place:
    """A held copy replaces nothing. Its reason is written first, so that no copy is ever without one."""
    assert folders.quarantine
    names = folders.held_names(origin.path)
    while True:
        name = next(names)
        copy, beside = folders.quarantine / name, folders.quarantine / (name + REASON_SUFFIX)
        if earlier := read_reason(folders.quarantine, name):
            is_the_same = (earlier.origin.path, earlier.origin.sha256) == (origin.path, data.sha256)
            if is_the_same and _add(copy, data, access):
                return copy
        elif not copy.exists():
            with suppress(FileExistsError):
                beside.write([reason(copy)], access, new=True)
                try:
                    if _add(copy, data, access):
                        return copy
                finally:
                    if not has_bytes(copy, data.sha256):
                        beside.remove()


def discard(quarantine: Place, copy: Copy, path: str, sha256: str) -> None:
    """Deletes a held copy and its reason, if it has the path and the bytes whose output is now on disk."""
    if copy.origin.path == path and has_bytes(copy.place, sha256):
        copy.place.remove()
        (quarantine / (copy.name + REASON_SUFFIX)).remove()


def _add(place: Place, data: Snapshot, access: Access) -> bool:
    """Writes the file if its name is free, and tells whether these bytes are there now."""
    try:
        place.write(data.chunks(), access, new=True)
    except FileExistsError:
        return has_bytes(place, data.sha256)
    return True
