"""The paper's parts, in the form in which a `Grounder` takes them."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy.special import expit

from whichone.appearance.taught import TaughtEvidence
from whichone.concepts import Evidence
from whichone.errors import InputError
from whichone.models import Models
from whichone.paper.chain import RELATION_WORDS
from whichone.paper.evidence import MatchedAppearance
from whichone.paper.features import box_features, box_pairs
from whichone.paper.parser import HardParser
from whichone.paper.vectors import WordVectors
from whichone.paper.weights import FILE, Weights
from whichone.perception import View
from whichone.reasoning import Layout, Seat
from whichone.reasoning.judged import JudgedLayout
from whichone.scene import Scene

NO_TEACHING = "the paper preset cannot be taught words; use the default preset, or `whichone adapt` with photos"


class PaperParts:
    def __init__(self, models: Models) -> None:
        self._weights = Weights.load(models.trained_file(FILE))
        self._vectors = WordVectors(models, self._weights.table)
        self.parser = HardParser(models, self._weights, self._vectors)
        self.appearance = MatchedAppearance(models, self._weights, self._vectors)

    def judged(self, layout: Layout, view: View) -> JudgedLayout:
        """The layout, with the nine relations as the box-pair module (equation 14) has them."""
        if (layout.speaker, layout.robot) != (Seat.CAMERA, Seat.CAMERA):
            raise InputError("the paper preset knows only the camera's left and front; leave out speaker and robot")
        pairs = box_pairs(box_features([thing.box for thing in view.objects], view.frame.shape))
        others = 1 - np.eye(len(pairs))
        truths = {
            relation: others * expit(self._weights.spatial.logits(pairs, self._vectors.mean(word)))
            for relation, word in RELATION_WORDS.items()
        }
        return JudgedLayout.of(layout, truths)


@dataclass(frozen=True, eq=False)
class PaperScene(Scene):
    """Nothing is taught to it, and no object vouches for another."""

    @cached_property
    def knowledge(self) -> TaughtEvidence:
        return cast(TaughtEvidence, self.evidence)

    @cached_property
    def lenient(self) -> Evidence:
        return self.evidence
