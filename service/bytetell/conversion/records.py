"""The option `record_length`: each record gets a line ending before the input is examined and decoded.

So records are read, repaired and ungarbled as lines are. Offsets are then turned back into the input's own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from bytetell.detector import examine
from bytetell.detector.facts import SAMPLE_SIZE
from bytetell.encodings.catalogue import BY_NAME, UTF8
from bytetell.errors import Error
from bytetell.options import Options
from bytetell.streams import take_head
from bytetell.verdict import Verdict


class Records:
    """An input of records that have `length` bytes each, after any byte order marks."""

    def __init__(self, chunks: Iterable[bytes], length: int, options: Options) -> None:
        self._rest, self._length, self._count = iter(chunks), length, 0
        self._head = take_head(self._rest, SAMPLE_SIZE + 1)
        # The sample tells what a line ending looks like: in ASCII, EBCDIC, UTF-16 or UTF-32.
        self._sampled = examine([self._head], replace(options, scan="sample", explain=False))
        self._ending = _line_ending(self._sampled)
        self._start = self._sampled.bom.bytes if self._sampled.bom else 0

    def lines(self) -> Iterator[bytes]:
        """The input with a line ending after each record. Raises `broken_records` if bytes are left over."""
        length, waiting = self._length, bytearray()
        if length % len(self._ending):
            raise self._broken(f"That is no whole number of {self._sampled.encoding}'s code units.")
        if self._start:
            yield self._head[: self._start]
        for chunk in chain([self._head[self._start :]], self._rest):
            waiting += chunk
            if records := [waiting[at : at + length] for at in range(0, len(waiting) - length + 1, length)]:
                self._count += len(records)
                del waiting[: len(records) * length]
                yield self._ending.join(records) + self._ending
        if waiting:
            end = self._start + self._count * length
            reason = f"Of its {end + len(waiting):,} bytes, {len(waiting):,} are left over."
            raise self._broken(reason, offset=end, line=self._count + 1)

    def checked(self, verdict: Verdict) -> Verdict:
        """The verdict on `lines` as one on the input. Raises `broken_records` unless a record is a line."""
        if verdict.text and _line_ending(verdict) != self._ending:
            raise self._broken(f"It starts as {self._sampled.encoding}, and goes on as {verdict.encoding}.")
        if verdict.text and sum(vars(verdict.text.line_endings).values()) != self._count:
            raise self._broken("It has line endings of its own.")
        return self._restored(verdict)

    def refusal(self, error: Error) -> Error:
        """A refusal of `lines` as one of the input."""
        if error.code == "broken_records" or not error.verdict:
            return error
        offset = error.offset and self._offset(error.offset)
        detail = error.detail.replace(f"offset {error.offset},", f"offset {offset},")
        verdict = self._restored(error.verdict)
        return Error(error.code, detail, verdict=verdict, offset=offset, line=error.line)

    def _offset(self, offset: int) -> int:
        records = max(offset - self._start, 0) // (self._length + len(self._ending))
        return offset - records * len(self._ending)

    def _restored(self, verdict: Verdict) -> Verdict:
        explanation = verdict.explanation and replace(
            verdict.explanation,
            excerpts=tuple(replace(e, offset=self._offset(e.offset)) for e in verdict.explanation.excerpts),
        )
        return replace(
            verdict,
            notes=tuple(replace(n, offset=n.offset and self._offset(n.offset)) for n in verdict.notes),
            parts=tuple(replace(part, offset=self._offset(part.offset)) for part in verdict.parts),
            sample=replace(verdict.sample, bytes=self._offset(verdict.sample.bytes)),
            explanation=explanation,
        )

    def _broken(self, reason: str, offset: int | None = None, line: int | None = None) -> Error:
        advice = [note.message for note in self._sampled.notes if note.code == "no_line_ends"]
        detail = " ".join([f"The input is not records of {self._length} bytes.", reason, *advice])
        return Error("broken_records", detail, verdict=self._sampled, offset=offset, line=line)


def _line_ending(verdict: Verdict) -> bytes:
    return (BY_NAME[verdict.encoding] if verdict.encoding else UTF8).encode("\n")
