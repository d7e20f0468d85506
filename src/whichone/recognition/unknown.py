"""Objects that the robot cannot name, and nouns that name nothing it has heard of."""

import numpy as np
from scipy.special import expit

from whichone.language.dictionary import dictionary
from whichone.language.prompts import ANY_OBJECT, noun_prompt
from whichone.recognition.features import ObjectFeatures
from whichone.recognition.lexicon import Lexicon

_LIKE_A_KNOWN_THING = 0.055
"""By how much a brand's embedding is nearer to some everyday thing than to "an object"; nonsense is near both."""


def unknown_probability(features: ObjectFeatures, lexicon: Lexicon) -> float:
    """High where recognition is uninformed: the belief is spread out, and no one noun covers most of it."""
    belief = features.low_res.things
    entropy = float(-belief @ np.log(belief + 1e-12))
    _, covered = lexicon.vocabulary.nouns_for(belief)[0]
    return float(expit(2 * (entropy - 2) + 6 * (0.6 - covered)))


def is_made_up(noun: str, lexicon: Lexicon) -> bool:
    """True of "dax"; not of a word in the dictionary ("anvil"), nor of one that the encoder knows ("nutella")."""
    head = noun.lower().split()[-1]
    if not head.isalpha() or lexicon.known_noun(noun) or lexicon.known_noun(head):
        return False
    embedding = lexicon.embedding(noun_prompt(noun))
    if (lexicon.things @ embedding).max() - lexicon.embedding(ANY_OBJECT) @ embedding > _LIKE_A_KNOWN_THING:
        return False
    return head not in dictionary()
