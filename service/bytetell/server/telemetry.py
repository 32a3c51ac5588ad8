"""One log line for each request, and the metrics. File contents, tokens and queries reach neither."""

import re
import time
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import structlog
from flask import Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from bytetell.server.logs import REQUEST_ID, new_request_id
from bytetell.verdict import Verdict

_USABLE_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
# From a small file's millisecond to a large upload's ten minutes.
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)

_REQUESTS = Counter("bytetell_requests", "Requests answered.", ["route", "status"])
_LATENCY = Histogram(
    "bytetell_request_duration_seconds", "Time until the answer starts.", ["route"], buckets=_BUCKETS
)
_VERDICTS = Counter("bytetell_verdicts", "Verdicts, by encoding or as binary or empty.", ["encoding"])
_WEAK_VERDICTS = Counter("bytetell_weak_verdicts", "Verdicts marked weak.")
_NOTES = Counter("bytetell_notes", "Verdicts that have a note, by its code.", ["code"])

log = structlog.get_logger()


@dataclass
class _Record:
    request_id: str
    start: float = field(default_factory=time.perf_counter)
    facts: dict[str, Any] = field(default_factory=dict)


@cache
def _series(metric: Counter | Histogram, *labels: object) -> Any:
    return metric.labels(*labels)


def start_request() -> None:
    given = request.environ.get("HTTP_X_REQUEST_ID", "")
    g.record = _Record(given if _USABLE_ID.fullmatch(given) else new_request_id())


def record(**facts: object) -> None:
    """Adds to this request's log line."""
    g.record.facts.update(facts)


def note_codes(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(note.code for note in verdict.notes))


def record_verdict(verdict: Verdict) -> None:
    encoding = verdict.encoding or verdict.kind
    _series(_VERDICTS, encoding).inc()
    if verdict.weak:
        _WEAK_VERDICTS.inc()
    codes = note_codes(verdict)
    for code in codes:
        _series(_NOTES, code).inc()
    if request.endpoint != "v1.detect_batch":
        record(encoding=encoding, confidence=verdict.confidence, bytes=verdict.sample.bytes, notes=codes)


def finish_request(response: Response) -> Response:
    current: _Record = g.record
    seconds = time.perf_counter() - current.start
    # The route, not the path: a caller cannot then make up label values, or put a secret in the log.
    route = rule.rule if (rule := request.url_rule) else "unmatched"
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
