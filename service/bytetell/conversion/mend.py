"""Mends text that is already decoded, by the same search as a conversion."""

import re

from bytetell.conversion.decode import MARK, render
from bytetell.detector.decide.pieces import safe_end
from bytetell.detector.decide.priors import Hints, priors_for
from bytetell.detector.decide.scans import BLOCK_SIZE
from bytetell.detector.decide.tracks import Stream
from bytetell.detector.facts import Place
from bytetell.detector.model import knowledge
from bytetell.encodings.catalogue import UTF8
from bytetell.kernel.counts import count_high, high_values
from bytetell.options import Options

_NO_OPTIONS = Options()


def ungarble(text: str) -> str:
    """`text` with its misreadings undone, such as `KÃ¶ln` for `Köln`. All other text is left alone."""
    if not isinstance(text, str):
        raise TypeError(f"ungarble mends a str, not {type(text).__name__}")
    if text.isascii():
        return text
    try:
        data = text.encode()
    except UnicodeEncodeError:  # lone surrogates stay, and the text between them is mended
        return re.sub("[^\ud800-\udfff]+", lambda stretch: ungarble(stretch[0]), text)
    mended = _mended(data).decode()
    return mended if data.startswith(MARK) else mended.lstrip("\ufeff")


def _mended(data: bytes) -> bytes:
    stream = Stream(priors_for(knowledge(), _NO_OPTIONS, Hints(), UTF8))
    blocks, at = [], 0
    while at < len(data):
        block = data[at : at + BLOCK_SIZE]
        block = block[: safe_end(block, UTF8)] if at + BLOCK_SIZE < len(data) else block
        at, labels = at + len(block), b""
        if high_bytes := count_high(block):
            labels = stream.follow(
                block, high_values(block), high_bytes, Place(0, 1), is_whole=block == data, is_open=False
            )
        blocks.append((block, labels))
    readings = [t.reading.as_it_is if t.reading.is_beyond_mending else t.reading for t in stream.tracks]
    if not any(reading.misreadings for reading in readings):
        return data
    return b"".join(render(block, labels, readings).utf8 if labels else block for block, labels in blocks)
