"""Answers that can be large. They are sent from a spool, under deadlines, and a cut is logged."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Response, request

from bytetell.conversion import Conversion
from bytetell.conversion.spool import Spool
from bytetell.results import Result, encode_json
from bytetell.server.capacity import Job
from bytetell.server.problems import dump_problem
from bytetell.server.sources.transfer import Transfer
from bytetell.server.telemetry import note_codes, record_cut, record_results
from bytetell.streams import pausing

_HTTP_1_0 = re.compile(r"(?:^|[,/ ])1\.0(?: |$)")
# The results of a small batch stay in memory, so that they never wait for the spool budget.
_UNBUDGETED_RESULTS = 256 * 1024


class _Download(Response):
    """Writes its own body, where WSGI's usual iteration would hide from us why a write failed."""

    def __init__(self, chunks: Iterator[bytes], transfer: Transfer, content_type: str) -> None:
        first = next(chunks, b"")  # until here, a failure can still be answered with a problem
        super().__init__(chain([first], chunks), content_type=content_type)
        self._transfer = transfer

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        write = start_response(self.status, self.headers.to_wsgi_list())
        try:
            self._transfer.push(self.iter_encoded(), write)
        except Exception as cause:
            record_cut(cause)
            raise ConnectionAbortedError from None  # the worker then closes without a last chunk
        return ()


def _lacks_chunks() -> bool:
    """Whether the answer goes over HTTP/1.0, here or beyond a proxy. There, a cut looks like the end."""
    return bool(_HTTP_1_0.search(f"{request.environ['SERVER_PROTOCOL']} {request.headers.get('Via', '')}"))


def conversion_response(conversion: Conversion, transfer: Transfer) -> Response:
    # Measuring the output takes a pass of its own, so it is done only where nothing else shows a cut.
    length = sum(map(len, pausing(conversion.chunks(), transfer.pause))) if _lacks_chunks() else None
    response = _Download(conversion.chunks(), transfer, "text/plain; charset=utf-8")
    if length is not None:
        response.content_length = length
    response.headers.update(
        {
            "Content-Disposition": 'attachment; filename="converted.txt"',
            "Bytetell-Encoding": conversion.verdict.encoding or "UTF-8",
            "Bytetell-Confidence": str(conversion.verdict.confidence),
            "Bytetell-Replaced": str(conversion.replaced),
            "Bytetell-Lost": str(conversion.lost),
            "Bytetell-Notes": ",".join(note_codes(conversion.verdict)),
        }
    )
    if conversion.verdict.profile:
        response.headers["Bytetell-Profile"] = conversion.verdict.profile
    return response


def _results_json(results: Iterable[Result], others: dict[str, object]) -> Iterator[bytes]:
    """`{**others, "results": [...]}`, a result at a time."""
    yield encode_json(others | {"results": []}).removesuffix(b"]}")
    for number, result in enumerate(record_results(results)):
        yield (b"," if number else b"") + encode_json(result.document(dump_problem))
    yield b"]}\n"


def results_response(results: Iterable[Result], job: Job, transfer: Transfer, **others: object) -> Response:
    """Gathers every result before it answers, so that a late fault of the upload still gets its status."""

    def reserve(size: int) -> None:
        if spool.size > _UNBUDGETED_RESULTS:
            job.reserve(size)

    spool = job.held.enter_context(closing(Spool(None, reserve)))
    for _ in spool.record(_results_json(results, others)):
        transfer.pause()
    response = _Download(spool.blocks(0, spool.size), transfer, "application/json")
    response.content_length = spool.size
    return response
