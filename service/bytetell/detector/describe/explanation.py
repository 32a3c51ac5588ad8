"""Lays a verdict's evidence out for a person. It reads only the facts and the decision."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from bytetell.detector.decide.decision import Decision
from bytetell.detector.describe.previews import part_preview, rival_previews
from bytetell.detector.describe.reasons import reasons_for
from bytetell.detector.describe.windows import LONGEST_CHARACTER, REPLACEMENT, Row, Spot, Window, windows_on
from bytetell.detector.describe.words import changes
from bytetell.detector.facts import Facts
from bytetell.encodings.catalogue import ASCII, WINDOWS_1252, Encoding
from bytetell.options import Options
from bytetell.verdict import ByteRow, Character, Declared, Excerpt, Explanation, Line, Note, Padding

# These sizes fill a screen, and keep an explanation small whatever the input.
MAX_BYTE_ROWS = 16
MAX_CHANGES = 12
MAX_LINES = 200
MAX_PREVIEWS = 4
LINE_CHARACTERS = 200
EXCERPT_CHARACTERS = 30  # on each side

_EOF_MARK = 0x1A


def explain(
    facts: Facts, decision: Decision, claims: list[Declared], notes: Sequence[Note], options: Options
) -> Explanation:
    """Text that is mostly padding counts as binary, but is laid out all the same."""
    winner = decision.encoding or decision.padded_text
    if not winner:
        sentences = tuple(sentence for sentence, _ in reasons_for(facts, decision, claims, options, []))
        return Explanation(sentences, (None,) * len(sentences), (), (), ())

    if facts.size > facts.start + len(facts.sample):
        facts.place_new_values()
    tally = facts.total(decision.encoding or ASCII)
    padding = [Padding("1A", tally.trailing_eof_marks), Padding("00", tally.trailing_zeros)]
    padding = [each for each in padding if each.count]
    text_end = tally.padding_offset if padding else facts.size
    windows = windows_on(facts, decision, winner, text_end)
    with_padding = windows_on(facts, decision, winner, facts.size) if padding else windows
    if (end := _spot_at(with_padding, text_end)) and _EOF_MARK not in end.window.data[end.at :][
        : winner.unit
    ]:
        padding.reverse()

    reasons = list(reasons_for(facts, decision, claims, options, windows))
    parts = decision.parts if len(decision.parts) > 1 else ()
    kept = b"\n".join(window.data for window in windows)
    candidates = _candidates(decision, options, kept)
    offsets = {note.offset for note in notes} | {part.offset for part in parts}
    offsets |= {place.offset for _, place in reasons if place and place.line > MAX_LINES}
    # Each misreading gets its turn, so that the commonest does not crowd out the others.
    changed = [each for each in chain(*zip_longest(*map(changes, decision.garblings))) if each]
    return Explanation(
        reasons=tuple(sentence for sentence, _ in reasons),
        reason_lines=tuple(place.line if place else None for _, place in reasons),
        bytes=tuple(_byte_rows(facts, [encoding for encoding, _ in candidates], kept)),
        previews=tuple(rival_previews(windows, candidates, parts)) if candidates else (),
        lines=tuple(_line(windows[0], row) for row in windows[0].rows[:MAX_LINES]),
        parts=tuple(part_preview(windows, part) for part in parts),
        changes=tuple(sorted(changed[:MAX_CHANGES], key=lambda change: change.line)),
        excerpts=tuple(_excerpts(facts, with_padding, sorted(at for at in offsets if at is not None))),
        padding=tuple(padding),
    )


def _candidates(decision: Decision, options: Options, kept: bytes) -> list[tuple[Encoding, float]]:
    """The winner, the other parts' encodings and the best rivals, with their chances for the whole input."""
    winner, chances = decision.encoding, dict(decision.alternatives)
    if not winner:
        return []
    rivals = dict.fromkeys([*(part.encoding for part in decision.parts), *chances])
    by_text: dict[str, Encoding] = {}  # a rival that reads like a better one has nothing to show
    for each in (winner, *rivals):
        if each.unit == winner.unit and len(by_text) < MAX_PREVIEWS:
            by_text.setdefault(each.decode(kept), each)
    encodings = list(by_text.values())
    # People expect to see the page that they would have assumed, however badly it did.
    usual = options.fallback or WINDOWS_1252
    is_rival = decision.basis == "statistics" and options.allows(usual) and usual.unit == winner.unit
    if is_rival and usual.decode(kept) not in by_text:
        encodings.insert(MAX_PREVIEWS - 1, usual)
    chances[winner] = decision.confidence
    return [(encoding, chances.get(encoding, 0.0)) for encoding in encodings[:MAX_PREVIEWS]]


