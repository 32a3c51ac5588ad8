"""JSON on the wire."""

import json

from flask import Response


def encode_json(document: object) -> bytes:
    # A lone surrogate, which a caller's JSON can bring into a message, becomes its JSON escape.
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def json_response(document: object, status: int = 200, content_type: str = "application/json") -> Response:
    return Response(encode_json(document) + b"\n", status, content_type=content_type)
