"""The OpenAPI contract, built from the schemas. `python -m bytetell.server.openapi` prints it."""

import sys
from functools import cache
from itertools import groupby
from typing import Any

import yaml
from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema

from bytetell.server import examples, schemas
from bytetell.server.options import (
    ARCHIVE_QUERY,
    CONVERT_QUERY,
    CONVERT_URL_BODY,
    DETECT_QUERY,
    DETECT_URL_BODY,
    MEND_BODY,
)
from bytetell.server.problems import PROBLEM_HEADERS, PROBLEM_JSON, PROBLEMS, dump_problem
from bytetell.server.responses import as_json
from bytetell.version import __version__

Document = dict[str, Any]

_DESCRIPTION = (
    "Tells an ingestion pipeline how a file is encoded. Every error is application/problem+json with a "
    "stable `code`; any route may answer `not_found`, `method_not_allowed` or `internal_error`. "
    "Every answer has an X-Request-ID, which is the request's own if it sent one. "
    "Later releases may add fields and note codes."
)
_SENDING = (
    "With `scan=sample` the verdict is sent once 64 KB are in, and the rest is discarded, so the first "
    "65,537 bytes give the same verdict. In a form, a file is a part that has a filename, a field name such "
    "as `file`, `files[]` or `file2`, or more than 64 KB. Other fields are ignored, unless the form has no "
    "file. An option sent as a field is refused, and so is a second file, but a sample may end before either."
)
_FROM_URL = (
    "The JSON may be 16 KiB long. The scheme is http or https, certificates are verified, host names follow "
    "IDNA 2008, and up to 5 redirects are followed. Addresses that are not public are refused, unless the "
    "operator allows them. The path and query go out byte for byte, so presigned URLs work; only spaces, "
    "controls and characters beyond ASCII are percent-encoded. `user:password@` is sent as Basic "
    "authentication, to that origin alone. A sample is asked for as a range, and again without if that is "
    "refused. A gzip Content-Encoding is undone, another compression is a 502, and other values are ignored."
)
_BATCH = (
    "A file's own fault is that file's `error`. A fault of the upload fails the request. With `profile`, the "
    "files are one sender's and are judged together."
)
_ARCHIVE = (
    "The options apply to each member. With `unpack`, an inner archive gives way to its members, named as "
    "`inner.zip/a.csv`. A member that is damaged, encrypted, a link or a device, or named outside the "
    "archive, has its own `error`. Where a tar breaks off, the last result has an empty `filename`. The "
    "limits, also for the option `member`, are 10,000 members, five levels, and BYTETELL_MAX_BODY unpacked."
)
_CONVERSION = (
    "All of the input is checked before any output is sent. Keep reading: an answer that misses a deadline "
    "is cut. It then lacks its last chunk, or over HTTP/1.0 falls short of its Content-Length."
)
# Generators look for OpenAPI 3.1's `contentMediaType`, or still for 3.0's `format`.
_BYTES = {"type": "string", "format": "binary", "contentMediaType": "application/octet-stream"}
# Without these examples, Swagger UI sends the word "string" for a file that is not chosen.
_FILES = {"type": "array", "items": _BYTES | {"examples": [""]}, "examples": [[]]}
_TEXT = {"type": "string"}
_ANY_ROUTE = {"not_found", "method_not_allowed", "internal_error"}
_ANY_BODY = {
    "broken_body",
    "unauthorized",
    "too_slow",
    "too_large",
    "unsupported_coding",
    "invalid_option",
    "busy",
}
_ONE_FILE = _ANY_BODY | {"broken_archive", "no_candidate", "bad_member", "no_member", "no_space"}
_FETCHING = {"url_not_allowed", "origin_failed", "origin_too_slow"}
_CONVERTING = {"not_text", "low_confidence", "undecodable", "broken_records", "mixed_encodings", "has_note"}
_COUNT = {"type": "integer", "minimum": 0}
_CONVERSION_HEADERS = {
    "Bytetell-Encoding": ("The encoding that the input, or its largest part, was read in.", _TEXT),
    "Bytetell-Confidence": (
        "The probability that the output is right, after any repair and ungarbling.",
        {"type": "number", "minimum": 0, "maximum": 1},
    ),
    "Bytetell-Replaced": ("How many bytes were replaced or repaired.", _COUNT),
    "Bytetell-Lost": ("How many places became U+FFFD.", _COUNT),
    "Bytetell-Notes": ("The codes of the verdict's notes, comma-separated. Empty if it has none.", _TEXT),
}


