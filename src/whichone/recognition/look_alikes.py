"""Things of one kind stand together: what resembles a sure mug is more likely a mug than its own crop says."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from whichone.base.arrays import Bools, Floats
from whichone.language.concepts import Aspect, Concept, Evidence
from whichone.perception import View
from whichone.recognition.evidence import SceneEvidence
from whichone.recognition.lexicon import Lexicon

_TWIN_LOGIT = 5.0
"""What an object gains from a sure one of just its shape."""
_UNLIKE = 0.9
"""The sum of the log ratios of three sides at which two objects no longer vouch for each other."""
_WITHOUT_DEPTH = 0.9
_RESEMBLING = (0.4, 0.58)
_SURE = 0.6
_SET = 2


@dataclass(frozen=True, eq=False)
class LookAlikeEvidence:
    evidence: Evidence
    looks: SceneEvidence
    view: View
    lexicon: Lexicon

    def is_cheap(self, concept: Concept) -> bool:
        return self.evidence.is_cheap(concept)

    def colour_likeness(self) -> Floats:
        return self.evidence.colour_likeness()

    def probability(self, concept: Concept, among: Bools) -> Floats:
        alone = self.evidence.probability(concept, among)
        # Shape says nothing of a brand or a taught name, and one sure object makes no set.
        if (
            concept.aspect is not Aspect.NAME
            or not self.lexicon.known_noun(concept.words)
            or (alone >= _SURE).sum() < _SET
        ):
            return alone
        vouching = (alone >= _SURE) & ~np.eye(len(alone), dtype=bool)
        similarity = np.maximum(1 - self._unlikeness() / _UNLIKE, 0) * vouching * among[:, None]
        for one, other in np.argwhere(similarity).tolist():
            similarity[one, other] *= self._resemblance(one, other)
        return np.where(among, expit(logit(alone.clip(1e-9, 1 - 1e-9)) + _TWIN_LOGIT * similarity.max(axis=1)), 0.0)

    def _resemblance(self, *pair: int) -> float:
        """From 0 to 1. Size alone would make a mug of every can."""
        one, other = (self.lexicon.distinctive(self.looks.features_of(index).low_res.embedding) for index in pair)
        return float(np.interp(one @ other, _RESEMBLING, (0, 1)))

    def _unlikeness(self) -> Floats:
        sizes_m = np.array([thing.size_m or (np.nan,) * 3 for thing in self.view.objects])
        sides = np.log(np.sort(sizes_m, axis=1) + 0.01)
        return np.nan_to_num(np.abs(sides[:, None] - sides).sum(axis=2), nan=_WITHOUT_DEPTH)