def _byte_rows(facts: Facts, encodings: Sequence[Encoding], kept: bytes) -> Iterator[ByteRow]:
    texts = {encoding: encoding.decode(kept) for encoding in encodings if not encoding.has_table}

    def character_alone(byte: int, encoding: Encoding) -> str | None:
        character = encoding.decode(bytes([byte])).strip(REPLACEMENT)
        # In Shift_JIS a byte that could be a katakana may occur only as the second half of a pair.
        return character if character and (encoding.has_table or character in texts[encoding]) else None

    counts = {byte: facts.counts.count(bytes([byte])) for byte in facts.counts.high_values}
    for byte in sorted(counts, key=lambda byte: -counts[byte])[:MAX_BYTE_ROWS]:
        yield ByteRow(f"{byte:02X}", counts[byte], {e.name: character_alone(byte, e) for e in encodings})


def _hex(data: bytes) -> str:
    return data.hex(" ").upper()


def _line(window: Window, row: Row) -> Line:
    reach = row.start + (LINE_CHARACTERS + 1) * (1 if row.encodings[0].has_table else LONGEST_CHARACTER)
    reach += LINE_CHARACTERS * LONGEST_CHARACTER * (len(row.encodings) > 1)
    # The ending is read too, since only that shows a character before it to be cut, or ends a UTF-7 run.
    glyphs = [glyph for glyph in window.glyphs(row, row.start, min(row.stop, reach)) if glyph.start < row.end]
    shown = glyphs[:LINE_CHARACTERS]
    beyond_ascii = tuple(
        Character(column, glyph.text, _hex(window.data[glyph.start : glyph.end]))
        for column, glyph in enumerate(shown, 1)
        if not glyph.text.isascii()
    )
    is_truncated = len(glyphs) > len(shown) or reach < row.end
    return Line(row.number, "".join(glyph.text for glyph in shown), is_truncated, row.ending, beyond_ascii)


def _spot_at(windows: Sequence[Window], offset: int) -> Spot | None:
    spots = (Spot(window, offset - window.place.offset) for window in windows)
    return next((spot for spot in spots if 0 <= spot.at < len(spot.window.data)), None)


def _excerpts(facts: Facts, windows: Sequence[Window], offsets: Sequence[int]) -> Iterator[Excerpt]:
    """For those offsets whose bytes the scan has kept."""
    for offset in offsets:
        if facts.marks and offset < facts.start:
            yield Excerpt(offset, 1, "", "\ufeff", _hex(facts.marks.encoding.encode("\ufeff")), "")
        elif spot := _spot_at(windows, offset):
            yield _excerpt(spot)
        elif offset == facts.size and (last := _spot_at(windows, offset - 1)):
            yield _excerpt(Spot(last.window, last.at + 1))


def _excerpt(spot: Spot) -> Excerpt:
    window, row, reach = spot.window, spot.row, (EXCERPT_CHARACTERS + 1) * LONGEST_CHARACTER
    glyphs = list(window.glyphs(row, max(row.start, spot.at - reach), min(row.stop, spot.at + reach)))
    before = "".join(glyph.text for glyph in glyphs if glyph.end <= min(spot.at, row.end))
    rest = [glyph for glyph in glyphs if glyph.end > spot.at]
    after = "".join(glyph.text for glyph in rest[1:] if glyph.start < row.end)
    if rest and spot.at >= row.end:  # CR LF is one ending
        character, data = (
            window.text(row, row.end, row.stop, rest[0].encoding),
            window.data[row.end : row.stop],
        )
    elif rest:
        character, data = rest[0].text, window.data[rest[0].start : rest[0].end]
    else:  # the bytes end here, or inside the character
        data = window.data[spot.at : spot.at + LONGEST_CHARACTER]
        character = REPLACEMENT if data else ""
    before = f"…{before[-EXCERPT_CHARACTERS:]}" if len(before) > EXCERPT_CHARACTERS else before
    after = f"{after[:EXCERPT_CHARACTERS]}…" if len(after) > EXCERPT_CHARACTERS else after
    return Excerpt(*spot.place, before, character, _hex(data), after)
