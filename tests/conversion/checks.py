"""Ways to convert, and to garble, that the tests share."""

import io
from typing import NamedTuple

import pytest

import bytetell

MEND = {"errors": "repair", "ungarble": True, "min_confidence": 0}
UNATTENDED = {**MEND, "min_confidence": 0.95, "fail_on": "damage"}


class Converted(NamedTuple):
    text: str
    verdict: bytetell.Verdict


def converted(source, **options):
    verdict = bytetell.convert(source, target := io.BytesIO(), **options)
    return Converted(target.getvalue().decode(), verdict)


def refusal(data, **options):
    target = io.BytesIO()
    with pytest.raises(bytetell.Error) as caught:
        bytetell.convert(io.BytesIO(data), target, **options)
    assert target.getvalue() == b""
    return caught.value


def text_unless_refused(data, **options):
    try:
        return bytetell.decode(data, **options)
    except bytetell.Error:
        return None


def outcome(case, **options):
    text = text_unless_refused(case.data, **options)
    return "refused" if text is None else "right" if case.accepts(text) else "wrong"


def misread(text, *pages, written_in="utf-8"):
    """`text` after each of the pages has misread it. As on Windows, an unassigned byte becomes a control."""
    for page in pages:
        text = "".join(bytes([byte]).decode(page, "ignore") or chr(byte) for byte in text.encode(written_in))
        written_in = "utf-8"
    return text


def known_fault(*values, reason):
    """A case with the right expectation, which bytetell does not meet yet."""
    return pytest.param(*values, marks=pytest.mark.xfail(strict=True, reason=reason))
