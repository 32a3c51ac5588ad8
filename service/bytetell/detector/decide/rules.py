"""Turns what the reader found into one decision. Nothing after this re-ranks."""

from operator import itemgetter

from bytetell.detector.decide.decision import Decision
from bytetell.detector.decide.guess import chance_of
from bytetell.detector.decide.layout import Layout
from bytetell.detector.decide.mixture import in_several_tracks
from bytetell.detector.decide.one_encoding import all_ascii, in_one_track, no_candidate
from bytetell.detector.decide.priors import Priors
from bytetell.detector.decide.reader import Reader
from bytetell.detector.facts import Facts
from bytetell.detector.model import numbers
from bytetell.encodings.catalogue import UNASSIGNED, UTF8, Encoding
from bytetell.kernel import scan


def decide(reader: Reader, layout: Layout) -> Decision:
    """For text. Raises `no_candidate` if the options allow nothing that can read it."""
    facts, finders, options = reader.facts, reader.finders, reader.priors.options
    tracks = [track for finder in finders.values() if finder.tracks for track in finder.finish()]
    has_plain_part = len(finders) > 1 and None in finders and any(u and u.kind == "wide" for u in finders)
    if not tracks or (not facts.complete and not layout.encoding and _is_only_cut(facts)):
        decision = all_ascii(reader)
    elif len(tracks) > 1 or has_plain_part or tracks[0].chain.misreadings or options.encoding:
        decision = in_several_tracks(reader, tracks, has_plain_part)
    else:
        decision = in_one_track(reader, tracks[0], tracks[0].chain.part)
    encoding = decision.encoding
    assert encoding
    if (options.include or options.exclude) and not _is_acceptable(encoding, facts, reader.priors):
        raise no_candidate()
    return _with_doubts(reader, decision, encoding, layout)


def _is_only_cut(facts: Facts) -> bool:
    """The sample's only bytes above 7F are the start of a character that it cuts."""
    return 0 < facts.counts.high_bytes < 4 and len(facts.tally(UTF8).pending) == facts.counts.high_bytes


def _is_acceptable(encoding: Encoding, facts: Facts, priors: Priors) -> bool:
    """Where the candidates are limited, the best of them may still be unable to read the bytes."""
    if priors.options.encoding or encoding.kind not in ("single", "multi", "utf8"):
        return bool(priors.options.encoding) or priors.options.allows(encoding)
    if encoding.has_table:
        bad = facts.counts.count(
            bytes(at for at, character in enumerate(encoding.table) if character == UNASSIGNED)
        )
    else:
        tally = facts.total(encoding)
        bad = tally.count(scan.ERROR) + len(tally.pending) * facts.complete
    return priors.options.allows(encoding) and 2 * bad <= facts.counts.high_bytes


def _with_doubts(reader: Reader, decision: Decision, encoding: Encoding, layout: Layout) -> Decision:
    """Multiplies in the chances of the layout, and of the readings that were close to being opened."""
    chance = layout.chance * reader.escape_chance
    unmixed = ungarbled = certainty = 1.0
    remains = decision.remains
    for finder in reader.finders.values():
        for chain, odds in finder.rejected.items():
            if chain.misreadings:
                ungarbled = min(ungarbled, chance_of(-odds))
            else:
                unmixed = min(unmixed, chance_of(-odds))
        certainty *= 0.0 if finder.is_mixed_up else finder.certainty
        remains = finder.remains or remains
    if reader.priors.options.encoding:
        as_one = 1.0
    elif encoding.kind == "utf8" and (damage := _loud_damage(reader.facts, decision, encoding)):
        as_one = 1 - numbers.DOUBT_IF_HALF_DAMAGED * damage**2
    else:
        as_one = unmixed * (1 - decision.mixed_chance)
    alternatives = decision.alternatives
    if chance * as_one < 1:
        shrunk = [(rival, odds * chance * as_one) for rival, odds in alternatives]
        alternatives = tuple(sorted([*shrunk, *layout.rivals], key=itemgetter(1), reverse=True))
    repaired = decision.repair_confidence * certainty if decision.parts else decision.confidence
    return decision._replace(
        confidence=decision.confidence * as_one * chance,
        alternatives=alternatives,
        remains=remains,
        repair_confidence=repaired * chance * unmixed,
        mending_confidence=decision.mending_confidence * ungarbled * (1 if decision.parts else certainty),
    )


def _loud_damage(facts: Facts, decision: Decision, encoding: Encoding) -> float:
    """The bad places of UTF-8 for each good one, up to 1. It is 0 if a part would be misread silently."""
    if decision.parts and any(p.encoding.unit > 1 or p.encoding.kind == "escape" for p in decision.parts):
        return 0.0
    tally = facts.total(encoding)
    in_pages = [part.high_bytes for part in decision.parts if part.encoding.kind in ("single", "multi")]
    errors = tally.count(scan.ERROR) or sum(in_pages)
    return min(errors / max(tally.beyond_ascii - errors, 1), 1)
