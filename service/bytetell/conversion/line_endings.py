"""Rewrites the line endings of UTF-8 text."""

from collections.abc import Iterable, Iterator
from typing import Literal

Mode = Literal["auto", "lf", "crlf"]

_NEXT_LINE = "\u0085".encode()


def rewrite(chunks: Iterable[bytes], mode: Mode, *, next_line: bool) -> Iterator[bytes]:
    """Ends each line with `mode`. With `next_line`, EBCDIC's NL counts as LF; `auto` changes only that."""
    held = b""
    for chunk in chunks:
        text = held + chunk
        # The next chunk may complete a CR LF, a CR NL or the two bytes of NL.
        whole = text.removesuffix(_NEXT_LINE[:1]).removesuffix(b"\r")
        held = text[len(whole) :]
        if whole:
            yield _rewritten(whole, mode, next_line)
    if held:
        yield _rewritten(held, mode, next_line)


def _rewritten(text: bytes, mode: Mode, next_line: bool) -> bytes:
    if next_line:
        text = text.replace(_NEXT_LINE, b"\n")
    if mode != "auto" and b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\n", b"\r\n") if mode == "crlf" else text
