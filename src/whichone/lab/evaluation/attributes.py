"""How well `Scene.attributes` ranks the objects that a benchmark labels."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from whichone.lab.evaluation.benchmark import BenchmarkScene
from whichone.lab.evaluation.grounding import Setting
from whichone.lab.evaluation.metrics import Figures, roc_auc
from whichone.language.adjectives import COLOURS, MATERIALS, SHAPES, plain_adjective
from whichone.perception import SceneObject
from whichone.scene import Scene

LEAST_LABELLED = 5
_FAMILIES = {"colour": COLOURS, "shape": SHAPES, "material": MATERIALS}

Scorer = Callable[[Scene, SceneObject], Mapping[str, float]]


def score_attributes(scenes: Sequence[BenchmarkScene], setting: Setting, judge: Scorer = Scene.attributes) -> Figures:
    """ROC AUC of each attribute with five or more labelled objects, and each family's mean. Boxes are given."""
    judged: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for scene in tqdm(scenes, unit="scene", disable=None):
        seen = replace(setting, given=True).look(scene)
        for truth, thing in zip(scene.objects, seen.objects, strict=True):
            probabilities = judge(seen, thing)
            for family, words in _FAMILIES.items():
                if label := getattr(truth, family):
                    true_words = {plain_adjective(word) for word in label.replace(";", " ").split()}
                    for word in words:
                        judged[word].append((probabilities[word], word in true_words))
    figures: Figures = {}
    for family, words in _FAMILIES.items():
        aucs = {}
        for word in words:
            scores, truths = np.array(judged[word]).reshape(-1, 2).T
            if LEAST_LABELLED <= truths.sum() < len(truths):
                aucs[word] = roc_auc(scores, truths)
                figures[word] = {"objects": int(truths.sum()), "auc": round(aucs[word], 3)}
        figures[f"mean of {family}"] = {"auc": round(float(np.mean(list(aucs.values()))), 3) if aucs else None}
    return figures
