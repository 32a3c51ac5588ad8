"""Whether bytes have too many NULs and controls to be text in a code page."""

from bytetell.detector.facts import Facts
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import ASCII
from bytetell.kernel import scan

CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\f\r\x1a\x1b")
# Ctrl-A to Ctrl-C in exports, 14 in legal load files, and FS to US.
_DELIMITERS = b"\x01\x02\x03\x14\x1c\x1d\x1e\x1f"
_FRAMING = b"\x04\x05\x06\x15\x17"  # EOT, ENQ, ACK, NAK and ETB, between an instrument's STX and ETX
_SELDOM_USED = CONTROLS.translate(None, b"\0" + _DELIMITERS)  # in text
_CLOSEST_RECORDS = 3  # bytes a NUL. UTF-16 and arrays of numbers have them closer.


def count_controls(facts: Facts) -> tuple[int, float]:
    """How many NULs and controls there are, and their share without padding, holes and delimiters."""
    counts = facts.counts
    controls = counts.count(CONTROLS)
    if not controls:
        return 0, 0.0
    tally = facts.total(ASCII)
    if is_mostly_padding(facts):
        return controls, 1.0
    zeros = counts.count(b"\0") - tally.trailing_zeros
    length = counts.size - tally.trailing_zeros - tally.trailing_eof_marks
    runs, in_runs = tally.count(scan.NUL_RUN), tally.zeros_in_runs
    are_holes = (
        in_runs >= numbers.SHORTEST_NUL_RUN * runs and length - in_runs >= numbers.TEXT_A_NUL_RUN * runs
    )
    aside = in_runs if are_holes and tally.ended_lines >= runs else 0
    zeros, length = zeros - aside, length - aside
    if 2 * zeros > length:
        return controls, 1.0
    delimiters = counts.count(_DELIMITERS)
    if counts.count(b"\x02") > 1 and counts.count(b"\x03"):
        delimiters += counts.count(_FRAMING)
    is_regular = 1 < delimiters < numbers.MOST_DELIMITERS * length or delimiters == controls == 1
    between_records = (
        not runs and _CLOSEST_RECORDS * zeros < length and (zeros > 1 or tally.trailing_zeros == 1)
    )
    between_records = between_records and not _has_wide_text(facts.sample)
    counted = controls - tally.trailing_zeros - aside - delimiters * is_regular - zeros * between_records
    return controls, counted / length if length else 1.0


def is_binary_block(block: bytes, facts: Facts) -> bool:
    """Whether a block is over the limit with controls of most kinds. Searching its words would take long."""
    most = numbers.MOST_CONTROLS * len(block)
    if facts.counts.count(_SELDOM_USED) <= most:  # of all blocks so far, which is at hand
        return False
    is_over = len(block) - len(block.translate(None, _SELDOM_USED)) > most
    return is_over and len(set(block).intersection(CONTROLS)) > len(CONTROLS) // 2


def is_mostly_padding(facts: Facts) -> bool:
    return 2 * facts.total(ASCII).trailing_zeros > facts.counts.size


def _has_wide_text(data: bytes) -> bool:
    """Five NULs in a row at even or at odd offsets."""
    return bytes(5) in data[::2].rstrip(b"\0") or bytes(5) in data[1::2].rstrip(b"\0")
