"""What is said of each file, and the one JSON form of results and verdicts."""

import json
import os
from binascii import b2a_base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from bytetell.errors import Error
from bytetell.verdict import Verdict

Status = Literal["converted", "held", "failed"]
# The errors of a file that was read, but is not good enough. Any other error is a failure.
REFUSALS = frozenset(
    {
        "low_confidence",
        "not_text",
        "undecodable",
        "no_candidate",
        "mixed_encodings",
        "has_note",
        "broken_records",
        "other_reading",
    }
)
# The default gate wherever nobody may look at the source again: with a quarantine, and in place.
PASSING = 0.95
GATE = {"min_confidence": PASSING, "fail_on": "damage"}


def valid_text(name: str) -> str:
    """A path as valid text. Python keeps bytes that are not UTF-8 as lone surrogates; they become `\\x94`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _raw_bytes(name: str | None) -> str | None:
    """The bytes of a path in base64, if it is not valid text."""
    if name is None or valid_text(name) == name:
        return None
    return b2a_base64(os.fsencode(name), newline=False).decode()


def _code_and_detail(error: Error) -> dict[str, Any]:
    place = {"offset": error.offset, "line": error.line}
    known = {name: value for name, value in place.items() if value is not None}
    return {"code": error.code, "detail": error.detail} | known


@dataclass(frozen=True, eq=False)
class Result:
    """What became of one input. Only a conversion has `status`, `output` and `earlier_output`.

    `filename_bytes` and `output_bytes` hold a path's bytes in base64, where those are not UTF-8.
    """

    filename: str | None
    verdict: Verdict | None = None
    error: Error | None = None
    status: Status | None = None
    output: str | None = None
    filename_bytes: str | None = None
    output_bytes: str | None = None
    earlier_output: str | None = None  # of a held or failed file: an older output that was left alone
    sender: str | None = None  # with a senders file

    @classmethod
    def of(
        cls,
        filename: str | None,
        verdict: Verdict | None = None,
        error: Error | None = None,
        status: Status | None = None,
        output: str | None = None,
        earlier_output: str | None = None,
        *,
        sender: str | None = None,
    ) -> Self:
        """The result for paths as the system gives them, which may not be valid text."""
        name, written, earlier = (path and valid_text(path) for path in (filename, output, earlier_output))
        raw = _raw_bytes(filename), _raw_bytes(output)
        return cls(name, verdict, error, status, written, *raw, earlier, sender)

    def document(self, dump_error: Callable[[Error], object] = _code_and_detail) -> dict[str, object]:
        """The members for `encode_json`. The service passes its own form of an error."""
        members: dict[str, object] = {"filename": self.filename}
        if self.filename_bytes:
            members["filename_bytes"] = self.filename_bytes
        if self.sender is not None:
            members["sender"] = self.sender
        members |= {"verdict": self.verdict, "error": self.error and dump_error(self.error)}
        if self.status:
            members |= {"output": self.output, "status": self.status, "earlier_output": self.earlier_output}
        if self.output_bytes:
            members["output_bytes"] = self.output_bytes
        return members

    def __eq__(self, other: object) -> bool:
        """Exceptions are equal only to themselves, so errors are compared by what they say."""
        return isinstance(other, Result) and self.document() == other.document()


@dataclass(frozen=True)
class Reading:
    """One way to read a held file: the words that set it apart, and the command that releases it so."""

    encoding: str
    confidence: float
    words: tuple[str, ...]
    command: str


@dataclass(frozen=True)
class Held:
    """A file in a quarantine, where it is called `name`. `path` is its own, below the drop's input.

    `cause` and `detail` are those of its refusal. `command` releases its likeliest reading, if any can be.
    With a senders file, a sender is asked about once: its other unsure files name that file in `asked_with`.
    """

    name: str
    path: str
    sender: str
    cause: str
    detail: str
    readings: tuple[Reading, ...]
    command: str | None
    asked_with: str | None = None


def _fields(record: object) -> dict[str, Any]:
    """The fields of a result or a verdict's dataclass. Two are left out unless they were asked for."""
    if isinstance(record, Result):
        return record.document()
    if isinstance(record, Verdict):
        present = vars(record).copy()
        for name in ("explanation", "profile"):
            if present[name] is None:
                del present[name]
        return present
    return vars(record)


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_fields, check_circular=False)


def encode_json(document: object) -> bytes:
    """`document` may hold results, verdicts and their parts at any depth."""
    # A lone surrogate, which a caller's JSON can bring into a message, becomes its JSON escape.
    return _ENCODER.encode(document).encode(errors="backslashreplace")


ValueStatus = Literal["clean", "mended", "unsure"]


class Value(NamedTuple):
    """What `mend_values` makes of one value. One that is neither `str` nor `bytes` is `clean`, as it came."""

    status: ValueStatus  # `mended` if a misreading was undone
    text: Any  # the result. If unsure, a `str` as it came, and None for `bytes`.
    guess: Any  # the best text, however unsure
    confidence: float  # that `guess` is right
    lost: int  # letters of `guess` that could not be brought back. Each is U+FFFD there.
