"""A benchmark that is one video, split in time: its start to adapt on, and its end to test on."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from whichone.base.arrays import Floats, Pixels
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.evaluation.benchmark import BenchmarkScene, load_benchmark
from whichone.lab.papers.model.features import crop
from whichone.lab.papers.training.adaptation_methods import Crops
from whichone.lab.papers.training.augmenting import crops_of
from whichone.lab.papers.training.measured import MeasuredGraph
from whichone.lab.papers.training.scenes import LabelledScene, Thing, Truth, queries_about
from whichone.lab.papers.training.wording import Sample, samples_of
from whichone.lab.sim.graph import MIN_VISIBLE_SHARE
from whichone.lab.sim.paints import SHADES
from whichone.models import Models
from whichone.models.mobilenet import MobileNet
from whichone.perception import Perceiver, View

LABELLED_A_CATEGORY = 5
_ADAPTING_UNTIL, _TESTING_FROM = 0.42, 0.5
_BORDER_PX = 2
_QUERIES_OF_A_KIND = 4


@dataclass(frozen=True)
class FewShots:
    labelled: Crops
    augmented: Crops
    unlabelled: Floats


class Video:
    def __init__(self, folder: Path, models: Models, *, most_tested: int | None = None) -> None:
        frames = sorted(load_benchmark(folder), key=lambda one: list(map(int, re.findall(r"\d+", one.folder.name))))
        if any(thing.name is None for frame in frames for thing in frame.objects) or len(frames) < 4:
            raise InputError(f"{folder} must have four frames or more, and a name for each object in objects.json")
        self._models, self._colours = models, _colours_of_instances(frames)
        self._early = frames[: round(_ADAPTING_UNTIL * len(frames))]
        self._late = frames[round(_TESTING_FROM * len(frames)) :][:most_tested]
        self.classes = sorted({str(thing.name) for frame in frames for thing in frame.objects})
        things = [thing for frame in frames for thing in frame.objects]
        self._usual_areas = {
            name: float(np.percentile([_area(one.box) for one in things if one.name == name], 75))
            for name in self.classes
        }

    @cached_property
    def scenes(self) -> list[LabelledScene]:
        """The test frames, with queries generated from their truth."""
        scenes = []
        for number, scene in enumerate(self._late):
            frame = Frame.load(scene.folder)
            things = self._things(scene, frame)
            queries = queries_about(
                MeasuredGraph(frame, things), np.random.default_rng(number), each=_QUERIES_OF_A_KIND
            )
            scenes.append(LabelledScene(scene.folder, Truth(things, queries, {})))
        return scenes

    @cached_property
    def generated(self) -> list[Sample]:
        return samples_of(self.scenes, range(len(self.scenes)), random.Random("test"))

    @cached_property
    def own_queries(self) -> list[tuple[int, str, int]]:
        """The scene, the text and the target's index."""
        return [
            (number, query.text, [thing.id for thing in scene.objects].index(query.targets[0]))
            for number, scene in enumerate(self._late)
            for query in scene.queries
            if len(query.targets) == 1
        ]

    @cached_property
    def views(self) -> list[View]:
        """Of the test frames, given their true boxes."""
        perceiver = Perceiver(self._models)
        return [perceiver.look(one.frame(), boxes=[thing.box for thing in one.truth.things]) for one in self.scenes]

    @cached_property
    def test_crops(self) -> Crops:
        return crops_of(*self._pictures(self._late), self._models.get(MobileNet))

    def few_shots(self, rng: np.random.Generator) -> FewShots:
        """Any five crops of each category keep their label; the other early ones lose it."""
        (pictures, names), trunk = self._pictures(self._early), self._models.get(MobileNet)
        order = rng.permutation(len(names)).tolist()
        chosen = [row for name in self.classes for row in [r for r in order if names[r] == name][:LABELLED_A_CATEGORY]]
        labelled = [pictures[row] for row in chosen], [names[row] for row in chosen]
        unlabelled = trunk.features([pictures[row] for row in order if row not in chosen])
        return FewShots(crops_of(*labelled, trunk), crops_of(*labelled, trunk, rng), unlabelled)

    def _pictures(self, scenes: Sequence[BenchmarkScene]) -> tuple[list[Pixels], list[str]]:
        frames = [(Frame.load(scene.folder).rgb, scene.objects) for scene in scenes]
        things = [(rgb, thing) for rgb, objects in frames for thing in objects]
        return [crop(rgb, thing.box) for rgb, thing in things], [str(thing.name) for _, thing in things]

    def _things(self, scene: BenchmarkScene, frame: Frame) -> tuple[Thing, ...]:
        """One of which the picture's edge cuts off too much is a rival, but never a target or a landmark."""
        things = []
        for thing in scene.objects:
            x0, y0, x1, y1 = np.clip(thing.box, 0, frame.shape[::-1] * 2).round().astype(int).tolist()
            is_whole = min(x0, y0, frame.shape[1] - x1, frame.shape[0] - y1) > _BORDER_PX
            is_seen = is_whole or _area(thing.box) >= MIN_VISIBLE_SHARE * self._usual_areas[str(thing.name)]
            colours = thing.colour.split(";") if thing.colour else self._colours.get(thing.instance, ())
            things.append(Thing((x0, y0, x1, y1), str(thing.name), tuple(colours), is_seen))
        return tuple(things)


def _area(box: Sequence[float]) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _colours_of_instances(scenes: Sequence[BenchmarkScene]) -> dict[str | int | None, tuple[str, ...]]:
    """The objects have no colour labels, so each takes the colours that the set's own queries call it by."""
    votes: dict[str | int | None, Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        instances = {thing.id: thing.instance for thing in scene.objects}
        for query in scene.queries:
            first = query.text.lower().removeprefix("the ").partition(" ")[0]
            if first in SHADES and len(query.targets) == 1 and (instance := instances[query.targets[0]]):
                votes[instance][first] += 1
    return {instance: tuple(colour for colour, _ in own.most_common()) for instance, own in votes.items()}
