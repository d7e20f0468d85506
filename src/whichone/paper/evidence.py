"""The entity and attribute modules as evidence."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from whichone.appearance import Appearance, SceneEvidence, Sight
from whichone.arrays import Bools, Floats
from whichone.concepts import Aspect, Concept
from whichone.memory import Word
from whichone.models import Models
from whichone.models.mobilenet import MobileNet
from whichone.paper.features import HISTOGRAM_WIDTH, crop, histogram
from whichone.paper.vectors import WordVectors
from whichone.paper.weights import Weights
from whichone.perception import View


class MatchedAppearance(Appearance):
    """SigLIP is loaded only for what the paper has no module for, such as the check for hands before a grasp."""

    def __init__(self, models: Models, weights: Weights, vectors: WordVectors) -> None:
        self._models, self.weights, self.vectors = models, weights, vectors
        self.trunk = models.get(MobileNet)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._models.get(Appearance), name)

    def evidence(self, view: View, carried: Mapping[int, Sight] | None = None) -> "MatchedEvidence":
        return MatchedEvidence(self, view, dict(carried or {}))


class MatchedEvidence(SceneEvidence):
    _appearance: MatchedAppearance

    def is_cheap(self, concept: Concept) -> bool:
        return True

    def probability(self, concept: Concept, among: Bools) -> Floats:
        return np.where(among, self._matching(concept.aspect, concept.words), 0.0)

    def colour_likeness(self) -> Floats:
        colours = np.array([self._matching(Aspect.ATTRIBUTE, word) for word in self._appearance.weights.colours])
        return 1 - (1 - colours[:, :, None] * colours[:, None]).prod(axis=0)

    def attributes(self, index: int) -> dict[str, float]:
        """The probability of each colour."""
        colours = self._appearance.weights.colours.tolist()
        return {word: float(self._matching(Aspect.ATTRIBUTE, word)[index]) for word in colours}

    def names(self, index: int) -> list[str]:
        names = self._appearance.weights.names.tolist()
        return _likely({word: float(self._matching(Aspect.NAME, word)[index]) for word in names})

    def colours(self, index: int) -> list[str]:
        return _likely(self.attributes(index))

    def word_for(self, concept: Concept) -> Word:
        """No noun is strange to a conversation, since the parser passes on only those that the modules know."""
        return Word(concept.words)

    @cached_property
    def embeddings(self) -> Floats:
        crops = [crop(self._view.frame.rgb, thing.box) for thing in self._view.objects]
        return self._appearance.weights.encoder(self._appearance.trunk.features(crops))

    @cached_property
    def histograms(self) -> Floats:
        rows = [histogram(self._view.frame.rgb[thing.window], thing.mask_in_box) for thing in self._view.objects]
        return np.reshape(rows, (-1, HISTOGRAM_WIDTH))

    def _matching(self, aspect: Aspect, words: str) -> Floats:
        weights, vector = self._appearance.weights, self._appearance.vectors.mean(words)
        if aspect is Aspect.ATTRIBUTE:
            return expit(weights.attribute.logits(self.histograms, vector).astype(float))
        return expit(weights.entity.logits(self.embeddings, vector).astype(float))


def _likely(probabilities: dict[str, float]) -> list[str]:
    return sorted((word for word in probabilities if probabilities[word] > 0.4), key=lambda word: -probabilities[word])
