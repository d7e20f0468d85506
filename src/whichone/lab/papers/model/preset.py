"""The paper's parts, in the form in which a `Grounder` takes them."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.lab.papers.model.chain import RELATION_OF_SCALE, RELATION_WORDS
from whichone.lab.papers.model.evidence import MatchedEvidence
from whichone.lab.papers.model.features import box_features, box_pairs
from whichone.lab.papers.model.parser import HardParser
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.model.weights import FILE, Weights
from whichone.language.program import Degree, Relation, Scale
from whichone.manipulation import AntipodalPlanner
from whichone.models import Models
from whichone.models.mobilenet import MobileNet
from whichone.parts import Parts
from whichone.perception import Perceiver, View
from whichone.reasoning import GeometricRelations, Layout, Perspective
from whichone.reasoning.choice import Fit
from whichone.recognition import Appearance, ObjectFeatures, Recognition
from whichone.recognition.examples import TaughtView
from whichone.recognition.memory import Memory, Word
from whichone.recognition.taught_words import TaughtWords

_NO_TEACHING = "the paper preset cannot be taught words; use the default preset, or `whichone adapt` with photos"
_RIVAL_PASSED = 8.0
"""The preference for each rival that an object surely comes before."""


def paper_parts(models: Models, memory: Memory) -> Parts:
    """The preset `paper`. Raises InputError for a memory file, and SetupError if `models` has no `paper.npz`."""
    if memory.path is not None:
        raise InputError(f"leave out the memory: {_NO_TEACHING}")
    weights = Weights.load(models.trained_file(FILE))
    vectors = WordVectors(models, weights.table)
    evidence, parser = MatchingModel(models, memory, weights, vectors), HardParser(models, weights, vectors)
    return Parts(Perceiver(models), evidence, parser, BoxPairRelations(weights, vectors), AntipodalPlanner())


class _Unteachable(TaughtWords):
    def learn(self, word: Word, taught_views: Sequence[TaughtView] = ()) -> Word:
        raise InputError(_NO_TEACHING)


class MatchingModel:
    """The entity and attribute modules. The encoder is loaded only for what they lack, such as the check for hands."""

    def __init__(self, models: Models, memory: Memory, weights: Weights, vectors: WordVectors) -> None:
        self._appearance, self._modules = Appearance(models), (weights, vectors, models.get(MobileNet))
        self.taught_words: TaughtWords = _Unteachable(memory, self._appearance)

    def recognise(self, view: View, known_features: Mapping[int, ObjectFeatures] | None = None) -> Recognition:
        """No noun is novel, since the parser passes on only those that the modules know."""
        evidence = MatchedEvidence(self._appearance, view, dict(known_features or {}), *self._modules)
        return Recognition(evidence, evidence, evidence, lambda noun: False)


class BoxPairRelations(GeometricRelations):
    """The nine relations of the box-pair module (equation 14); geometry judges the others."""

    def __init__(self, weights: Weights, vectors: WordVectors) -> None:
        super().__init__()
        self._module, self._vectors = weights.spatial, vectors

    def layout(self, view: View, *, speaker: str, robot: str) -> Layout:
        layout = super().layout(view, speaker=speaker, robot=robot)
        if (layout.speaker, layout.robot) != (Perspective.CAMERA, Perspective.CAMERA):
            raise InputError("the paper preset knows only the camera's left and front; leave out speaker and robot")
        return layout

    def relate(self, layout: Layout, relation: Relation, degree: Degree, perspective: Perspective) -> Fit:
        if relation not in RELATION_WORDS or layout.view is None:
            return super().relate(layout, relation, degree, perspective)
        pairs = box_pairs(box_features([thing.box for thing in layout.view.objects], layout.view.frame.shape))
        logits = self._module.logits(pairs, self._vectors.mean(RELATION_WORDS[relation]))
        return Fit.plain((1 - np.eye(len(pairs))) * expit(logits))

    def first(self, layout: Layout, scale: Scale, rivals: Floats) -> Fit | None:
        """Equation 15: the first on a scale has its relation to most of its rivals."""
        if scale not in RELATION_OF_SCALE:
            return None
        truth = self.relate(layout, RELATION_OF_SCALE[scale], Degree.PLAIN, Perspective.CAMERA).truth
        return Fit.preferring(_RIVAL_PASSED * truth @ rivals)
