"""Objects that the robot cannot name, and nouns that name nothing it has heard of."""

import numpy as np
from scipy.special import expit

from whichone.appearance.lexicon import Lexicon, noun_prompt
from whichone.appearance.sight import Sight
from whichone.models.siglip import unit

_NONSENSE = ("zorple", "wib", "tannick")


def unknown_probability(sight: Sight, lexicon: Lexicon) -> float:
    """High where recognition is uninformed: the belief is spread out, and no one noun covers most of it."""
    belief = sight.glance.things
    entropy = float(-belief @ np.log(belief + 1e-12))
    _, covered = lexicon.vocabulary.nouns_for(belief)[0]
    return float(expit(2 * (entropy - 2) + 6 * (0.6 - covered)))


def is_made_up(noun: str, lexicon: Lexicon) -> bool:
    """Whether the encoder takes the noun for nonsense, as with "dax", and not for a thing, as with "giraffe"."""
    if any(lexicon.known_noun(word) for word in (noun, *noun.split()[-1:])):
        return False
    nonsense = unit(np.mean([lexicon.embedding(noun_prompt(word)) for word in _NONSENSE], axis=0))
    return bool(lexicon.embedding(noun_prompt(noun)) @ nonsense > 0.9)
