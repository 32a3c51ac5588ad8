"""The encodings with escapes, which count only where their escapes yield real text."""

import re

from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.text_cost import text_cost
from bytetell.detector.facts import Facts
from bytetell.detector.model import numbers
from bytetell.detector.sniff.patterns import lazy
from bytetell.encodings.catalogue import BY_NAME, Encoding
from bytetell.kernel.scan import ERROR

_ISO_2022 = ["ISO-2022-JP", "ISO-2022-KR", "ISO-2022-JP-EXT", "ISO-2022-JP-2", "ISO-2022-JP-2004"]
# The byte that opens an escape, the whole opening, and the encodings that use it, commonest first.
_FAMILIES = [
    (0x1B, lazy(rb"\x1b(?:\$[@AB]|\$[()][A-Q]|\(I|\.[AF])"), [BY_NAME[name] for name in _ISO_2022]),
    (ord("~"), lazy(rb"~\{[!-w][!-~]"), [BY_NAME["HZ-GB-2312"]]),
]
# DICOM announces its sets with the same escapes, but writes them in bytes above 7F.
_DICOM = [
    (lazy(rb"\x1b\$\)C[\x81-\xfe]"), BY_NAME["ISO-2022-IR-149"]),
    (lazy(rb"\x1b\$\)A[\x81-\xfe]"), BY_NAME["ISO-2022-IR-58"]),
    (lazy(rb"\x1b\$B[^\x1b]+\x1b\(J"), BY_NAME["ISO-2022-IR-13"]),
]
EIGHT_BIT = {encoding for _, encoding in _DICOM} | {each for each in BY_NAME.values() if each.is_ebcdic}
UTF7 = BY_NAME["UTF-7"]
_UTF7_SHIFT = lazy(rb"\+(?:-|[A-Za-z0-9+/]{3})")

_REACH, _LEAD_IN, _WINDOW = 4096, 12, 99  # bytes decoded; characters weighed before and from the first escape
_BEYOND_ASCII = "[^\0-\x7f]+"
_SHIFTS = "~[{}]|[+-]"  # as plain text they are rare, but in templates and codes they are not


def _openings(facts: Facts) -> list[tuple[int, list[Encoding]]]:
    """For each family whose opening is in the piece: where, and its encodings."""
    data = facts.piece
    if facts.piece_high_bytes:
        return [
            (match.start(), [encoding]) for opening, encoding in _DICOM if (match := opening().search(data))
        ]
    found = [
        (match.start(), encodings)
        for byte, opening, encodings in _FAMILIES
        if (at := data.find(byte)) >= 0 and (match := opening().search(data, at))
    ]
    # In UTF-7 every plus sign is an escape, so the input's first one is enough to rule it out.
    if (
        (at := data.find(b"+")) >= 0
        and _UTF7_SHIFT().match(data, at)
        and facts.counts.count(b"+") == data.count(b"+")
    ):
        found.append((at, [UTF7]))
    return found


def _log_odds(encoding: Encoding, data: bytes, opening: int, priors: Priors) -> float:
    """That the escapes are meant, judging by the first of them."""
    if encoding.name.startswith("ISO-2022"):  # nothing else writes these escapes
        return float("inf")
    is_hinted = encoding in priors.preferred
    text = encoding.decode(data[data.rfind(b"\n", 0, opening) + 1 : opening + _REACH] + b"\n")
    first = re.search(_BEYOND_ASCII, text)
    if not first:
        return float("-inf")
    text = text[max(first.start() - _LEAD_IN, 0) : first.start() + _WINDOW].partition("\ufffd")[0]
    escaped = re.findall(_BEYOND_ASCII, text)
    plain = re.sub(_SHIFTS, " ", encoding.encode(text).decode())
    as_escaped, as_plain, alone = (
        text_cost(words, priors.knowledge) for words in (text.split(), plain.split(), escaped)
    )
    if alone > numbers.ESCAPED_CHARACTER * (len("".join(escaped)) + len(escaped) / 2) and not is_hinted:
        return float("-inf")
    return (
        as_plain
        - as_escaped
        - (numbers.UTF7 if encoding is UTF7 else numbers.HZ)
        + numbers.ESCAPE_HINT * is_hinted
    )


def find_escapes(facts: Facts, priors: Priors) -> tuple[Encoding, float] | None:
    """The encoding whose escapes a piece has, and its log odds against their being plain text."""
    for opening, family in _openings(facts):
        best, least = None, (len(facts.piece), True)
        for encoding in (*priors.preferred, *family):
            if encoding in family and priors.options.allows(encoding) and least != (0, False):
                faults = facts.tally(encoding).count(ERROR), facts.escaped(encoding)[1]
                if faults < least:
                    best, least = encoding, faults
        characters = facts.tally(best).beyond_ascii if best else 0
        is_sound = characters and least[0] <= numbers.MOST_ESCAPE_ERRORS * characters * (best is not UTF7)
        if best and is_sound and (log_odds := _log_odds(best, facts.piece, opening, priors)) > 0:
            return best, log_odds
    return None
