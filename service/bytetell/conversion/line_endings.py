"""Gives every line of UTF-8 text the same ending."""

from collections.abc import Iterable, Iterator
from typing import Literal

_NEXT_LINE = "\u0085".encode()


def rewrite(chunks: Iterable[bytes], mode: Literal["lf", "crlf"], *, next_line: bool) -> Iterator[bytes]:
    """Ends with `mode` each line that ends in CR, LF or CR LF, and with `next_line` in EBCDIC's NL too."""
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


def _rewritten(text: bytes, mode: Literal["lf", "crlf"], next_line: bool) -> bytes:
    if next_line:
        text = text.replace(_NEXT_LINE, b"\n")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text.replace(b"\n", b"\r\n") if mode == "crlf" else text
