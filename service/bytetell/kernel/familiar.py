"""Lets a long scan pass quickly over text like that which it has already weighed."""

import cython

if not cython.compiled:  # else the .pxd file has these
    from bytetell.kernel.counts import skip_plain
    from bytetell.kernel.types import Buffer, Bytes, Int, eight_bytes

_FAMILIAR_SLOTS = cython.declare(cython.const[cython.int], 0x40000)
# Bytes above 7F, of eight. New text there has many new runs, so every other one is enough.
_DENSE = cython.declare(cython.const[cython.int], 5)


class Familiar:
    """The runs of three bytes that a long input has already shown, so that only new text is weighed."""

    def __init__(self) -> None:
        self.seen = bytearray(_FAMILIAR_SLOTS)
        self.learned = 0

    def strange_lines(self, block: bytes) -> bytes:
        """The lines that have a byte above 7F and a run that was not learned."""
        data: Bytes = block
        seen: Buffer = self.seen
        lines = bytearray(len(block))
        out: Buffer = lines
        end: Int = len(data)
        size: Int = 0
        start: Int = 0
        at: Int
        with cython.nogil:
            while start < end:
                at = skip_plain(data, start, True, False)
                while at < end and data[at] != 10 and data[at] != 13:
                    at = skip_plain(data, at + 1, True, False)
                known: Int = _is_known(data, start, at, seen)
                at = min(at + 1, end)
                while not known and start < at:
                    out[size] = data[start]
                    size += 1
                    start += 1
                start = at
        return bytes(memoryview(lines)[:size])

    def learn(self, data: Bytes) -> None:
        if self.learned > _FAMILIAR_SLOTS // 3:  # a fuller table would take strange runs for known ones
            self.seen = bytearray(_FAMILIAR_SLOTS)
            self.learned = 0
        seen: Buffer = self.seen
        run: Int = 0
        at: Int
        with cython.nogil:
            for at in range(len(data)):
                run = 0 if data[at] == 10 or data[at] == 13 else run >> 8 | data[at] << 16
                if run & 0x808080:
                    self.learned += 1 - seen[_slot_of_run(run)]
                    seen[_slot_of_run(run)] = 1


@cython.boundscheck(False)
def _is_known(data: Bytes, at: Int, end: Int, seen: Buffer) -> Int:
    """Whether each run of a line was learned, or is ASCII."""
    if at < 0 or end > len(data) or len(seen) < _FAMILIAR_SLOTS:
        raise IndexError
    ones: Int = 0x0101010101010101
    run: Int = 0
    known: Int = 1
    index: Int
    while at + 8 <= end:
        eight: Int = eight_bytes(data, at)
        high_bytes: Int = (eight >> 7 & ones) * ones >> 56 & 0xFF
        if high_bytes >= _DENSE:
            for index in range(4):
                run = run >> 16 | (eight >> 16 * index & 0xFFFF) << 8
                known &= seen[_slot_of_run(run)] | (run & 0x808080 == 0)
        elif not (high_bytes or run & 0x808000):
            run = eight >> 40 & 0xFFFFFF
        else:
            for index in range(8):
                run = run >> 8 | (eight >> 8 * index & 0xFF) << 16
                known &= seen[_slot_of_run(run)] | (run & 0x808080 == 0)
        at += 8
    for index in range(at, end):
        run = run >> 8 | data[index] << 16
        known &= seen[_slot_of_run(run)] | (run & 0x808080 == 0)
    return known


def _slot_of_run(run: Int) -> Int:
    return run * 0x61C88647 >> 14 & _FAMILIAR_SLOTS - 1
