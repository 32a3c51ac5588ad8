"""Makes the UTF-8 text: all of it in one encoding, or each word in the reading that the path gave it."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from bytetell.conversion.plan import Body, Plan
from bytetell.conversion.spool import BLOCK_SIZE
from bytetell.detector.decide.reader import Reader, Record
from bytetell.detector.decide.readings import DAMAGED, NUMBERS, Reading, text_for
from bytetell.detector.facts import Place, place_in
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.kernel.counts import line_ends
from bytetell.kernel.rendered import Rendered
from bytetell.kernel.words import Words

MARK = "\ufeff".encode()
_REPLACEMENT = "\ufffd".encode()


@dataclass
class Losses:
    """What became U+FFFD on the way."""

    places: int = 0
    bytes: int = 0
    first: Place | None = None

    def add(self, places: int, size: int, offset: int, line: int) -> None:
        self.places += places
        self.bytes += size
        self.first = self.first or Place(offset, line)


class _Lines:
    """The line that the output has reached, for the first loss."""

    def __init__(self, has_next_line: bool) -> None:
        self.line, self._after_cr, self._has_next_line = 1, False, has_next_line

    def after(self, utf8: bytes) -> int:
        is_half = self._after_cr and utf8.startswith(b"\n")
        return (
            self.line
            + line_ends(utf8, len(utf8))
            - is_half
            + (utf8.count(b"\xc2\x85") if self._has_next_line else 0)
        )

    def pass_over(self, utf8: bytes) -> None:
        if utf8:
            self.line, self._after_cr = self.after(utf8), utf8.endswith(b"\r")


def in_one_encoding(body: Body, encoding: Encoding, losses: Losses | None = None) -> Iterator[bytes]:
    """With U+FFFD for each bad place, which `losses` counts."""
    if encoding.kind == "escape":
        yield from _escaped(body.blocks(), encoding, body.start, losses)
        return
    transcode, lines = encoding.decoding.transcode, _Lines(encoding.kind == "ebcdic")
    offset, held = body.start, b""
    for block in chain(body.blocks(), [b""]):
        data = held + block
        text = transcode(data, not block)
        if losses is not None:
            if text.bad_places:
                line = 0 if losses.first else lines.after(transcode(data[: text.first_bad]).utf8)
                losses.add(text.bad_places, text.bad_bytes, offset + text.first_bad, line)
            elif not losses.first:
                lines.pass_over(text.utf8)
        offset, held = offset + text.used, data[text.used :]
        yield text.utf8


def _escaped(
    blocks: Iterable[bytes], encoding: Encoding, start: int, losses: Losses | None
) -> Iterator[bytes]:
    decoder, lines = encoding.escape_decoder(), _Lines(False)
    for block in chain(blocks, [b""]):
        bad_before = decoder.bad_bytes
        utf8 = decoder.decode(block, not block).encode()
        if losses is not None:
            if decoder.bad_bytes > bad_before:
                line = lines.after(utf8.partition(_REPLACEMENT)[0])
                losses.add(
                    utf8.count(_REPLACEMENT),
                    decoder.bad_bytes - bad_before,
                    start + (decoder.first_error or 0),
                    line,
                )
            lines.pass_over(utf8)
        yield utf8


def render(data: bytes, labels: bytes, readings: list[Reading]) -> Rendered:
    """Bytewise text as UTF-8. There is a label for each word, or one for all: a place in `readings`."""
    words = Words(data)
    numbers = array("i", [NUMBERS[each] for each in (readings if len(labels) > 1 else [readings[labels[0]]])])
    return Rendered(
        words, labels if len(labels) > 1 else b"", numbers, text_for(words.longest), NUMBERS[DAMAGED]
    )


def word_texts(
    words: Words, labels: bytes, readings: Sequence[Reading], spans: Iterable[int]
) -> dict[int, str]:
    """The text of each of these spans, unless it stays the UTF-8 that it is. All else is as in `render`."""
    text, found = text_for(words.longest), {}
    labels = labels if len(labels) == words.count else labels * words.count
    is_other = [each.encoding is not UTF8 or bool(each.misreadings or each.fault) for each in readings]
    numbers = [(NUMBERS[each], NUMBERS[each.as_it_is]) for each in readings]
    for span in [span for span in spans if is_other[labels[span]]]:
        start, end = words.place(span)
        word, (number, as_it_is) = words.block[start:end], numbers[labels[span]]
        new = text.of(number, word) or text.of(as_it_is, word) or word.decode(errors="replace")
        if new.encode() != word:
            found[span] = new
    return found


class PathDecoder:
    """Follows a plan. Without `repair`, all is in `encoding`; without `ungarble`, no misreading is undone."""

    def __init__(self, reader: Reader, encoding: Encoding, *, repair: bool, ungarble: bool) -> None:
        self._encoding, self._repair = encoding, repair

        def as_asked(reading: Reading, layout: Encoding | None) -> Reading:
            if not repair and not layout and reading.encoding is not encoding:
                return Reading(encoding)
            return reading if ungarble and not reading.is_beyond_mending else reading.as_it_is

        self._readings = {
            key: [as_asked(track.reading, key[0]) for track in stream.tracks]
            for key, stream in reader.streams.items()
        }
        # Each label with its encoding, if decoding in that is all that its reading does.
        self._plain = {
            key: list(
                enumerate(None if r.misreadings or r.fault == "strays" else r.encoding for r in readings)
            )
            for key, readings in self._readings.items()
        }

    def texts(self, body: Body, plan: Plan, losses: Losses | None = None) -> Iterator[bytes]:
        """Small pieces are joined, since each chunk costs the later steps some time."""
        waiting = bytearray()
        for utf8 in self._pieces(body, plan, losses):
            waiting += utf8
            if len(waiting) >= BLOCK_SIZE // 2:
                yield bytes(waiting)
                waiting.clear()
        yield bytes(waiting)

    def _pieces(self, body: Body, plan: Plan, losses: Losses | None) -> Iterator[bytes]:
        lines, offset = _Lines(False), body.start
        previous: Encoding | None = None
        escapes = {
            layout: layout.escape_decoder()
            for layout, _ in self._readings
            if layout and layout.kind == "escape"
        }
        for data, record in plan.pieces(body):
            layout, here = record.stream[0], Place(offset, lines.line)
            if layout in escapes:
                bad_before = escapes[layout].bad_bytes
                utf8 = escapes[layout].decode(data, offset + len(data) >= body.end).encode()
                if losses is not None and escapes[layout].bad_bytes > bad_before:
                    losses.add(utf8.count(_REPLACEMENT), escapes[layout].bad_bytes - bad_before, *here)
            else:
                utf8 = _transcoded(layout, data, here, losses) if layout else data
            utf8 = self._in_readings(utf8, record, here, losses)
            if layout is not previous and offset > body.start:  # a file that was appended brings its own mark
                utf8 = utf8.removeprefix(MARK)
            if self._repair and self._encoding is not UTF8 and not layout and MARK[0] in utf8:
                utf8 = utf8.removeprefix(MARK).replace(b"\n" + MARK, b"\n")
            if losses is not None and not losses.first:
                lines.pass_over(utf8)
            offset, previous = offset + len(data), layout
            yield utf8

    def _in_readings(self, data: bytes, record: Record, here: Place, losses: Losses | None) -> bytes:
        """`data` is bytewise: as the input has it, or the UTF-8 of its layout."""
        readings = self._readings[record.stream]
        plain = {encoding for label, encoding in self._plain[record.stream] if label in record.labels}
        if None not in plain:
            if record.stream[0] or not plain:
                return data
            if len(plain) == 1 and (encoding := plain.pop()):
                return _transcoded(encoding, data, here, losses)
        rendered = render(data, record.labels, readings)
        if losses is not None and rendered.lost:
            losses.add(rendered.lost, rendered.lost_bytes, *place_in(data, here, rendered.first_lost))
        return rendered.utf8


def _transcoded(encoding: Encoding, data: bytes, here: Place, losses: Losses | None) -> bytes:
    text = encoding.decoding.transcode(data)
    if losses is not None and text.bad_places:
        losses.add(text.bad_places, text.bad_bytes, *place_in(data, here, text.first_bad))
    return text.utf8
