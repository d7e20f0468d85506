"""Things of one kind stand together: what resembles a sure mug is more likely a mug than its own crop says."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from whichone.base.arrays import Bools, Floats
from whichone.language.concepts import Aspect, Concept, Evidence
from whichone.recognition.evidence import SceneEvidence
from whichone.recognition.lexicon import Lexicon

_SURE = 0.6
_HOPELESS = 0.005
_ROUNDS = 2
"""A twin of a twin is one too."""


@dataclass(frozen=True, eq=False)
class LookAlikeEvidence:
    evidence: Evidence
    looks: SceneEvidence
    lexicon: Lexicon

    def is_cheap(self, concept: Concept) -> bool:
        return self.evidence.is_cheap(concept)

    def colour_likeness(self) -> Floats:
        return self.evidence.colour_likeness()

    def probability(self, concept: Concept, among: Bools) -> Floats:
        vouched = alone = self.evidence.probability(concept, among)
        # Being of one kind says nothing of a brand or a taught name.
        if concept.aspect is not Aspect.NAME or not self.lexicon.known_noun(concept.words) or alone.max() < _SURE:
            return alone
        seen = np.flatnonzero(alone > _HOPELESS).tolist()
        kinship = np.zeros((len(alone), len(alone)))
        kinship[np.ix_(seen, seen)] = self.looks.same_kind(seen, seen).clip(0) * (1 - np.eye(len(seen)))
        for _ in range(_ROUNDS):
            vouched = expit(logit(alone) + (kinship * vouched * (vouched >= _SURE)).max(axis=1))
        return vouched
