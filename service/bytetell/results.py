"""The one JSON form of a verdict, which the service and the command share."""

import json
from typing import Any

from bytetell.verdict import Verdict


def _fields(record: object) -> dict[str, Any]:
    """The fields of one of the verdict's dataclasses. `explanation` is left out unless it was asked for."""
    if isinstance(record, Verdict) and record.explanation is None:
        present = vars(record).copy()
        del present["explanation"]
        return present
    return vars(record)


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_fields, check_circular=False)


def encode_json(document: object) -> bytes:
    """`document` may hold verdicts and their parts at any depth."""
    # A lone surrogate, which a caller's JSON can bring into a message, becomes its JSON escape.
    return _ENCODER.encode(document).encode(errors="backslashreplace")
