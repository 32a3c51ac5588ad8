"""The contract's examples. They are fixed, so that a new model does not change openapi.yaml."""

from bytetell.encodings.catalogue import WINDOWS_1252
from bytetell.errors import Error
from bytetell.results import Value
from bytetell.server.problems import dump_problem
from bytetell.server.responses import as_json
from bytetell.server.sources.body import unsupported_coding
from bytetell.server.sources.transfer import OriginError
from bytetell.verdict import Alternative, LineEndings, Note, Sample, Text, Verdict

TEXT = "café au lait\r\n"
_VERDICT = Verdict(
    kind="text",
    encoding=WINDOWS_1252.name,
    label="Windows-1252 or ISO 8859-1",
    names=WINDOWS_1252.names,
    confidence=0.997,
    weak=True,
    basis="statistics",
    language="fr",
    equivalents=("ISO-8859-1", "ISO-8859-15"),
    alternatives=(Alternative("macintosh", 0.002),),
    bom=None,
    declared=None,
    format=None,
    notes=(Note("few_high_bytes", "info", "Only 1 byte is above 7F.", count=1, offset=3, line=1),),
    sample=Sample(bytes=14, complete=True),
    text=Text(1, 12, 12, high_bytes=1, tabs=0, form_feeds=0, line_endings=LineEndings(lf=0, crlf=1, cr=0)),
)
VERDICT = as_json(_VERDICT)

_URL = "https://files.example/menu.txt"
URL_REQUEST = {"url": f"{_URL}?signature=abc", "fallback": "windows-1252"}
CONVERT_URL_REQUEST = {"url": _URL, "errors": "repair", "min_confidence": 0.95}
URL_VERDICT = VERDICT | {
    "source": {"url": _URL, "status": 206, "content_type": "text/plain", "filename": None}
}

_BROKEN_ARCHIVE = Error("broken_archive", "The gzip data is cut off before its end.")
BATCH = {
    "results": [
        {"filename": "menu.txt", "verdict": VERDICT, "error": None},
        {"filename": "orders.csv.gz", "verdict": None, "error": dump_problem(_BROKEN_ARCHIVE)},
    ]
}
_BAD_MEMBER = Error("bad_member", "The member is encrypted.")
ARCHIVE = {
    "filename_encoding": {"encoding": "IBM437", "confidence": 0.98},
    "results": [
        {"filename": "café/menu.txt", "verdict": VERDICT, "error": None},
        {"filename": "wages.csv", "verdict": None, "error": dump_problem(_BAD_MEMBER)},
    ],
}
MEND_REQUEST = {"values": ["KÃ¶ln", "Zürich", None]}
VALUES = {
    "values": [
        Value("mended", "Köln", "Köln", 0.9991, 0)._asdict(),
        Value("clean", "Zürich", "Zürich", 1.0, 0)._asdict(),
        Value("clean", None, None, 1.0, 0)._asdict(),
    ]
}
ENCODINGS = {
    "encodings": [{"encoding": WINDOWS_1252.name, "names": VERDICT["names"], "languages": ["de", "fr"]}]
}

ERRORS = (
    Error("broken_body", "The body ended after 1,024 of 4,096 bytes."),
    _BROKEN_ARCHIVE,
    Error("unauthorized", "The service needs its bearer token."),
    Error("url_not_allowed", "localhost has no public address, and BYTETELL_URL_ALLOW does not list it."),
    Error("not_found", "Nothing is at /v1/encoding."),
    Error("method_not_allowed", "/v1/detect takes OPTIONS, POST, not GET."),
    Error("too_slow", "The sample did not arrive within 30 s."),
    Error("too_large", "A batch may have at most 1,000 files."),
    unsupported_coding(),
    Error("invalid_option", "Option 'fallback': 'cp9999' is not an encoding that bytetell knows."),
    Error("no_candidate", "No allowed encoding can read the input."),
    Error("not_text", "The input is binary."),
    Error("low_confidence", "The confidence is 0.997, below min_confidence.", verdict=_VERDICT),
    Error("undecodable", "Byte E9 at offset 3, in line 1, is not UTF-8.", offset=3, line=1),
    Error("mixed_encodings", "The input has parts in windows-1252 and windows-1251.", offset=5120, line=301),
    Error("has_note", "It has the note few_high_bytes.", verdict=_VERDICT, offset=3, line=1),
    Error("broken_records", "The input has 250 bytes, which is no whole number of records of 80."),
    _BAD_MEMBER,
    Error("no_member", "The archive has no member 'b.csv'. It holds 'a.csv'."),
    Error("internal_error", "The service's log has the cause."),
    OriginError("The origin answered with status 404.", 404),
    Error("busy", "The service is working on as many long jobs as it may. Try again shortly."),
    Error("origin_too_slow", "The sample did not arrive within 10 s."),
    Error("no_space", "There is no room for the temporary file."),
)
