"""Runs a benchmark's queries and scores the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from whichone.frames import Frame
from whichone.grounder import Grounder
from whichone.lab.cluster import ordered_map
from whichone.lab.evaluation.benchmark import BenchmarkScene, Query, TrueObject
from whichone.lab.evaluation.metrics import Figures, calibration_error, is_same_box, percent
from whichone.perception import SceneObject
from whichone.reasoning import Status
from whichone.scene import Scene
from whichone.scene.result import Result

CLEAR_TO_LISTENERS = 0.8

Describe = Callable[[Result, list[TrueObject]], str]


@dataclass(frozen=True)
class Setting:
    """How the product is run. It is small and plain, so that it can be sent to other processes."""

    given: bool = False
    depth: bool = True
    preset: str = "default"
    device: str = "cpu"
    weights: Path | None = None

    def grounder(self) -> Grounder:
        return _grounder(self.preset, self.device, self.weights)

    def shown(self, frame: Frame) -> Frame:
        return frame if self.depth else Frame(rgb=frame.rgb)

    def look(self, scene: BenchmarkScene, change: Callable[[Frame], Frame] = lambda frame: frame) -> Scene:
        """Of the ground truth, the product gets at most the boxes."""
        frame = self.shown(change(Frame.load(scene.folder)))
        boxes = [thing.box for thing in scene.objects] if self.given else None
        return self.grounder().look(frame, boxes=boxes, speaker=scene.places.speaker, robot=scene.places.robot)


@cache
def _grounder(preset: str, device: str, weights: Path | None) -> Grounder:
    return Grounder(preset=preset, device=device, weights=weights)


@dataclass(frozen=True)
class Outcome:
    query: Query
    status: Status
    first_is_target: bool
    """Whether the first candidate is one of the targets."""
    probability: float
    """Of the first candidate."""
    is_candidate: bool
    """Whether any candidate is one of the targets."""
    candidates_per_thing: float
    details: str = ""
    """About a failure, where they were asked for."""

    @property
    def is_right(self) -> bool:
        if not self.query.targets:
            return self.status is Status.NOT_FOUND
        if self.query.kind == "ambiguous":
            return self.status is Status.AMBIGUOUS
        return self.is_answered

    @property
    def is_answered(self) -> bool:
        return self.status is Status.FOUND and self.first_is_target

    @property
    def is_wrong_pick(self) -> bool:
        return self.status is Status.FOUND and not self.first_is_target


def is_true_object(found: SceneObject, truth: TrueObject, scene: BenchmarkScene, setting: Setting) -> bool:
    if setting.given:
        return found.id >= 0 and scene.objects[found.id] is truth
    return is_same_box(found.box, truth.box)


def run_benchmark(
    scenes: Sequence[BenchmarkScene],
    setting: Setting,
    describe: Describe | None = None,
    *,
    ray_address: str | None = None,
) -> list[Outcome]:
    by_scene = ordered_map(partial(run_scene, setting=setting, describe=describe), scenes, ray_address=ray_address)
    return [
        outcome for outcomes in tqdm(by_scene, total=len(scenes), unit="scene", disable=None) for outcome in outcomes
    ]


def run_scene(scene: BenchmarkScene, setting: Setting, describe: Describe | None = None) -> list[Outcome]:
    seen = setting.look(scene)
    outcomes = []
    for query in scene.queries:
        result = seen.find(query.text)
        targets = [thing for thing in scene.objects if thing.id in query.targets]
        candidates = result.candidates
        hits = [any(is_true_object(one.object, truth, scene, setting) for truth in targets) for one in candidates]
        outcome = Outcome(
            query,
            result.status,
            first_is_target=any(hits[:1]),
            probability=candidates[0].probability if candidates else 0.0,
            is_candidate=any(hits),
            candidates_per_thing=len(candidates) / max(len(scene.objects), 1),
        )
        if describe and not outcome.is_right:
            outcome = replace(outcome, details=describe(result, targets))
        outcomes.append(outcome)
    return outcomes


def figures_by_kind(outcomes: Sequence[Outcome]) -> Figures:
    """`overall`, each kind, each place or source, and the queries that most human listeners got right.

    A scene's place is its name up to the first hyphen, as in `shelf-3`.
    """
    groups = {"overall": list(outcomes)}
    for outcome in sorted(outcomes, key=lambda one: one.query.kind):
        groups.setdefault(outcome.query.kind, []).append(outcome)
    places = {one.query.scene.partition("-")[0] for one in outcomes if "-" in one.query.scene}
    for place in sorted(places) if len(places) > 1 else ():
        groups[f"{place}-*"] = [one for one in outcomes if one.query.scene.startswith(f"{place}-")]
    if clear := [one for one in outcomes if _is_clear_to_listeners(one.query)]:
        groups["clear to listeners"] = clear
    return {name: figures(group) for name, group in groups.items()}


def figures(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """Shares in percent; None where no query is of the kind that a figure is about."""
    single = [one for one in outcomes if len(one.query.targets) == 1]
    return {
        "queries": len(outcomes),
        "top1": percent([one.first_is_target for one in single]),
        "answered": percent([one.is_answered for one in single]),
        "among_candidates": percent([one.is_candidate for one in single]),
        "candidates_per_thing": fmean(one.candidates_per_thing for one in outcomes) if outcomes else None,
        "wrong_pick": percent([one.is_wrong_pick for one in outcomes]),
        "rejects_absent": percent([one.is_right for one in outcomes if not one.query.targets]),
        "asks_when_ambiguous": percent([one.is_right for one in outcomes if one.query.kind == "ambiguous"]),
        "takes_any": percent([one.is_right for one in outcomes if one.query.kind == "any"]),
        "calibration_error": calibration_error(
            [(one.probability, one.first_is_target) for one in outcomes if len(one.query.targets) <= 1]
        ),
    }


def _is_clear_to_listeners(query: Query) -> bool:
    right = sum(choice in query.targets for choice in query.listener_choices)
    return right > 0 and right >= CLEAR_TO_LISTENERS * len(query.listener_choices)
