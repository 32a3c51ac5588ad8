"""The Flask application: the routes, the token check, and a problem for every error."""

import hmac

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from bytetell.errors import Error
from bytetell.server.capacity import Capacity
from bytetell.server.context import current_settings, end_job
from bytetell.server.pages import pages
from bytetell.server.problems import PROBLEM_HEADERS, PROBLEM_JSON, dump_problem
from bytetell.server.responses import json_response
from bytetell.server.routes import v1
from bytetell.server.settings import Settings
from bytetell.server.sources.turns import REQUESTS
from bytetell.server.spools import SpoolBudget
from bytetell.server.telemetry import finish_request, record, record_error, start_metrics, start_request


def _check_token() -> None:
    token = current_settings().token
    if token and request.path.startswith("/v1/"):
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
            raise Error("unauthorized", "Send the service's token as 'Authorization: Bearer <token>'.")


def _refuse(error: Error) -> Response:
    REQUESTS.take_turns()  # the deadlines of a whole crowd can strike at once
    record_error(error)
    problem = dump_problem(error)
    response = json_response(problem, problem["status"], PROBLEM_JSON)
    response.headers.update(PROBLEM_HEADERS.get(error.code, {}))
    return response


def _refuse_for_flask(error: HTTPException) -> Response:
    if isinstance(error, NotFound):
        return _refuse(Error("not_found", f"Nothing is at {request.path}. The routes are listed at /docs."))
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = _refuse(
            Error("method_not_allowed", f"{request.path} takes {allowed}, not {request.method}.")
        )
        response.headers["Allow"] = allowed
        return response
    return _refuse(Error("broken_body", str(error.description)))


def _own_up(error: Exception) -> Response:
    record(exc_info=error)
    return _refuse(
        Error("internal_error", "The service's log has the cause, under this answer's X-Request-ID.")
    )


def _forbid_sniffing(response: Response) -> Response:
    # Converted text is the caller's own, and must never be taken for a page.
    response.headers.add("X-Content-Type-Options", "nosniff")
    return response


def create_app(settings: Settings, spools: SpoolBudget | None = None) -> Flask:
    """`spools` is the budget that this worker shares with others, if there are any."""
    app = Flask("bytetell", static_folder=None)
    app.config["SETTINGS"] = settings
    app.config["CAPACITY"] = Capacity(settings, spools or SpoolBudget(settings.spool_budget))
    start_metrics()
    # A redirect would make a client send its upload again, or drop it.
    app.url_map.strict_slashes = app.url_map.merge_slashes = False
    app.before_request(start_request)
    if settings.token:
        app.before_request(_check_token)
    app.after_request(finish_request)
    app.after_request(_forbid_sniffing)
    app.teardown_request(end_job)
    app.register_error_handler(Error, _refuse)
    app.register_error_handler(HTTPException, _refuse_for_flask)
    app.register_error_handler(Exception, _own_up)
    for blueprint in (v1, pages):
        app.register_blueprint(blueprint)
    return app
