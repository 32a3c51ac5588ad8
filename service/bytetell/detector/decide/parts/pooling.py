"""Guesses again at the end of a long input, since early blocks may have held too little to tell."""

from bytetell.detector.decide.parts.odds import PathOdds
from bytetell.detector.decide.parts.tracks import ENOUGH_WORDS, Track, kin_among, pages_last
from bytetell.detector.decide.priors import Priors
from bytetell.kernel.score import Scorer
from bytetell.kernel.words import Words


def pool(tracks: list[Track], scorer: Scorer, priors: Priors) -> None:
    """Lets each track guess again from all its words, and merges those that turn out to be one."""
    used = sorted([t for t in tracks if t.digest.excerpts and t.around], key=lambda t: t.high_bytes)
    for track in pages_last(used):
        track.reconsider(track.digest.excerpts, scorer, priors, kin_among(used, track))
    for track in used:
        if not track.chain.misreadings and not (track.is_fixed and priors.options.encoding):
            others = [t for t in used if t is not track and not t.merged_into and not t.chain.misreadings]
            _merge_if_unneeded(track, others, scorer, priors)


def _merge_if_unneeded(track: Track, others: list[Track], scorer: Scorer, priors: Priors) -> None:
    own = b"\n".join([*track.digest.excerpts, b""])
    for other in reversed(others):
        if other.chain.reading.text(own) == track.chain.reading.text(own):
            track.merge_into(other)
            return
    for other in [] if track.is_fixed else others:
        both = Words(own + b"\n".join(other.digest.excerpts[:ENOUGH_WORDS]))
        track.odds = min(track.odds, PathOdds(scorer, priors).of(track.chain, [other.chain], both))
        if track.odds <= 0:
            track.merge_into(other)
            other.reconsider(other.digest.excerpts, scorer, priors, None)
            return
