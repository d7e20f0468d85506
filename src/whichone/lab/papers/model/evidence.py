"""The entity and attribute modules as evidence."""

from functools import cached_property

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Bools, Floats
from whichone.lab.papers.model.features import HISTOGRAM_WIDTH, crop, histogram
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.model.weights import Weights
from whichone.language.concepts import Aspect, Concept
from whichone.models.mobilenet import MobileNet
from whichone.perception import View
from whichone.recognition import Appearance, ObjectFeatures, SceneEvidence


class MatchedEvidence(SceneEvidence):
    """Scores names and colours with the paper's modules, and leaves the rest to the default."""

    def __init__(
        self,
        appearance: Appearance,
        view: View,
        known_features: dict[int, ObjectFeatures],
        weights: Weights,
        vectors: WordVectors,
        trunk: MobileNet,
    ) -> None:
        super().__init__(appearance, view, known_features)
        self._weights, self._vectors, self._trunk = weights, vectors, trunk

    def is_cheap(self, concept: Concept) -> bool:
        return True

    def probability(self, concept: Concept, among: Bools) -> Floats:
        return np.where(among, self._matching(concept.aspect, concept.words), 0.0)

    def colour_likeness(self) -> Floats:
        colours = np.array([self._matching(Aspect.ATTRIBUTE, word) for word in self._weights.colours])
        return 1 - (1 - colours[:, :, None] * colours[:, None]).prod(axis=0)

    def attributes(self, index: int) -> dict[str, float]:
        """The probability of each colour."""
        colours = self._weights.colours.tolist()
        return {word: float(self._matching(Aspect.ATTRIBUTE, word)[index]) for word in colours}

    def names(self, index: int) -> list[str]:
        names = self._weights.names.tolist()
        return _likely({word: float(self._matching(Aspect.NAME, word)[index]) for word in names})

    def colours(self, index: int) -> list[str]:
        return _likely(self.attributes(index))

    @cached_property
    def embeddings(self) -> Floats:
        crops = [crop(self._view.frame.rgb, thing.box) for thing in self._view.objects]
        return self._weights.encoder(self._trunk.features(crops))

    @cached_property
    def histograms(self) -> Floats:
        rows = [histogram(self._view.frame.rgb[thing.window], thing.mask_in_box) for thing in self._view.objects]
        return np.reshape(rows, (-1, HISTOGRAM_WIDTH))

    def _matching(self, aspect: Aspect, words: str) -> Floats:
        weights, vector = self._weights, self._vectors.mean(words)
        if aspect is Aspect.ATTRIBUTE:
            return expit(weights.attribute.logits(self.histograms, vector).astype(float))
        return expit(weights.entity.logits(self.embeddings, vector).astype(float))


def _likely(probabilities: dict[str, float]) -> list[str]:
    return sorted((word for word in probabilities if probabilities[word] > 0.4), key=lambda word: -probabilities[word])
