"""Objects as the product sees them, for training appearance."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from numpy.typing import ArrayLike
from tqdm import trange

from whichone.base.errors import ContradictionError
from whichone.frames import Frame
from whichone.lab.sim import Catalogue, Shot, Split, TrueObject, random_stage
from whichone.models import Models
from whichone.models.store import SHIPPED_WEIGHTS
from whichone.perception import Perceiver, SceneObject, View
from whichone.recognition import Appearance, ObjectFeatures, SceneEvidence

_LEAST_VISIBLE_SHARE = 0.5
_LEAST_PIXELS = 400

_log = logging.getLogger(__name__)


class ModelsWith(Models):
    """With the named files of the folder `out`, where it has them. Its others may be what is to be remade."""

    def __init__(self, out: Path, *names: str) -> None:
        super().__init__(weights=out)
        self._names = names

    def trained_file(self, name: str) -> Path:
        return super().trained_file(name) if name in self._names else SHIPPED_WEIGHTS / name


@dataclass(frozen=True)
class Observation:
    thing: SceneObject
    evidence: SceneEvidence
    index: int

    @property
    def features(self) -> ObjectFeatures:
        return self.evidence.features_of(self.index)


class Observer:
    def __init__(self, models: Models) -> None:
        self._perceiver, self._appearance = Perceiver(models), Appearance(models)
        self.lexicon = self._appearance.lexicon

    def in_box(self, frame: Frame, box: ArrayLike) -> Observation:
        view = self._perceiver.look(frame, boxes=[box])
        return Observation(view.objects[0], self._appearance.evidence(view), 0)

    def in_shot(self, shot: Shot) -> list[tuple[Observation, TrueObject]]:
        """The objects of which enough is visible, given their true masks."""
        if not (view := perceived(self._perceiver, shot)):
            return []
        evidence = self._appearance.evidence(view)
        return [
            (Observation(view.objects[index], evidence, index), seen)
            for index, seen in enumerate(shot.objects)
            if seen.visible_share >= _LEAST_VISIBLE_SHARE and seen.pixels >= _LEAST_PIXELS
        ]

    def in_scenes(
        self, objects: Path | None, split: Split, count: int, seed: int
    ) -> Iterator[tuple[Observation, TrueObject]]:
        """Half of the scenes are of the meshes in `objects`, if given, and the others of the built-in catalogue."""
        catalogues = Catalogue.procedural().split(split), Catalogue.from_option(objects).split(split)
        for number in trange(count, desc=f"{split} scenes", disable=None):
            scene_seed, harsh = [seed, split == Split.TEST, number], number % 4 < 2
            shot = random_stage(catalogues[number % 2], scene_seed, count=(5, 11), harsh=harsh).render()
            if number % 7 == 6:  # photos are judged by the same factors
                shot = replace(shot, frame=replace(shot.frame, depth_m=None))
            yield from self.in_shot(shot)


def perceived(perceiver: Perceiver, shot: Shot, *, from_boxes: bool = False) -> View | None:
    """Given the true masks or boxes. None if the frame's geometry is refused, which must not end a long run."""
    try:
        return perceiver.look(shot.frame, **({"boxes": shot.boxes} if from_boxes else {"masks": shot.masks}))
    except ContradictionError as error:
        _log.warning("a simulated scene is left out: %s", error)
        return None
