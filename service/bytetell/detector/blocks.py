"""Cuts a stream into the blocks of a full scan, and counts their bytes."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from bytetell.detector.evidence import SAMPLE_SIZE
from bytetell.encodings.catalogue import Encoding

BLOCK_SIZE = 4 * SAMPLE_SIZE  # large enough that the cost of a NumPy call no longer counts


def blocks_of(chunks: Iterable[bytes], layout: Encoding) -> Iterator[bytes]:
    """Cuts where the bytes alone say, so that chunking cannot matter: after a line if possible."""
    line_feed, carriage_return = layout.encode("\n"), layout.encode("\r")
    waiting: list[bytes] = []
    size = 0
    for chunk in chunks:
        waiting.append(chunk)
        size += len(chunk)
        if size < BLOCK_SIZE:
            continue
        data, start = b"".join(waiting), 0
        while size - start >= BLOCK_SIZE:
            end = start + BLOCK_SIZE
            if layout.unit == 1 and (last := data.rfind(line_feed, start + SAMPLE_SIZE, end)) >= 0:
                end = last + 1
            elif data.endswith(carriage_return, start, end):
                end -= layout.unit
            yield data[start:end]
            start = end
        waiting, size = [data[start:]], size - start
    if size:
        yield b"".join(waiting)


def count_bytes(block: bytes) -> NDArray[np.intp]:
    """Counting pairs of bytes takes half the steps."""
    pairs = np.bincount(np.frombuffer(block, np.uint16, len(block) // 2), minlength=1 << 16).reshape(256, 256)
    counts: NDArray[np.intp] = pairs.sum(0) + pairs.sum(1)
    counts[block[-1]] += len(block) % 2
    return counts
