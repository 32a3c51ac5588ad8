"""Bytes in, Verdict out. The detector knows no HTTP, no environment, and no file but its own."""

from bytetell.detector.facts import SAMPLE_SIZE
from bytetell.detector.pipeline import examine

__all__ = ["SAMPLE_SIZE", "examine"]
