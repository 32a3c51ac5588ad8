"""Follows the text behind an input's escapes and character references, as a stream of its own."""

from bytetell.detector.decide.decision import Decision, Escapes, Garbling
from bytetell.detector.decide.priors import Hints, Priors, priors_for
from bytetell.detector.decide.tracks import Stream
from bytetell.detector.facts import Place, place_in
from bytetell.detector.sniff.json_text import has_json
from bytetell.encodings.catalogue import UTF8, Encoding
from bytetell.encodings.notation import Unescaped, has_json_escapes, has_references, last_border
from bytetell.kernel.counts import count_high, high_values

_AMPERSAND, _BACKSLASH = b"&\\"
_ONLY_ASCII = bytes(range(0x80)) + b"\t" * 0x80


class UnescapedText:
    """Takes only the pieces that have escapes beyond ASCII.

    JSON's escapes count only where the input has JSON: in a program, `\\ufffd` is what its author meant.
    """

    stream: Stream | None = None
    replacements = 0  # escapes of U+FFFD
    first_replacement: Place | None = None
    _with_json: bool | None = None  # known once the first such escape is seen
    _held: tuple[bytes, Place, Encoding | None] | None = None  # a word that the next piece may go on with

    def __init__(self, priors: Priors) -> None:
        self._priors = priors

    def wants(self, data: bytes) -> bool:
        """A quick test that clears most pieces."""
        return _AMPERSAND in data or _BACKSLASH in data or bool(self._held)

    def follow(
        self, data: bytes, place: Place, encoding: Encoding | None, opening: bytes, *, ends: bool
    ) -> None:
        """Takes a piece with ASCII where ASCII has it, so UTF-16 comes as UTF-8.

        `encoding` is None if it has several. `opening` is the input's first text. If it `ends`, none follows.
        """
        if self._held:
            held, start, _ = self._held
            data, place, self._held = held + data, start, None
        if not ends and (end := last_border(data)) < len(data):
            self._held = data[end:], _place_of(data, end, place, encoding), encoding
            data = data[:end]
        if self._with_json is None and has_json_escapes(data):
            self._with_json = has_json(opening)
        if (self._with_json and has_json_escapes(data)) or has_references(data):
            self._weigh(data, place, encoding)

    def finish(self, opening: bytes) -> None:
        """Takes the last word of a complete input."""
        if self._held:
            self.follow(b"", self._held[1], self._held[2], opening, ends=True)

    def _weigh(self, data: bytes, place: Place, encoding: Encoding | None) -> None:
        is_page = bool(encoding and encoding.kind == "single")
        if encoding and is_page:
            utf8 = encoding.decoding.transcode(data).utf8
        elif encoding and (encoding is UTF8 or encoding.kind in ("wide", "escape")):
            utf8 = data
        else:
            utf8 = data.translate(_ONLY_ASCII)
        found = Unescaped(utf8, with_json=bool(self._with_json))

        def place_of(index: int) -> Place:
            return _place_of(data, len(utf8[:index].decode()) if is_page else index, place, encoding)

        count, index = found.replacements()
        self.replacements += count
        self.first_replacement = self.first_replacement or (place_of(index) if count else None)
        if not (high_bytes := count_high(found.text)):
            return
        priors = self._priors
        self.stream = self.stream or Stream(priors_for(priors.knowledge, priors.options, Hints(), UTF8))
        # New places count back from the end of the text, until they are given here.
        start = Place(-len(found.text), place.line)
        self.stream.follow(
            found.text, high_values(found.text), high_bytes, start, is_whole=False, is_open=False
        )
        for track in self.stream.tracks:
            track.first, track.first_change = (
                place_of(found.in_source(len(found.text) + at.offset)) if at and at.offset < 0 else at
                for at in (track.first, track.first_change)
            )

    def added_to(self, decision: Decision, garblings: tuple[Garbling, ...]) -> Decision:
        """The decision with what was found here. `garblings` are those of `stream`."""
        assert self.stream
        # A piece with escapes was weighed twice, so of two counts for one misreading the higher stands.
        merged: dict[object, Garbling] = {}
        for each in sorted((*garblings, *decision.garblings), key=lambda each: -each.words):
            known = merged.setdefault(each.reading.misreadings, each)
            merged[each.reading.misreadings] = known._replace(first=min(known.first, each.first))
        is_mendable = any(not each.reading.is_beyond_mending for each in garblings)
        return decision._replace(
            garblings=tuple(merged.values()),
            mending_confidence=min(decision.mending_confidence, self.stream.text_chance),
            escapes=Escapes(bool(self._with_json), is_mendable, self.replacements, self.first_replacement),
        )


def _place_of(data: bytes, index: int, start: Place, encoding: Encoding | None) -> Place:
    place = place_in(data, start, index)
    if encoding and encoding.kind == "wide":
        return Place(start.offset + len(encoding.encode(data[:index].decode(errors="replace"))), place.line)
    return place
