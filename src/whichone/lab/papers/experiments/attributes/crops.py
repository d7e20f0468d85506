"""The baseline's training data: the crops and labels that `whichone train attributes` uses, as cached features."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.files import replacing
from whichone.lab.papers.experiments.attributes.one_vs_all import Labelled, table_of
from whichone.lab.papers.experiments.keys import key_of
from whichone.lab.papers.experiments.setting import Setting
from whichone.lab.sim import Split
from whichone.lab.train import attributes
from whichone.lab.train.observations import Observer
from whichone.lab.train.visual_genome import labelled_images
from whichone.models import Models
from whichone.models.mobilenet import MobileNet


def training_and_held_out(setting: Setting, network: MobileNet) -> tuple[Floats, Floats]:
    key = key_of(setting.seed, setting.quick, objects=setting.objects, visual_genome=setting.visual_genome)
    if not (path := setting.cache / f"attribute-features-{key}.npz").exists():
        observer = Observer(Models())
        tables = [table_of(_crops(observer, setting, split), network) for split in (Split.TRAIN, Split.TEST)]
        with replacing(path) as partial:
            np.savez(partial, *tables)
    with np.load(path) as kept:
        return kept["arr_0"], kept["arr_1"]


def _crops(observer: Observer, setting: Setting, split: Split) -> Iterator[Labelled]:
    labelled = attributes.labelled_renders(observer, setting.objects, split, setting.seed, quick=setting.quick)
    if setting.visual_genome and split is Split.TRAIN:
        labelled = chain(labelled, chain.from_iterable(labelled_images(observer, setting.visual_genome, setting.seed)))
    return ((observation.features.crop, labels) for observation, labels in labelled)
