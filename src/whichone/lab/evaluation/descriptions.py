"""Whether `Scene.describe` gives phrases that find their object again."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from whichone.lab.evaluation.benchmark import BenchmarkScene
from whichone.lab.evaluation.grounding import Setting
from whichone.lab.evaluation.metrics import Figures, percent


def score_descriptions(scenes: Sequence[BenchmarkScene], setting: Setting) -> Figures:
    hits, lengths = [], []
    for scene in tqdm(scenes, unit="scene", disable=None):
        seen = setting.look(scene)
        for thing in seen.objects:
            phrase = seen.describe(thing)
            hits.append(seen.find(phrase).object is thing)
            lengths.append(len(phrase.split()))
    mean_words = round(float(np.mean(lengths)), 1) if lengths else None
    return {"overall": {"objects": len(hits), "found_again": percent(hits), "mean_words": mean_words}}
