"""The names of an archive's members, which are often in a code page that the archive does not name."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from bytetell.conversion.column import edited, judge_column
from bytetell.detector import examine
from bytetell.detector.decide.priors import Hints, priors_for, usual_weight
from bytetell.detector.model import knowledge
from bytetell.encodings.catalogue import BY_NAME, CATALOGUE, UTF8, Encoding, lookup
from bytetell.options import Options
from bytetell.results import valid_text
from bytetell.streams import Pause

# No archiver writes names in these.
_IMPOSSIBLE = frozenset(each for each in CATALOGUE if each.kind in ("wide", "ebcdic", "escape"))
# Windows writes a zip's names in the code page of its console, and most other systems in UTF-8.
_USUAL_IN_ZIP = tuple(
    encoding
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


class Names:
    """Reads the names that are not marked as UTF-8, as the values of one column.

    `encoding` is that of most of them, or None if they are all ASCII. Garbled names stay as they are stored.
    """

    encoding: FilenameEncoding | None = None

    def __init__(self, names: Iterable[bytes], hints: Options, pause: Pause | None, *, in_zip: bool) -> None:
        # A folder's name counts once, however many members lie in it.
        parts = list(dict.fromkeys(part for name in names for part in name.split(b"/") if not part.isascii()))
        self._texts: dict[bytes, str] = {}
        if not parts:
            return
        usual = tuple((each, _ZIP_ODDS * usual_weight(knowledge(), each)) for each in _USUAL_IN_ZIP if in_zip)
        options = Options(fallback=hints.fallback, language=hints.language, exclude=_IMPOSSIBLE, usual=usual)
        verdict = examine([b"\n".join(parts) + b"\n"], options)
        if verdict.encoding is None:  # they are noise, so the zip standard's page is as good as any
            self.encoding = FilenameEncoding("IBM437", 0.0)
            self._texts = {part: decode_name(part, BY_NAME["IBM437"]) for part in parts}
            return
        self.encoding = FilenameEncoding(verdict.encoding, verdict.confidence)
        priors = priors_for(knowledge(), options, Hints())
        for number, edits, _, _ in judge_column(parts, priors, pause, ungarble=False):
            if "\ufffd" not in (text := edited(parts[number], edits)):
                self._texts[parts[number]] = text

    def text(self, name: bytes) -> str:
        """What cannot be read keeps its bytes, as it would on disk."""
        return "/".join(self._texts.get(part) or decode_name(part, UTF8) for part in name.split(b"/"))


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
