"""Lets a long scan pass quickly over text like that which it has already weighed."""

from typing import Final

from bytetell.kernel.types import Buffer, Bytes, Int, inlined, native, nogil

_FAMILIAR_SLOTS: Final[Int] = 0x40000


@native
class Familiar:
    """The runs of three bytes that a long input has already shown, so that only new text is weighed."""

    seen: Buffer
    learned: Int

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
        with nogil:
            while start < end:
                at = start
                run: Int = 0
                known: Int = 1
                while at < end and data[at] != 10 and data[at] != 13:
                    run = (run << 8 | data[at]) & 0xFFFFFF
                    known &= seen[_slot_of_run(run)] | (run & 0x808080 == 0)
                    at += 1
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
        with nogil:
            for at in range(len(data)):
                run = 0 if data[at] == 10 or data[at] == 13 else (run << 8 | data[at]) & 0xFFFFFF
                if run & 0x808080:
                    self.learned += 1 - seen[_slot_of_run(run)]
                    seen[_slot_of_run(run)] = 1


@inlined
def _slot_of_run(run: Int) -> Int:
    return run * 0x61C88647 >> 14 & _FAMILIAR_SLOTS - 1
