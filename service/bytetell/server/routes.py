"""The routes under /v1."""

import io
from collections.abc import Generator
from contextlib import closing
from typing import IO, cast

from flask import Blueprint, Response, request

from bytetell.conversion.values import mend_values
from bytetell.detector import examine
from bytetell.encodings.catalogue import CATALOGUE
from bytetell.errors import Error
from bytetell.files.archives import Limits, open_archive
from bytetell.files.content import content_of, prepare
from bytetell.files.rewindable import Rewindable
from bytetell.options import Options
from bytetell.results import encode_json
from bytetell.server import inputs
from bytetell.server.batches import File, batch_response
from bytetell.server.capacity import Job
from bytetell.server.context import current_settings, start_job
from bytetell.server.downloads import conversion_response
from bytetell.server.options import archive_options, query_options
from bytetell.server.responses import as_json, json_response
from bytetell.server.schemas import EncodingsSchema
from bytetell.server.sources.transfer import Source, Transfer
from bytetell.server.sources.turns import in_thread
from bytetell.server.telemetry import record_verdict
from bytetell.streams import pausing
from bytetell.verdict import Verdict

# A zip's list of members is read in one step, during which the worker does nothing else.
MAX_MEMBERS = 10_000
_VALUES_A_STEP = 2000

v1 = Blueprint("v1", __name__, url_prefix="/v1")


def _limits() -> Limits:
    return Limits(MAX_MEMBERS, current_settings().max_body)


def _content(source: Source, options: Options, transfer: Transfer, job: Job) -> Generator[bytes]:
    chunks, room = inputs.room_to_unpack(source, options, job)
    with room:
        yield from content_of(chunks, options, _limits(), job.reserve, transfer.pause)


def _judge(source: Source, options: Options, transfer: Transfer, job: Job | None) -> Verdict:
    if not job:
        return examine(source.chunks, inputs.with_charset(options, source))
    with closing(_content(source, options, transfer, job)) as content:
        return examine(content, inputs.with_charset(options, source))


@v1.post("/detect")
def detect() -> Response:
    options = query_options(request.query_string, current_settings().fallback)
    job = start_job(long=True) if inputs.is_long(options) else None
    transfer = inputs.upload_transfer(job, whole=inputs.reads_all(options))
    verdict = _judge(inputs.uploaded_file(transfer), options, transfer, job)
    record_verdict(verdict)
    return json_response(verdict)


@v1.post("/detect/url")
def detect_url() -> Response:
    location, options = inputs.requested_url()
    job = start_job(long=inputs.is_long(options))
    whole, limit = inputs.reads_all(options), current_settings().max_body
    with inputs.fetched_file(location, job, whole=whole, max_bytes=limit) as (source, transfer, origin):
        verdict = _judge(source, options, transfer, job)
    record_verdict(verdict)
    return json_response(as_json(verdict) | {"source": origin})


@v1.post("/detect/batch")
def detect_batch() -> Response:
    options = query_options(request.query_string, current_settings().fallback)
    if request.mimetype != inputs.FORM:
        raise Error("broken_body", f"A batch must be sent as {inputs.FORM}.")
    job = start_job(long=inputs.is_long(options) or options.explain or bool(options.profile))
    transfer = inputs.upload_transfer(job, whole=True)
    files = (
        File(each.filename, _content(each, options, transfer, job), inputs.with_charset(options, each))
        for each in inputs.uploaded_files(transfer)
    )
    return batch_response(files, options, job, transfer)


@v1.post("/detect/archive")
def detect_archive() -> Response:
    settings = current_settings()
    options, filename_encoding = archive_options(request.query_string, settings.fallback)
    job = start_job(long=True)
    source, transfer = inputs.spooled_upload(job, settings.spool_budget)
    file = Rewindable(source.chunks, job.reserve)
    job.held.callback(in_thread, file.close)
    file.seek(0, io.SEEK_END)  # takes in the whole upload, so that a slow one does not hold a large window
    opening = open_archive(
        cast(IO[bytes], file),
        options,
        limits=_limits(),
        filename_encoding=filename_encoding,
        pause=transfer.pause,
        reserve=job.reserve,
    )
    with job.capacity.large_window(), opening as archive:
        files = (File(each.name, each.content(), options) for each in archive.members())
        return batch_response(files, options, job, transfer, filename_encoding=archive.filename_encoding)


def _convert(source: Source, options: Options, transfer: Transfer, job: Job) -> Response:
    settings = current_settings()
    chunks, room = inputs.room_to_unpack(source, options, job)
    preparing = prepare(
        chunks,
        inputs.with_charset(options, source),
        spool_limit=settings.max_convert,
        limits=_limits(),
        reserve=job.reserve,
        pause=transfer.pause,
    )
    with room:
        conversion = job.held.enter_context(preparing)
    record_verdict(conversion.verdict)
    return conversion_response(conversion, transfer)


@v1.post("/convert")
def convert() -> Response:
    settings = current_settings()
    options = query_options(request.query_string, settings.fallback, converting=True)
    job = start_job(long=True)
    source, transfer = inputs.spooled_upload(job, settings.largest_conversion)
    return _convert(source, options, transfer, job)


@v1.post("/convert/url")
def convert_url() -> Response:
    location, options = inputs.requested_url(converting=True)
    job = start_job(long=True)
    limit = current_settings().largest_conversion
    with inputs.fetched_file(location, job, whole=True, max_bytes=limit) as (source, transfer, _):
        return _convert(source, options, transfer, job)


@v1.post("/mend")
def mend() -> Response:
    values, options, transfer = inputs.requested_values(start_job(long=True))
    results = mend_values(values, options, transfer.pause)
    # In steps, and never joined: the answer is several times as large as the request.
    chunks = [b'{"values":[']
    for at in pausing(range(0, len(results), _VALUES_A_STEP), transfer.pause):
        step = encode_json([value._asdict() for value in results[at : at + _VALUES_A_STEP]])
        chunks.append(b"," * bool(at) + step[1:-1])
    return Response([*chunks, b"]}\n"], content_type="application/json")


@v1.get("/encodings")
def encodings() -> Response:
    return json_response(EncodingsSchema().dump({"encodings": CATALOGUE}))
