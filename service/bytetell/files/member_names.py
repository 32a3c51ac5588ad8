"""The names of an archive's members, which are often in a code page that the archive does not name."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from bytetell.detector import examine
from bytetell.encodings.catalogue import CATALOGUE, Encoding, lookup
from bytetell.options import Options
from bytetell.results import valid_text

# No archiver writes names in these.
_IMPOSSIBLE = frozenset(each for each in CATALOGUE if each.kind in ("wide", "ebcdic", "escape"))
# Windows writes a zip's names in the code page of its console, and most other systems in UTF-8.
_USUAL_IN_ZIP = frozenset(
    encoding.name
    for page in (437, 720, 737, 775, 850, 852, 855, 857, 862, 866, 874, 932, 936, 949, 950, 1258, 65001)
    if (encoding := lookup(f"cp{page}"))
)
# In files, a console's page is about a tenth as common as the Windows page. In zips it is the reverse.
_ZIP_ODDS = 100
# From the root, from a drive, or upwards. Windows takes a backslash as a separator.
_LEAVES_FOLDER = re.compile(r"/|[A-Za-z]:/|\.\.(?:/|\Z)")


@dataclass(frozen=True)
class FilenameEncoding:
    """What the names that are not marked as UTF-8 were read as."""

    encoding: str
    confidence: float


def guess_encoding(names: Iterable[bytes], hints: Options, *, in_zip: bool) -> FilenameEncoding | None:
    """One guess from all the names, or None if they are all ASCII."""
    # A folder's name counts once, however many members lie in it.
    parts = dict.fromkeys(part for name in names for part in name.split(b"/") if not part.isascii())
    if not parts:
        return None
    options = Options(fallback=hints.fallback, language=hints.language, exclude=_IMPOSSIBLE)
    verdict = examine([b"\n".join(parts) + b"\n"], options)
    if verdict.encoding is None:  # they are noise, so the zip standard's page is as good as any
        return FilenameEncoding("IBM437", 0.0)

    def weight(*same_text: str) -> int:
        return _ZIP_ODDS if in_zip and not _USUAL_IN_ZIP.isdisjoint(same_text) else 1

    odds = {verdict.encoding: verdict.confidence * weight(verdict.encoding, *verdict.equivalents)}
    odds |= {other.encoding: other.confidence * weight(other.encoding) for other in verdict.alternatives}
    best = max(odds, key=odds.__getitem__)
    unlisted = max(0.0, 1 - verdict.confidence - sum(other.confidence for other in verdict.alternatives))
    total = sum(odds.values()) + unlisted * weight(*_USUAL_IN_ZIP)
    return FilenameEncoding(best, round(odds[best] / total, 4))


def decode_name(name: bytes, encoding: Encoding) -> str:
    """A name that the encoding cannot read keeps its bytes, as it would on disk."""
    try:
        return encoding.decoder("strict").decode(name, True)
    except UnicodeError:
        return name.decode(errors="surrogateescape")


def path_inside(name: str) -> str | None:
    """The name as a plain path below a folder, or None if it leads anywhere else."""
    path = posixpath.normpath(name)
    as_on_windows = posixpath.normpath(name.replace("\\", "/"))
    if path == "." or "\0" in path or _LEAVES_FOLDER.match(path) or _LEAVES_FOLDER.match(as_on_windows):
        return None
    return path


def as_typed(name: str) -> str:
    """A member's name as a person reads it in a listing. A Mac stores accents apart from their letters."""
    return unicodedata.normalize("NFC", valid_text(path_inside(name) or name))
