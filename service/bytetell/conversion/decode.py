"""Makes the UTF-8 text: all of it in one encoding, or each word in the reading that the path gave it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from bytetell.conversion.plan import Body, Plan
from bytetell.detector.decide.chains import Chain, chain_of
from bytetell.detector.decide.reader import DELIMITER_STAND_IN, Reader, Record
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


class PathDecoder:
    """Follows a plan. Without `repair`, all is in `encoding`; without `ungarble`, no misreading is undone."""

    def __init__(self, reader: Reader, encoding: Encoding, *, repair: bool, ungarble: bool) -> None:
        self._chains: dict[Encoding | None, list[Chain]] = {}
        self._encoding, self._repair = encoding, repair
        self._delimiter = reader.priors.hints.delimiter or b""
        for layout, finder in reader.finders.items():
            found = [track.final.chain for track in finder.tracks]
            found = [c if ungarble and not c.is_lossy else c.as_it_is() for c in found]
            self._chains[layout] = (
                found
                if repair
                else [c if c.part is encoding or c.misreadings else chain_of(encoding) for c in found]
            )

    def texts(self, body: Body, plan: Plan, losses: Losses | None = None) -> Iterator[bytes]:
        lines, offset = _Lines(False), body.start
        previous: Encoding | None = None
        escapes = {
            layout: layout.escape_decoder() for layout in self._chains if layout and layout.kind == "escape"
        }
        for data, record in plan.pieces(body):
            layout, here = record.layout, Place(offset, lines.line)
            if layout in escapes:
                bad_before = escapes[layout].bad_bytes
                utf8 = escapes[layout].decode(data, offset + len(data) >= body.end).encode()
                if losses is not None and escapes[layout].bad_bytes > bad_before:
                    losses.add(utf8.count(_REPLACEMENT), escapes[layout].bad_bytes - bad_before, *here)
            else:
                utf8 = self._piece(data, record, here, losses)
            if layout is not previous and offset > body.start:  # a file that was appended brings its own mark
                utf8 = utf8.removeprefix(MARK)
            if self._repair and self._encoding is not UTF8 and not layout:
                utf8 = utf8.removeprefix(MARK).replace(b"\n" + MARK, b"\n")
            if losses is not None and not losses.first:
                lines.pass_over(utf8)
            offset, previous = offset + len(data), layout
            yield utf8

    def _piece(self, data: bytes, record: Record, here: Place, losses: Losses | None) -> bytes:
        layout = record.layout
        if record.track < 0:
            return data
        chains = self._chains[layout]
        only = chains[record.track]
        if layout or (not record.labels and not only.misreadings and not only.strays):
            text = (layout if layout and layout.kind == "wide" else only.encoding).decoding.transcode(data)
            if losses is not None and text.bad_places:
                losses.add(text.bad_places, text.bad_bytes, *place_in(data, here, text.first_bad))
            if not record.labels or not any(each.misreadings for each in chains):
                return text.utf8
            data = text.utf8
        # The delimiter is windows-1252's letter. Until the words are rendered, a control stands in for it.
        words = Words(data.replace(self._delimiter, DELIMITER_STAND_IN) if record.is_delimited else data)
        labels = record.labels or bytes([record.track]) * words.count
        rendered = Rendered(words, labels, [each.reading for each in chains])
        if losses is not None and rendered.lost:
            losses.add(rendered.lost, rendered.lost_bytes, *place_in(data, here, rendered.first_lost))
        letter = self._delimiter.decode("cp1252").encode()
        return rendered.utf8.replace(DELIMITER_STAND_IN, letter) if record.is_delimited else rendered.utf8
