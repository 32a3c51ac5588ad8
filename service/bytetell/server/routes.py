"""The routes under /v1."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, replace

from flask import Blueprint, Response, current_app, request

from bytetell.encodings.catalogue import CATALOGUE
from bytetell.errors import Error
from bytetell.files.content import judge, prepare
from bytetell.options import Options
from bytetell.results import Result, encode_json
from bytetell.server.options import query_options, url_request
from bytetell.server.problems import dump_problem
from bytetell.server.responses import as_json, json_response
from bytetell.server.schemas import EncodingsSchema
from bytetell.server.settings import Settings
from bytetell.server.sources.body import request_body
from bytetell.server.sources.multipart import form_files, only_file
from bytetell.server.sources.transfer import Source, Transfer, TransferError
from bytetell.server.sources.turns import take_turns
from bytetell.server.sources.url import fetch
from bytetell.server.telemetry import note_codes, record_verdict
from bytetell.verdict import Verdict

MAX_JSON = 16 * 1024
# A batch's answer waits in memory until its last file is read. Only explanations come near this.
MAX_BATCH_ANSWER = 32 * 2**20
_FORM = "multipart/form-data"

v1 = Blueprint("v1", __name__, url_prefix="/v1")


def current_settings() -> Settings:
    settings: Settings = current_app.config["SETTINGS"]
    return settings


def upload_transfer(*, whole: bool, max_bytes: int | None = None) -> Transfer:
    settings = current_settings()
    whole_seconds = settings.transfer_timeout if whole else None
    return Transfer("too_slow", max_bytes or settings.max_body, settings.read_timeout, whole_seconds)


def _uploaded_files(transfer: Transfer) -> Iterator[Source]:
    return form_files(request_body(request, transfer), request.mimetype_params.get("boundary"))


def uploaded_file(transfer: Transfer) -> Source:
    """The body, whatever its type claims to be, or the one file of a multipart form."""
    if request.mimetype == _FORM:
        return only_file(_uploaded_files(transfer))
    return Source(request_body(request, transfer), request.mimetype_params.get("charset"))


def _with_charset(options: Options, source: Source) -> Options:
    return replace(options, charset=source.charset) if source.charset and options.charset is None else options


def _judge(source: Source, options: Options, transfer: Transfer) -> Verdict:
    options = _with_charset(options, source)
    verdict = judge(source.chunks, options, unpack_limit=transfer.max_bytes, pause=transfer.pause)
    record_verdict(verdict)
    return verdict


@v1.post("/detect")
def detect() -> Response:
    options = query_options(request.query_string, current_settings().fallback)
    transfer = upload_transfer(whole=options.scan == "full")
    return json_response(_judge(uploaded_file(transfer), options, transfer))


def _batch_result(file: Source, options: Options, transfer: Transfer) -> Result:
    try:
        return Result(file.filename, _judge(file, options, transfer))
    except TransferError:
        raise
    except Error as error:
        return Result(file.filename, error=error)


@v1.post("/detect/batch")
def detect_batch() -> Response:
    options = query_options(request.query_string, current_settings().fallback)
    if request.mimetype != _FORM:
        raise Error("broken_body", f"A batch must be sent as {_FORM}.")
    transfer = upload_transfer(whole=True)
    results = bytearray()
    for file in _uploaded_files(transfer):
        result = _batch_result(file, options, transfer)
        results += (b"," if results else b"") + encode_json(result.document(dump_problem))
        if len(results) > MAX_BATCH_ANSWER:
            raise Error(
                "too_large", f"The results are over {MAX_BATCH_ANSWER:,} bytes. Explain fewer files at once."
            )
        transfer.pause()
    return Response(b'{"results":[%b]}\n' % bytes(results), content_type="application/json")


def _json_body() -> object:
    body = b"".join(request_body(request, upload_transfer(whole=False, max_bytes=MAX_JSON)))
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise Error("broken_body", f"The body is not JSON: {error}.") from None


@v1.post("/detect/url")
def detect_url() -> Response:
    settings = current_settings()
    if not settings.url_fetch:
        raise Error("url_not_allowed", "This service fetches no URLs: BYTETELL_URL_FETCH is off.")
    for name in request.args:
        raise Error("invalid_option", f"Option {name!r} belongs in the JSON body, not in the query.")
    location, options = url_request(_json_body(), settings.fallback)
    whole_seconds = settings.transfer_timeout if options.scan == "full" else None
    transfer = Transfer("origin_too_slow", settings.max_body, settings.fetch_timeout, whole_seconds)
    # How many packed bytes hold a sample is not known beforehand.
    ranged = transfer.sample_only and not options.unpack
    with fetch(location, settings.url_allow, transfer, ranged=ranged) as (source, origin):
        return json_response(as_json(_judge(source, options, transfer)) | {"source": asdict(origin)})


@v1.post("/convert")
def convert() -> Response:
    settings = current_settings()
    options = query_options(request.query_string, settings.fallback, converting=True)
    # A raw body's length shows at once that it will not fit. A form is longer than its file.
    limit = settings.max_body if request.mimetype == _FORM else min(settings.max_body, settings.max_convert)
    source = uploaded_file(upload_transfer(whole=True, max_bytes=limit))
    with ExitStack() as spool:
        conversion = spool.enter_context(
            prepare(
                source.chunks,
                _with_charset(options, source),
                spool_limit=settings.max_convert,
                unpack_limit=settings.max_body,
                pause=take_turns,
            )
        )
        record_verdict(conversion.verdict)
        response = Response(conversion.chunks(), content_type="text/plain; charset=utf-8")
        response.headers["Bytetell-Encoding"] = conversion.verdict.encoding or "UTF-8"
        response.headers["Bytetell-Confidence"] = str(conversion.verdict.confidence)
        response.headers["Bytetell-Replaced"] = str(conversion.replaced)
        response.headers["Bytetell-Lost"] = str(conversion.lost)
        response.headers["Bytetell-Notes"] = ",".join(note_codes(conversion.verdict))
        response.call_on_close(spool.pop_all().close)
        return response


@v1.get("/encodings")
def encodings() -> Response:
    return json_response(EncodingsSchema().dump({"encodings": CATALOGUE}))
