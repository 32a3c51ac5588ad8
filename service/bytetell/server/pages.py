"""The routes that need no token: probes, metrics, the contract and its page, and the explorer."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, render_template, request, send_from_directory
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from bytetell.server.openapi import openapi_yaml
from bytetell.server.readiness import check_detector
from bytetell.server.responses import json_response
from bytetell.server.telemetry import exposition

_EXPLORER = Path(__file__).with_name("explorer")
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_OWN_RESOURCES = f"{_NOTHING_ELSE}; connect-src 'self'; img-src 'self' data:"
_EXPLORER_POLICY = f"{_OWN_RESOURCES}; script-src 'self'; style-src 'self'"
# Swagger UI styles its elements inline.
_DOCS_POLICY = f"{_OWN_RESOURCES}; script-src 'self'; style-src 'self' 'unsafe-inline'"
# Only its files are used: the package's own page has absolute addresses, which fail under a path prefix.
_SWAGGER_UI = Path(flask_swagger_ui.__file__).with_name("dist")

pages = Blueprint("pages", __name__, template_folder=_EXPLORER)


@pages.get("/healthz")
def healthz() -> Response:
    return json_response({"status": "ok"})


@pages.get("/readyz")
def readyz() -> Response:
    check_detector()
    return healthz()


@pages.get("/metrics")
def metrics() -> Response:
    return Response(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


@pages.get("/openapi.yaml")
def contract() -> Response:
    return Response(openapi_yaml(), content_type="application/yaml")


@pages.get("/docs")
def docs() -> Response:
    page = render_template("docs.html", root="../" if request.path.endswith("/") else "")
    return Response(page, headers={"Content-Security-Policy": _DOCS_POLICY})


@pages.get("/docs/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
def swagger_ui(name: str) -> Response:
    return send_from_directory(_SWAGGER_UI, name)


@pages.get("/")
@pages.get("/explorer/<name>")
def explorer(name: str = "index.html") -> Response:
    response = send_from_directory(_EXPLORER, name)
    response.headers["Content-Security-Policy"] = _EXPLORER_POLICY
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
