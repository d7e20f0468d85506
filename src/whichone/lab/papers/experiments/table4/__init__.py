"""Table 4 of Tziafas and Kasaei: does a true text score higher on a frame than a false one that is nearly the same?"""

from collections import defaultdict

import numpy as np

from whichone.grounder import Grounder
from whichone.lab.papers.experiments.setting import Figures, Setting
from whichone.lab.papers.experiments.table4.cases import scenes_with_cases
from whichone.lab.papers.experiments.table4.pairs import Text
from whichone.scene import Scene

TITLE = "Text pairs: percent with the true text first (Tziafas and Kasaei, table 4)"
PUBLISHED: Figures = {
    row: {"visual": visual, "spatial": spatial}
    for row, (visual, spatial) in {
        "CLIP-RN50x4": (90.3, 50.8),
        "CLIP-RN50x16": (95.1, 52.8),
        "CLIP-RN50x64": (92.6, 49.8),
        "CLIP-ViT-B/32": (88.0, 47.5),
        "CLIP-ViT-B/16": (91.4, 48.7),
        "ALBEF-ITM": (89.8, 48.4),
        "ALBEF-ITC": (73.3, 48.4),
        "the paper's model": (95.6, 96.9),
    }.items()
}

_SCENES, _QUICK_SCENES = 80, 3


def run(setting: Setting) -> Figures:
    grounder = Grounder()
    ours, theirs = defaultdict(list), defaultdict(list)
    for frame, cases in scenes_with_cases(setting, _QUICK_SCENES if setting.quick else _SCENES):
        scene = grounder.look(frame)
        for case in cases:
            ours[case.kind].append(_fit(scene, case.pair.true) > _fit(scene, case.pair.false))
            theirs[case.kind].append(case.siglip_is_right)
    rows = {"whichone": ours, "SigLIP, whole image": theirs}
    return {row: {kind: 100 * np.mean(own) for kind, own in hits.items()} for row, hits in rows.items()}


def _fit(scene: Scene, text: Text) -> float:
    """The probability that each of its descriptions fits something."""
    return float(np.prod([scene.find(description).belief.probabilities.sum() for description in text]))
