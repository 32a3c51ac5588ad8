"""Tells how a file is encoded, with a confidence that is a probability, and converts it to UTF-8."""

from bytetell.errors import Error
from bytetell.library import convert, detect, detect_stream
from bytetell.verdict import Verdict

__all__ = ["Error", "Verdict", "convert", "detect", "detect_stream"]
