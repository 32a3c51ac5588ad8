"""The routes that need no token: probes, metrics, the contract and its page, and the explorer."""

from pathlib import Path

from flask import Blueprint, Response, send_from_directory
from flask_swagger_ui import get_swaggerui_blueprint
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from bytetell.server.openapi import openapi_yaml
from bytetell.server.readiness import check_detector
from bytetell.server.responses import json_response
from bytetell.server.telemetry import exposition

_EXPLORER = Path(__file__).with_name("explorer")
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_OWN_RESOURCES = f"{_NOTHING_ELSE}; connect-src 'self'; img-src 'self' data:"
_EXPLORER_POLICY = f"{_OWN_RESOURCES}; script-src 'self'; style-src 'self'"
# Swagger UI starts from an inline script and styles its elements inline.
_DOCS_POLICY = f"{_OWN_RESOURCES}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"

pages = Blueprint("pages", __name__)

docs: Blueprint = get_swaggerui_blueprint(
    "/docs",
    "/openapi.yaml",
    # Unset, the first calls an outside service and the second puts the Host header into the script.
    config={"validatorUrl": None, "oauth2RedirectUrl": None, "app_name": "bytetell", "layout": "BaseLayout"},
)


# The blueprint's own rule ends in a slash, which makes a wrong method on /docs a 404.
docs.add_url_rule("", "show")


@docs.after_request
def _confine_docs(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _DOCS_POLICY
    return response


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


@pages.get("/")
@pages.get("/explorer/<name>")
def explorer(name: str = "index.html") -> Response:
    response = send_from_directory(_EXPLORER, name)
    response.headers["Content-Security-Policy"] = _EXPLORER_POLICY
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
