"""The baseline's training data: the crops and labels that `whichone train attributes` uses, as cached features."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.base.files import replacing
from whichone.lab.papers.experiments.attributes.one_vs_all import Labelled, table_of
from whichone.lab.papers.experiments.keys import key_of
from whichone.lab.papers.experiments.setting import Setting
from whichone.lab.train.attribute_labels import simulated_attributes
from whichone.lab.train.observations import Observation, SimulatedScene, simulated_scenes, train_and_test_scenes
from whichone.lab.train.visual_genome import labelled_images
from whichone.models.mobilenet import MobileNet


def training_and_held_out(setting: Setting, network: MobileNet) -> tuple[Floats, Floats]:
    key = key_of(setting.seed, setting.quick, objects=setting.objects, visual_genome=setting.visual_genome)
    if not (path := setting.cache / f"attribute-features-{key}.npz").exists():
        training, held_out = map(_simulated, train_and_test_scenes(setting.objects, setting.seed, setting.quick))
        tables = table_of(chain(training, _photographed(setting)), network), table_of(held_out, network)
        with replacing(path) as partial:
            np.savez(partial, *tables)
    simulated_scenes.cache_clear()  # They hold their frames, over a gigabyte a seed.
    with np.load(path) as kept:
        return kept["arr_0"], kept["arr_1"]


def _simulated(scenes: list[SimulatedScene]) -> Iterator[Labelled]:
    return ((_crop(observation), simulated_attributes(seen)) for scene in scenes for observation, seen in scene)


def _photographed(setting: Setting) -> Iterator[Labelled]:
    images = labelled_images(setting.visual_genome, setting.seed) if setting.visual_genome else ()
    return ((_crop(observation), labels) for image in images for observation, labels in image)


def _crop(observation: Observation) -> Pixels:
    return observation.evidence.features_of(observation.index).crop
