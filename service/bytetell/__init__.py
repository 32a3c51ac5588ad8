"""Tells how a file is encoded, with a confidence that is a probability, and converts it to UTF-8."""

from bytetell.errors import Error
from bytetell.library import (
    convert,
    convert_many,
    decode,
    detect,
    detect_many,
    detect_stream,
    mend_values,
    open_text,
    release,
    review,
    ungarble,
)
from bytetell.results import Held, Result, Value
from bytetell.verdict import Verdict

__all__ = [
    "Error",
    "Held",
    "Result",
    "Value",
    "Verdict",
    "convert",
    "convert_many",
    "decode",
    "detect",
    "detect_many",
    "detect_stream",
    "mend_values",
    "open_text",
    "release",
    "review",
    "ungarble",
]
