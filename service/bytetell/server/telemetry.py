"""One log line for each request, and the metrics. File contents, tokens and queries reach neither."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, get_args

import structlog
from flask import Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from bytetell.errors import Error
from bytetell.results import Result
from bytetell.server.logs import REQUEST_ID, new_request_id
from bytetell.server.problems import PROBLEMS
from bytetell.verdict import NoteCode, Verdict

_USABLE_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
_NO_ROUTE = "unmatched"
# From a small file's millisecond to a large upload's ten minutes.
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)

_REQUESTS = Counter("bytetell_requests", "Requests answered.", ["route", "status"])
_LATENCY = Histogram(
    "bytetell_request_duration_seconds", "Time until the answer starts.", ["route"], buckets=_BUCKETS
)
_VERDICTS = Counter("bytetell_verdicts", "Verdicts, by encoding or as binary or empty.", ["encoding"])
_WEAK_VERDICTS = Counter("bytetell_weak_verdicts", "Verdicts marked weak.")
_NOTES = Counter("bytetell_notes", "Verdicts that have a note, by its code.", ["code"])
_ERRORS = Counter("bytetell_errors", "Refusals and cut answers, those of a batch's files too.", ["code"])

log = structlog.get_logger()


@dataclass
class _Record:
    request_id: str
    start: float = field(default_factory=time.perf_counter)
    facts: dict[str, Any] = field(default_factory=dict)


@cache
def _series(metric: Counter | Histogram, *labels: object) -> Any:
    return metric.labels(*labels)


def start_metrics() -> None:
    """Starts every code's count at zero. Prometheus would not see the first event as an increase."""
    for metric, codes in ((_ERRORS, PROBLEMS), (_NOTES, get_args(NoteCode))):
        for code in codes:
            _series(metric, code)


def start_request() -> None:
    given = request.environ.get("HTTP_X_REQUEST_ID", "")
    g.record = _Record(given if _USABLE_ID.fullmatch(given) else new_request_id())


def record(**facts: object) -> None:
    """Adds to this request's log line."""
    g.record.facts.update(facts)


def note_codes(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(note.code for note in verdict.notes))


def _count_verdict(verdict: Verdict) -> list[str]:
    """Returns its note codes."""
    _series(_VERDICTS, verdict.encoding or verdict.kind).inc()
    if verdict.weak:
        _WEAK_VERDICTS.inc()
    codes = note_codes(verdict)
    for code in codes:
        _series(_NOTES, code).inc()
    return codes


def record_verdict(verdict: Verdict) -> None:
    record(
        encoding=verdict.encoding or verdict.kind,
        confidence=verdict.confidence,
        bytes=verdict.sample.bytes,
        notes=_count_verdict(verdict),
    )


def record_error(error: Error) -> None:
    _series(_ERRORS, error.code).inc()
    record(code=error.code)
    if error.verdict:
        record_verdict(error.verdict)


def record_results(results: Iterable[Result]) -> Iterator[Result]:
    """Passes a batch's results on, counting them."""
    errors = 0
    notes: set[str] = set()
    record(files=0, errors=0, notes=[])
    for files, result in enumerate(results, 1):
        if result.verdict:
            notes.update(_count_verdict(result.verdict))
        if result.error:
            errors += 1
            _series(_ERRORS, result.error.code).inc()
        record(files=files, errors=errors, notes=sorted(notes))
        yield result


def record_cut(cause: Exception) -> None:
    """Logs that an answer was not sent to its end. The request's own line was written when it began."""
    facts: dict[str, object] = {"request_id": g.record.request_id, "route": _route()}
    if isinstance(cause, ConnectionError):
        log.info("client left", **facts)
    elif isinstance(cause, Error | TimeoutError):
        _series(_ERRORS, "too_slow").inc()
        log.warning("answer cut", code="too_slow", **facts)
    else:
        _series(_ERRORS, "internal_error").inc()
        log.error("answer cut", code="internal_error", exc_info=cause, **facts)


def record_unparsed(error: Error, status: int) -> str:
    """Logs and counts a request that never reached the application. Returns its new id."""
    request_id = new_request_id()
    _series(_ERRORS, error.code).inc()
    _series(_REQUESTS, _NO_ROUTE, status).inc()
    log.info("request", request_id=request_id, status=status, code=error.code)
    return request_id


def _route() -> str:
    """The route, not the path: a caller cannot then make up label values, or put a secret in the log."""
    return rule.rule if (rule := request.url_rule) else _NO_ROUTE


def finish_request(response: Response) -> Response:
    current: _Record = g.record
    seconds = time.perf_counter() - current.start
    route = _route()
    _series(_REQUESTS, route, response.status_code).inc()
    _series(_LATENCY, route).observe(seconds)
    log.info(
        "request",
        request_id=current.request_id,
        method=request.method,
        route=route,
        status=response.status_code,
        duration_ms=round(seconds * 1000, 2),
        **current.facts,
    )
    response.headers.add(REQUEST_ID, current.request_id)
    return response


def exposition() -> bytes:
    """The sums over all workers, past and present, in Prometheus's text format."""
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