def _form(name: str, schema: Document) -> Document:
    form = {"type": "object", "required": [name], "properties": {name: schema}}
    return {"multipart/form-data": {"schema": form}}


def _json(schema: Schema | type[Schema], example: object) -> Document:
    return {"application/json": {"schema": schema, "example": example}}


def _problems(codes: set[str]) -> Document:
    responses: Document = {}
    for status, group in groupby(
        [code for code in PROBLEMS if code in codes], lambda code: PROBLEMS[code].status
    ):
        alike = list(group)
        content = {"schema": schemas.ProblemSchema, "examples": {code: code for code in alike}}
        responses[str(status)] = {
            "description": " ".join(f"`{code}`: {PROBLEMS[code].title}." for code in alike),
            "content": {PROBLEM_JSON: content},
        }
        for code in alike:
            if headers := PROBLEM_HEADERS.get(code):
                responses[str(status)]["headers"] = {
                    name: {"schema": _TEXT, "example": value} for name, value in headers.items()
                }
    return responses


def _operation(name: str, summary: str, answer: Document, codes: set[str], **rest: Any) -> Document:
    if "unauthorized" in codes:
        rest["security"] = [{"token": []}, {}]
    responses = {"200": {"description": "OK", **answer}} | _problems(codes)
    return {"operationId": name, "summary": summary, **rest, "responses": responses}


def _upload(options: Schema, description: str, content: Document, *, required: bool = True) -> Document:
    body = {
        "description": f"{description} May be chunked, and have `Content-Encoding: gzip`.",
        "required": required,
        "content": content,
    }
    return {"parameters": [{"in": "query", "schema": options}], "requestBody": body}


def _posts() -> dict[str, Document]:
    raw = "The file's bytes, under any content type or none; or a form with one file."
    one_file = {"application/octet-stream": {"schema": _BYTES}} | _form("file", _BYTES)
    headers = {
        name: {"description": description, "required": True, "schema": schema}
        for name, (description, schema) in _CONVERSION_HEADERS.items()
    }
    learned = "Only with the option `profile`: that, with this input learned."
    headers["Bytetell-Profile"] = {"description": learned, "required": False, "schema": _TEXT}
    converted = {"headers": headers, "content": {"text/plain": {"schema": _TEXT, "example": examples.TEXT}}}
    return {
        "/v1/detect": _operation(
            "detect",
            "Tell how a file is encoded",
            {"content": _json(schemas.VerdictSchema, examples.VERDICT)},
            _ONE_FILE,
            description=_SENDING,
            **_upload(DETECT_QUERY, raw, one_file),
        ),
        "/v1/detect/url": _operation(
            "detectUrl",
            "Tell how the file at a URL is encoded",
            {"content": _json(schemas.UrlVerdictSchema, examples.URL_VERDICT)},
            _ONE_FILE | _FETCHING,
            description=_FROM_URL,
            requestBody={"required": True, "content": _json(DETECT_URL_BODY, examples.URL_REQUEST)},
        ),
        "/v1/detect/batch": _operation(
            "detectBatch",
            "Tell how each of many files is encoded",
            {"content": _json(schemas.BatchSchema, examples.BATCH)},
            _ANY_BODY | {"no_space"},
            description=_BATCH,
            **_upload(
                DETECT_QUERY,
                "Up to 1,000 files, under any field names.",
                _form("files", _FILES),
                required=False,  # a form with no files is an empty batch
            ),
        ),
        "/v1/detect/archive": _operation(
            "detectArchive",
            "Tell how each file in a zip or tar is encoded",
            {"content": _json(schemas.ArchiveSchema, examples.ARCHIVE)},
            _ANY_BODY | {"broken_archive", "no_space"},
            description=_ARCHIVE,
            **_upload(ARCHIVE_QUERY, "A zip or tar, compressed or not; or a form with one.", one_file),
        ),
        "/v1/convert": _operation(
            "convert",
            "Convert a whole file to UTF-8",
            converted,
            _ONE_FILE | _CONVERTING,
            description=_CONVERSION,
            **_upload(CONVERT_QUERY, raw, one_file),
        ),
        "/v1/convert/url": _operation(
            "convertUrl",
            "Convert the whole file at a URL to UTF-8",
            converted,
            _ONE_FILE | _FETCHING | _CONVERTING,
            description="Fetches as `/v1/detect/url` does, and answers as `/v1/convert` does.",
            requestBody={"required": True, "content": _json(CONVERT_URL_BODY, examples.CONVERT_URL_REQUEST)},
        ),
        "/v1/mend": _operation(
            "mend",
            "Mend a column of short texts",
            {"content": _json(schemas.ValuesSchema, examples.VALUES)},
            _ANY_BODY,
            requestBody={"required": True, "content": _json(MEND_BODY, examples.MEND_REQUEST)},
        ),
    }


