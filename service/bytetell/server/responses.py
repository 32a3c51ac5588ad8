"""JSON on the wire."""

import json
from typing import Any

from flask import Response

from bytetell.results import encode_json


def as_json(document: object) -> Any:
    """The plain dictionaries and lists that a client would read."""
    return json.loads(encode_json(document))


def json_response(document: object, status: int = 200, content_type: str = "application/json") -> Response:
    return Response(encode_json(document) + b"\n", status, content_type=content_type)
