"""Figure 4 of Glabinski, Paul and Roy: two models of attributes, trained on like crops and tested on real ones."""

from pathlib import Path
from tempfile import TemporaryDirectory

from whichone.lab.evaluation import grounding
from whichone.lab.evaluation.attributes import score_attributes
from whichone.lab.evaluation.benchmark import load_benchmark
from whichone.lab.papers.experiments.attributes.crops import training_and_held_out
from whichone.lab.papers.experiments.attributes.one_vs_all import OneVsAll
from whichone.lab.papers.experiments.setting import Figures, Setting
from whichone.lab.train.attributes import train
from whichone.models import Models
from whichone.models.mobilenet import MobileNet

TITLE = "Attributes of real objects: ROC AUC (Glabinski, Paul and Roy, figure 4)"
PUBLISHED: Figures = {}

_QUICK_EVERY = 6


def run(setting: Setting) -> Figures:
    """whichone keeps its shipped factors, which come from simulated crops, unless there is Visual Genome to add."""
    real = load_benchmark(setting.real_set("tabletop"))[:: _QUICK_EVERY if setting.quick else 1]
    with TemporaryDirectory() as folder:
        if genome := setting.visual_genome:
            train(Path(folder), seed=setting.seed, quick=setting.quick, objects=setting.objects, visual_genome=genome)
        product = grounding.Setting(weights=Path(folder) if genome else None)
        ours = score_attributes(real, product)
        network = MobileNet(Models())
        theirs = score_attributes(real, product, OneVsAll(network, *training_and_held_out(setting, network)).judge)
    rows = {
        row: {"objects": own.get("objects"), "one-vs-all": theirs[row]["auc"], "whichone": own["auc"]}
        for row, own in ours.items()
    }
    return {row: {column: value for column, value in own.items() if value is not None} for row, own in rows.items()}