def _gets() -> dict[str, Document]:
    def page(name: str, summary: str, media_type: str) -> Document:
        return _operation(name, summary, {"content": {media_type: {}}}, set())

    fine = {"content": _json(schemas.StatusSchema, {"status": "ok"})}
    return {
        "/v1/encodings": _operation(
            "listEncodings",
            "List the encodings and their names",
            {"content": _json(schemas.EncodingsSchema, examples.ENCODINGS)},
            _ANY_ROUTE | {"unauthorized"},
        ),
        "/healthz": _operation("health", "The process is alive", fine, set()),
        "/readyz": _operation("readiness", "The model is loaded and detects", fine, {"internal_error"}),
        "/metrics": page("metrics", "Prometheus metrics, summed over the workers", "text/plain"),
        "/openapi.yaml": page("contract", "This contract", "application/yaml"),
        "/docs": page("docs", "This contract as a page", "text/html"),
        "/": page("explorer", "The explorer", "text/html"),
    }


class _PlainDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # some generators cannot follow YAML's anchors


@cache
def openapi_yaml() -> str:
    info = {"description": _DESCRIPTION, "license": {"name": "MIT", "identifier": "MIT"}}
    spec = APISpec("bytetell", __version__, "3.1.0", [MarshmallowPlugin()], info=info)
    token = {"type": "http", "scheme": "bearer", "description": "Needed if BYTETELL_TOKEN is set."}
    spec.components.security_scheme("token", token)
    for error in examples.ERRORS:
        spec.components.example(error.code, {"value": as_json(dump_problem(error))})
    for method, operations in (("post", _posts()), ("get", _gets())):
        for path, operation in operations.items():
            spec.path(path, operations={method: operation})
    document = spec.to_dict()
    components = document["components"]["schemas"]
    components["Problem"]["properties"]["code"]["enum"] = list(PROBLEMS)
    for name, component in components.items():
        if name.endswith("Request"):
            component["additionalProperties"] = False
        else:
            component.pop("additionalProperties", None)  # later releases may add fields to an answer
    ordered = {key: document[key] for key in ("openapi", "info", "paths", "components")}
    text = yaml.dump(ordered, Dumper=_PlainDumper, sort_keys=False, allow_unicode=True, width=110)
    return f"# Generated from service/bytetell/server by `make openapi`.\n{text}"


if __name__ == "__main__":
    sys.stdout.buffer.write(openapi_yaml().encode())
