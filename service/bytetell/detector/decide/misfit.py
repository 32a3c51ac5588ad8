"""One more hypothesis: an encoding or a language that we lack. Its log odds are a weighted sum of signs."""

import math
from operator import mul

from bytetell.detector.decide.priors import Priors
from bytetell.detector.model import STEPS_PER_NAT, numbers
from bytetell.encodings.catalogue import Encoding
from bytetell.kernel.combine import Guess

_OUT_OF_REACH = math.exp(-numbers.BEAM)


def signs(guess: Guess, winner: Encoding, lead: float, priors: Priors) -> tuple[float, ...]:
    """`lead` is the winner's chance among the known readings: real text leaves its rivals far behind.

    Only the first words count, since the later ones were chosen for being odd. What they cost is set against
    their ASCII bytes, high bytes and number, and chance moves it by the root of their length.
    """
    cost, plain, high, words = guess.spread
    scale = 1 / math.sqrt(plain + high or 1)
    doubt = math.log(max(1 - lead, _OUT_OF_REACH))
    return (
        1,
        doubt,
        priors.rarity(winner),
        scale * cost / STEPS_PER_NAT,
        scale * plain,
        scale * high,
        scale * words,
    )


def misfit_of(guess: Guess, winner: Encoding, lead: float, column: int, priors: Priors) -> float:
    """The log odds against all the known readings. `column` is the winner's language."""
    knowledge = priors.knowledge
    log_odds: float = sum(map(mul, knowledge.sign_weights[column], signs(guess, winner, lead, priors)))
    return log_odds - knowledge.fitted.unknown_hinted * (winner in priors.preferred)
