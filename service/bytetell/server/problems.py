"""Errors as application/problem+json (RFC 9457)."""

from typing import Any, NamedTuple

from bytetell.errors import Error
from bytetell.server.sources.transfer import OriginError

PROBLEM_JSON = "application/problem+json"


class Kind(NamedTuple):
    status: int
    title: str


PROBLEMS = {
    "broken_body": Kind(400, "The request is cut off or malformed"),
    "broken_archive": Kind(400, "The archive is damaged or cut"),
    "unauthorized": Kind(401, "The bearer token is missing or wrong"),
    "url_not_allowed": Kind(403, "The service may not fetch this URL"),
    "not_found": Kind(404, "No such route"),
    "method_not_allowed": Kind(405, "The route does not take this method"),
    "too_slow": Kind(408, "The upload did not arrive in time"),
    "too_large": Kind(413, "The input is over a limit"),
    "unsupported_coding": Kind(415, "The content or transfer coding is not supported"),
    "invalid_option": Kind(422, "An option is unknown or has a bad value"),
    "no_candidate": Kind(422, "No allowed encoding can read the input"),
    "not_text": Kind(422, "The input is binary"),
    "low_confidence": Kind(422, "The guess is less certain than min_confidence"),
    "undecodable": Kind(422, "A byte is no character in the encoding"),
    "mixed_encodings": Kind(422, "The input has parts in different encodings"),
    "broken_records": Kind(422, "The input is not records of record_length bytes"),
    "has_note": Kind(422, "The output has a note that fail_on names"),
    "bad_member": Kind(422, "An archive's member is encrypted, not a file, or named outside the archive"),
    "no_member": Kind(422, "The input has no member of that name"),
    "internal_error": Kind(500, "The service has a fault"),
    "origin_failed": Kind(502, "The origin did not deliver the file"),
    "busy": Kind(503, "The service has no room for this request now"),
    "origin_too_slow": Kind(504, "The origin did not deliver in time"),
    "no_space": Kind(507, "The disk for conversions is full"),
}
# What HTTP wants beside these statuses.
PROBLEM_HEADERS = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "unsupported_coding": {"Accept-Encoding": "gzip"},
    "busy": {"Retry-After": "5"},
}


def dump_problem(error: Error) -> dict[str, Any]:
    status, title = PROBLEMS[error.code]
    extras = {
        "offset": error.offset,
        "line": error.line,
        "verdict": error.verdict,
        "origin_status": error.status if isinstance(error, OriginError) else None,
    }
    present = {name: value for name, value in extras.items() if value is not None}
    return {"title": title, "status": status, "code": error.code, "detail": error.detail} | present
