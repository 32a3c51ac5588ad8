"""Recognises JSON and JSON Lines. Parsing it all would cost more than the detection, and samples are cut."""

from bytetell.detector.sniff.labels import HEADER
from bytetell.detector.sniff.patterns import UTF8_MARKS, lazy, skip

_BLANK = lazy(UTF8_MARKS + rb"\s*")
_STRING = rb'"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*'
_ITEM = lazy(
    rb"[\[\s]*(?:(?P<member>\{\s*%s\"\s*:)|(?:%s\"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|\{\s*\}|\])"
    rb"[\]\s]*(?:,|(?<=[\r\n])(?=[\[{])|\Z))" % (_STRING, _STRING)
)
_CUT_STRING = lazy(rb"[\[\s]*%s\\?\Z" % _STRING)
_OPENING = lazy(UTF8_MARKS + rb'\s*(?:(?P<bracket>[\[{])|%s"\s*\Z)' % _STRING)
_IN_FIRST_LINES = lazy(rb'(?!\s*<[!?A-Za-z])(?:.*+\n)??.*?\{\s?"{1,2}[\w @$.-]{1,64}"{1,2}:')
_ENOUGH_ITEMS = 5  # more than a log line's "[1, 2] ..." is likely to have


def is_json(text: bytes) -> bool:
    """Whether text that opens with a bracket has an object's member, or goes on as an array for a while."""
    start = skip(_BLANK, text, 0)
    for _ in range(_ENOUGH_ITEMS):
        item = _ITEM().match(text, start, HEADER)
        if not item:
            return len(text) > HEADER and bool(_CUT_STRING().match(text, start, HEADER))
        start = item.end()
        if item["member"] or start == min(len(text), HEADER):
            break
    return True


def has_json(text: bytes) -> bool:
    """Whether it is JSON, or has an object in one of its first two lines, as a log or a table may."""
    opening = _OPENING().match(text)
    if opening and (not opening["bracket"] or is_json(text)):
        return True
    return bool(_IN_FIRST_LINES().match(text, 0, HEADER))
