"""Scenes with the frozen features of their objects, so that training never touches a pixel."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from tqdm import tqdm
from typing_extensions import Self

from whichone.base.arrays import Bools, Floats, Ints, Pixels
from whichone.base.files import replacing
from whichone.lab.papers.model.features import BINS, box_features, crop, histogram
from whichone.lab.papers.training.scenes import LabelledScene, Thing
from whichone.models import Models
from whichone.models.mobilenet import SIDE_PX, MobileNet
from whichone.perception import View
from whichone.perception.objects import Box

_SCENES_A_FILE = 100


@dataclass(frozen=True, eq=False)
class Corpus:
    """The arrays have a row for each of `things`."""

    scenes: Sequence[LabelledScene]
    trunk: Floats
    histograms: Floats
    boxes: Floats

    @classmethod
    def of(cls, scenes: Sequence[LabelledScene], models: Models, cache: Path) -> Self:
        starts = tqdm(range(0, len(scenes), _SCENES_A_FILE), "Features", disable=None, leave=False)
        parts = [_features(scenes[start : start + _SCENES_A_FILE], models, cache) for start in starts]
        return cls(scenes, *(np.concatenate(arrays).astype(np.float32) for arrays in zip(*parts, strict=True)))

    @classmethod
    def of_views(cls, scenes: Sequence[LabelledScene], views: Sequence[View], models: Models) -> Self:
        """With the masks that perception gave the boxes."""
        parts = [_seen(view.frame.rgb, [(one.box, one.mask) for one in view.objects], models) for view in views]
        return cls(scenes, *map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def things(self) -> list[Thing]:
        return [thing for scene in self.scenes for thing in scene.truth.things]

    def rows(self, scene: int) -> Ints:
        return np.arange(self._starts[scene], self._starts[scene + 1])

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(len(scene.truth.things) for scene in self.scenes)])


def _features(scenes: Sequence[LabelledScene], models: Models, cache: Path) -> list[Floats]:
    key = repr((SIDE_PX, BINS, [(scene.folder.parts[-2:], scene.truth.things) for scene in scenes]))
    path = cache / f"paper-features-{hashlib.sha256(key.encode()).hexdigest()[:16]}.npz"
    if not path.exists():
        parts = []
        for scene in scenes:
            outlines = zip((thing.box for thing in scene.truth.things), scene.masks(), strict=True)
            parts.append(_seen(scene.frame().rgb, list(outlines), models))
        trunk, histograms, boxes = map(np.concatenate, zip(*parts, strict=True))
        with replacing(path) as partial:
            np.savez(partial, trunk.astype(np.float16), histograms, boxes)
    with np.load(path) as arrays:
        return list(arrays.values())


def _seen(rgb: Pixels, outlines: Sequence[tuple[Box, Bools]], models: Models) -> tuple[Floats, Floats, Floats]:
    return (
        models.get(MobileNet).features([crop(rgb, box) for box, _ in outlines]),
        np.array([histogram(rgb, mask) for _, mask in outlines]),
        box_features([box for box, _ in outlines], rgb.shape[:2]),
    )
