"""What the detector answers. The field names are those of the JSON."""

from dataclasses import dataclass, fields
from functools import update_wrapper
from typing import Any, Literal, TypeVar, dataclass_transform

Kind = Literal["text", "binary", "empty"]
Basis = Literal["bom", "structure", "declaration", "statistics", "default"]
Severity = Literal["info", "warning"]
DeclarationSource = Literal[
    "transport",
    "html",
    "xml",
    "css",
    "coding",
    "ofx",
    "edifact",
    "json",
    "sql",
    "po",
    "vcard",
    "mail",
    "latex",
    "hl7",
    "gedcom",
    "dxf",
    "sie",
    "1c",
    "px",
    "rtf",
    "marc",
    "dbf",
    "dicom",
]
Ending = Literal["lf", "crlf", "cr"]
NoteCode = Literal[
    "unassigned_bytes",
    "invalid_sequences",
    "mostly_utf8",
    "partly_utf8",
    "gb18030_mark",
    "ebcdic_suspected",
    "few_high_bytes",
    "poor_fit",
    "ascii_only",
    "ascii_prefix",
    "repeated_bom",
    "inner_bom",
    "bom_mismatch",
    "declaration_mismatch",
    "declaration_unknown",
    "mixed_line_endings",
    "no_final_newline",
    "no_line_ends",
    "eof_mark",
    "zero_padding",
    "control_characters",
    "cut_character",
    "double_encoded",
    "replacement_characters",
    "box_drawing",
    "excel_unreadable",
    "sample_misleading",
    "vendor_characters",
    "nul_runs",
    "stale_declaration",
    "escaped_text",
    "mixed_encodings",
    "garbled",
    "repaired",
    "ungarbled",
    "lost",
    "sender_changed",
]
# The notes that mean wrong or lost text.
DAMAGE: frozenset[NoteCode] = frozenset(
    {
        "garbled",
        "mixed_encodings",
        "mostly_utf8",
        "partly_utf8",
        "double_encoded",
        "invalid_sequences",
        "unassigned_bytes",
        "cut_character",
        "replacement_characters",
        "lost",
        "stale_declaration",
    }
)


_Class = TypeVar("_Class", bound=type[Any])


@dataclass_transform(frozen_default=True)
def _quick_dataclass(cls: _Class) -> _Class:
    """A frozen dataclass, for those that every verdict has. The standard `__init__` is four times as slow."""
    names = [each.name for each in fields(dataclass(frozen=True)(cls))]
    stores = "; ".join(f"own[{name!r}] = {name}" for name in names)
    made: dict[str, Any] = {}
    exec(f"def __init__(self, {', '.join(names)}): own = self.__dict__; {stores}", made)
    made["__init__"].__defaults__ = cls.__init__.__defaults__
    cls.__init__ = update_wrapper(made["__init__"], cls.__init__)
    return cls


@dataclass(frozen=True)
class Names:
    """What to pass to each runtime to decode the input from its first byte; None where it has nothing."""

    python: str | None
    iconv: str | None
    java: str | None
    whatwg: str | None
    postgresql: str | None
    windows: int | None


@_quick_dataclass
class Alternative:
    """A reading that gives a different text."""

    encoding: str
    confidence: float


@dataclass(frozen=True)
class Bom:
    """The byte order marks at the start, and how many bytes they take."""

    encoding: str
    count: int
    bytes: int


@dataclass(frozen=True)
class Declared:
    """What the input, or its transport, says of itself. `encoding` is None for an unknown label."""

    source: DeclarationSource
    label: str
    encoding: str | None
    honoured: bool


@_quick_dataclass
class Note:
    """Something to know about the input. `offset` and `line` give the first place."""

    code: NoteCode
    severity: Severity
    message: str
    count: int | None = None
    offset: int | None = None
    line: int | None = None


@_quick_dataclass
class Sample:
    """How many bytes were examined, and whether that was all."""

    bytes: int
    complete: bool


@_quick_dataclass
class LineEndings:
    """How many lines end in each way. EBCDIC's NL counts as `lf`."""

    lf: int
    crlf: int
    cr: int


@_quick_dataclass
class Text:
    """Counts over the examined text, without marks, line endings and trailing padding."""

    lines: int
    characters: int
    longest_line: int
    high_bytes: int
    tabs: int
    form_feeds: int
    line_endings: LineEndings


@dataclass(frozen=True)
class Part:
    """All that a mixed input has in one encoding. `lines` has its first 100 ranges, each first to last."""

    encoding: str
    names: Names
    confidence: float
    bytes: int
    offset: int
    lines: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Garbled:
    """The commonest misreading: text in `written_in` was read as each of `read_as` in turn."""

    written_in: str
    read_as: tuple[str, ...]
    confidence: float


@dataclass(frozen=True)
class ByteRow:
    """A common byte above 7F (in hex), and its character in each leading candidate, by encoding.

    The character is None where the byte is none by itself: unassigned, or part of a sequence.
    """

    byte: str
    count: int
    characters: dict[str, str | None]


@dataclass(frozen=True)
class Passage:
    """A stretch of one line."""

    line: int
    text: str


@dataclass(frozen=True)
class Preview:
    """The same passages, as one leading candidate reads them."""

    encoding: str
    confidence: float
    names: Names
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Character:
    """A character beyond ASCII: its column (in code points, from 1) and its bytes in hex."""

    column: int
    character: str
    bytes: str


@dataclass(frozen=True)
class Line:
    """One line of the text. `truncated` says that `text` is only its start."""

    number: int
    text: str
    truncated: bool
    ending: Ending | None
    characters: tuple[Character, ...]


@dataclass(frozen=True)
class Change:
    """A garbled word as the input has it, and mended. `after` is None where too much is lost."""

    line: int
    before: str
    after: str | None


@dataclass(frozen=True)
class Excerpt:
    """The character at an offset, with its bytes in hex, among its neighbours. `…` marks a cut."""

    offset: int
    line: int
    before: str
    character: str
    bytes: str
    after: str


@dataclass(frozen=True)
class Padding:
    """A byte (in hex) that pads the end of the text, and how often."""

    byte: str
    count: int


@dataclass(frozen=True)
class Explanation:
    """Why the verdict is what it is. `reason_lines` has, for each reason, its line or None."""

    reasons: tuple[str, ...]
    reason_lines: tuple[int | None, ...]
    bytes: tuple[ByteRow, ...]
    previews: tuple[Preview, ...]
    lines: tuple[Line, ...]
    parts: tuple[Preview, ...] = ()
    changes: tuple[Change, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    padding: tuple[Padding, ...] = ()


@_quick_dataclass
class Verdict:
    """How an input is encoded."""

    kind: Kind
    encoding: str | None
    label: str | None
    names: Names | None
    confidence: float
    weak: bool
    basis: Basis
    language: str | None
    equivalents: tuple[str, ...]
    alternatives: tuple[Alternative, ...]
    bom: Bom | None
    declared: Declared | None
    format: str | None
    notes: tuple[Note, ...]
    sample: Sample
    text: Text | None
    explanation: Explanation | None = None
    media_type: str | None = None
    parts: tuple[Part, ...] = ()
    garbled: Garbled | None = None
    profile: str | None = None
