"""The seven-bit encodings, which count only where their escapes yield real text."""

import math
import re

from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.fit import text_costs
from bytetell.detector.decide.priors import Priors
from bytetell.detector.evidence import Evidence
from bytetell.encodings.catalogue import BY_NAME, Encoding

_ISO_2022 = ["ISO-2022-JP", "ISO-2022-KR", "ISO-2022-JP-EXT", "ISO-2022-JP-2", "ISO-2022-JP-2004"]
# The byte that opens an escape, the whole opening, and the encodings that use it, commonest first.
_FAMILIES = [
    (0x1B, re.compile(rb"\x1b(?:\$[@AB]|\$[()][A-Q]|\(I|\.[AF])"), [BY_NAME[name] for name in _ISO_2022]),
    (ord("~"), re.compile(rb"~\{[!-w][!-~]"), [BY_NAME["HZ-GB-2312"]]),
]
UTF7 = BY_NAME["UTF-7"]
_UTF7_SHIFT = re.compile(rb"\+(?:-|[A-Za-z0-9+/]{3})")

_MOST_ERRORS = 0.05  # of the characters beyond ASCII
_REACH, _LEAD_IN, _WINDOW = 4096, 12, 30  # bytes decoded; characters weighed before and from the first escape
# Nats against plain ASCII. Plus signs are everywhere, and a matched ~{ and ~} is not.
_UTF7_COST, _HZ_COST, _DECLARED_COST = 8.0, 2.0, -8.0
# Real Chinese costs about 8 nats a character, and a random ideograph 14 or more.
_MOST_NATS_A_CHARACTER = 12.5
_BEYOND_ASCII = re.compile("[^\0-\x7f]+")
_SHIFTS = re.compile("~[{}]|[+-]")  # as plain text they are rare, but in templates and codes they are not


def find_escapes(data: bytes, with_utf7: bool) -> list[tuple[int, list[Encoding]]]:
    """For each family whose opening occurs: where, and its encodings."""
    found = [
        (match.start(), encodings)
        for byte, opening, encodings in _FAMILIES
        if (at := data.find(byte)) >= 0 and (match := opening.search(data, at))
    ]
    # In UTF-7 every plus sign is an escape, so the first one is enough to rule it out.
    if with_utf7 and (at := data.find(b"+")) >= 0 and _UTF7_SHIFT.match(data, at):
        found.append((at, [UTF7]))
    return found


def _chance(encoding: Encoding, evidence: Evidence, opening: int, is_hinted: bool) -> float:
    """That the escapes are meant, judging by the first of them."""
    if encoding.name.startswith("ISO-2022"):  # nothing else writes these escapes
        return 1.0
    start = evidence.body.rfind(b"\n", 0, opening) + 1
    text = encoding.decode(evidence.body[start : opening + _REACH] + b"\n")
    first = _BEYOND_ASCII.search(text)
    if not first:
        return 0.0
    text = text[max(first.start() - _LEAD_IN, 0) : first.start() + _WINDOW].partition("\ufffd")[0]
    escaped = _BEYOND_ASCII.findall(text)
    plain = _SHIFTS.sub(" ", encoding.encode(text).decode())
    as_escaped, as_plain, alone = text_costs([text.split(), plain.split(), escaped])
    is_gibberish = alone > _MOST_NATS_A_CHARACTER * (len("".join(escaped)) + len(escaped) / 2)
    against = (
        as_escaped
        - as_plain
        + (_DECLARED_COST if is_hinted else _UTF7_COST if encoding is UTF7 else _HZ_COST)
    )
    return 0.0 if is_gibberish and not is_hinted else 1 / (1 + math.exp(min(against, 50)))


def decide_escaped(evidence: Evidence, priors: Priors) -> Decision | None:
    for opening, family in find_escapes(evidence.body, with_utf7=True):
        readable = [
            e
            for e in (*priors.preferred, *family)
            if e in family and priors.options.allows(e) and evidence.can_tally(e)
        ]
        if not readable:
            continue
        encoding = next((e for e in readable if not evidence.errors(e)), None) or min(
            readable, key=evidence.errors
        )
        characters = evidence.tally(encoding).beyond_ascii
        if characters and evidence.errors(encoding) <= _MOST_ERRORS * characters * (encoding is not UTF7):
            chance = _chance(encoding, evidence, opening, encoding in priors.preferred)
            if chance > 0.5:
                return Decision(encoding, chance, "structure", [encoding])
    return None
