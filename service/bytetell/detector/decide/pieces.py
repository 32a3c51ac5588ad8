"""Cuts a block where its code unit, its escapes or a mailbox's labels change, and where it is safe to end."""

import re
from array import array
from typing import NamedTuple

from bytetell.detector import ebcdic
from bytetell.detector.decide.priors import Priors
from bytetell.detector.model import numbers, steps
from bytetell.encodings.catalogue import BY_NAME, UTF8, Encoding
from bytetell.kernel import scan, units

ESC = 0x1B

_UNITS = (None, BY_NAME["UTF-16LE"], BY_NAME["UTF-16BE"])  # as the kernel numbers them
# Lines of seven-bit Japanese. Each returns to ASCII before it ends.
_JIS_LINES = rb"(?m)^[^\n\x1b\x80-\xff]*+\x1b\$[@B][^\n\x80-\xff]*+$\n?(?:[^\n\x80-\xff]*+\n)*+"


class Piece(NamedTuple):
    """`unit` is None for bytewise text. `label` is what a mail header says of it."""

    data: bytes
    unit: Encoding | None
    label: Encoding | None = None


def by_code_unit(block: bytes, unit: Encoding | None, priors: Priors) -> list[Piece]:
    """One piece in `unit`, unless UTF-16 and bytewise text were appended to one another."""
    whole = [Piece(block, unit)]
    if unit not in _UNITS or priors.options.encoding or not _may_change(block, unit):
        return whole
    knowledge = priors.knowledge
    costs = array("i", map(steps, numbers.UNIT_COSTS))
    found = units.stretches(knowledge.model, block, _UNITS.index(unit), costs)
    starts = [0, *(end for end, _ in found)]
    pieces = [
        Piece(block[start:end], _UNITS[number]) for start, (end, number) in zip(starts, found, strict=False)
    ]
    is_text = all(
        _is_text(piece) and priors.options.allows(piece.unit or UTF8) for piece in pieces if piece.unit
    )
    return (
        pieces
        if is_text and _is_text(Piece(b"\n".join(p.data for p in pieces if not p.unit), None))
        else whole
    )


def _may_change(block: bytes, unit: Encoding | None) -> bool:
    if not unit:
        return (
            0 in block and b"\n" in block and (b"\n\0" in block or b"\0\n" in block or b"\n\xff\xfe" in block)
        )
    # Where every byte 0A is in a line ending, and the last line has the NULs of UTF-16, all of it is UTF-16.
    text = unit.codec.decode(block[: len(block) & ~1], "replace")[0]
    last_line = block[block.rfind(b"\n") + 1 :].removeprefix(b"\0").rstrip(b"\x1a")
    is_swapped = "\ufffe" in text or "\u0a00" in text
    return (
        is_swapped
        or text.count("\n") != block.count(b"\n")
        or ("\n" in text and bool(last_line) and 0 not in last_line)
    )


def _is_text(piece: Piece) -> bool:
    tally = scan.Tally(piece.unit.decoding if piece.unit else None, 0)
    tally.feed(piece.data)
    tally.finish(True)
    faults = tally.count(scan.CONTROL) + tally.count(scan.ERROR)
    is_blank = piece.unit and not tally.characters and not tally.ended_lines
    return faults <= numbers.MOST_CONTROLS_AFTER_MARK * tally.characters and not is_blank


def has_jis_escape(data: bytes) -> bool:
    """Whether it has ESC $, as ISO 2022 does. Looking for one byte is twenty times as quick as for two."""
    return ESC in data and b"\x1b$" in data


def by_escapes_and_labels(block: bytes, is_mail: bool) -> list[Piece]:
    """Sets ISO-2022-JP apart from eight-bit text, and a mailbox's parts from one another."""
    cuts: dict[int, Encoding | None] = {0: None}
    if has_jis_escape(block) and not block.isascii():
        for lines in re.finditer(_JIS_LINES, block):
            cuts |= dict.fromkeys(lines.span())
    if is_mail and not block.isascii():
        from bytetell.detector.sniff.mail import part_labels

        cuts |= {
            at: encoding
            for at, encoding in part_labels(block)
            if encoding.kind in ("utf8", "single", "multi")
        }
    starts = sorted(cuts)
    return [
        Piece(block[at:end], None, cuts[at])
        for at, end in zip(starts, [*starts[1:], len(block)], strict=True)
        if at < end
    ]


def safe_end(data: bytes, encoding: Encoding | None) -> int:
    """Where a block of a long input should end: after a line, or else a word, or else a character."""
    if encoding and encoding.kind == "wide":
        line_feed, end = encoding.encode("\n"), len(data)
        while (end := data.rfind(line_feed, 0, end)) >= 0:
            if end % encoding.unit == 0:
                return end + encoding.unit
            end += encoding.unit - 1
    elif (end := _after_a_word(ebcdic.view_of(data) if encoding and encoding.kind == "ebcdic" else data)) > 0:
        return end
    if not encoding or encoding.has_table or encoding.kind == "escape":
        return len(data)
    return encoding.decoding.transcode(data, False).used or len(data)


def _after_a_word(data: bytes) -> int:
    """No byte below 30 is ever part of a longer character."""
    for ending in (b"\n", b"\r", b",", b" ", b"\t", b"\0"):
        if (end := data.rfind(ending, 0, len(data) - (ending == b"\r")) + 1) > len(data) // 4:
            return end
    return 0
