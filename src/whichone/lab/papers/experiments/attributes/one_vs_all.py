"""The second paper's attribute model: one logistic regression for each word, on frozen ImageNet features."""

from collections.abc import Iterable, Mapping

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from whichone.base.arrays import Floats, Pixels
from whichone.lab.evaluation.metrics import roc_auc
from whichone.language.adjectives import COLOURS, MATERIALS, SHAPES
from whichone.models.mobilenet import WIDTH, MobileNet
from whichone.perception import SceneObject
from whichone.scene import Scene

_WORDS = COLOURS + SHAPES + MATERIALS
_INVERSE_PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1, 1.0)

Labelled = tuple[Pixels, Mapping[str, float]]
"""A crop, and how true each word is of it; a word may be missing."""


def table_of(examples: Iterable[Labelled], network: MobileNet) -> Floats:
    """A row for each crop: its features, and then how true each word is, with NaN where it is missing."""
    return np.array(
        [[*network.features([crop])[0], *(labels.get(word, np.nan) for word in _WORDS)] for crop, labels in examples],
        np.float32,
    )


class OneVsAll:
    """Takes tables made by `table_of`. The penalty is the one with the best mean AUC on `held_out`."""

    def __init__(self, network: MobileNet, training: Floats, held_out: Floats) -> None:
        self._network = network
        examples, tuning = _features_and_truths(training), _features_and_truths(held_out)
        fitted = [_fit(*examples, inverse_penalty) for inverse_penalty in _INVERSE_PENALTIES]
        self._classifiers = max(fitted, key=lambda classifiers: _summed_auc(classifiers, *tuning))

    def judge(self, scene: Scene, thing: SceneObject) -> dict[str, float]:
        """A word that training never saw both true and false gets the same value for every object."""
        features = self._network.features([scene.context.appearance.features_of(scene.view.index_of(thing)).crop])
        known = {word: float(one.predict_proba(features)[0, 1]) for word, one in self._classifiers.items()}
        return dict.fromkeys(_WORDS, 0.5) | known


def _features_and_truths(table: Floats) -> tuple[Floats, dict[str, Floats]]:
    return table[:, :WIDTH], dict(zip(_WORDS, table[:, WIDTH:].T, strict=True))


def _fit(features: Floats, truths: dict[str, Floats], inverse_penalty: float) -> dict[str, Pipeline]:
    classifiers = {}
    for word, own in truths.items():
        labelled = ~np.isnan(own)
        if len(set(is_true := own[labelled] >= 0.5)) == 2:
            regression = LogisticRegression(alpha=1 / inverse_penalty, class_weight="balanced", max_iter=1000)
            classifiers[word] = make_pipeline(StandardScaler(), regression).fit(features[labelled], is_true)
    return classifiers


def _summed_auc(classifiers: dict[str, Pipeline], features: Floats, truths: dict[str, Floats]) -> float:
    return float(
        np.nansum([roc_auc(one.decision_function(features), truths[word]) for word, one in classifiers.items()])
    )
