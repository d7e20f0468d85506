"""How well the objects that perception finds match the true masks and boxes of a benchmark."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.optimize import linear_sum_assignment
from tqdm import tqdm

from whichone.base.arrays import Bools, Ints
from whichone.base.boxes import box_ious, boxes_of
from whichone.base.errors import InputError
from whichone.frames import Frame
from whichone.lab.evaluation.benchmark import true_objects
from whichone.lab.evaluation.metrics import MATCHING_IOU
from whichone.perception import SceneObject

CLUTTER = 6
"""Frames with this many true objects or more are also reported on their own."""


@dataclass(frozen=True)
class _FrameScore:
    source: str
    true_objects: int
    found_objects: int
    matched_boxes: int
    overlap: tuple[float, float] | None


def overlap_scores(masks: Sequence[Bools], instances: Ints) -> tuple[float, float]:
    """Pixel F over masks matched one to one, and the share of true objects matched with an F of 0.75 or more."""
    ids, true_sizes = np.unique(instances[instances > 0], return_counts=True)
    shared = np.array([np.bincount(instances[mask], minlength=ids[-1] + 1)[ids] for mask in masks]).reshape(
        -1, len(ids)
    )
    sizes = np.array([np.count_nonzero(mask) for mask in masks])
    f_measures = 2 * shared / (sizes[:, None] + true_sizes)
    pairs = linear_sum_assignment(f_measures, maximize=True)
    overlap_f = 2 * shared[pairs].sum() / (sizes.sum() + true_sizes.sum())
    return float(overlap_f), float((f_measures[pairs] >= 0.75).sum() / len(ids))


def score_segmentation(
    folder: Path, look: Callable[[Frame], Sequence[SceneObject]], only: Sequence[str] = ()
) -> dict[str, dict[str, Any]]:
    """Figures for `overall`, for frames of six or more objects, and for each source (a scene's name up to its dash).

    `look` is given the frame and nothing else. Shares are in percent, and None where no frame has the ground truth.
    """
    scenes = sorted(path.parent for path in folder.glob("*/objects.json"))
    scenes = [scene for scene in scenes if not only or any(map(scene.match, only))]
    if not scenes:
        raise InputError(f"{folder} holds no scene folder to score; name a whole benchmark, and check any --scene")
    scores = [_score_frame(scene, look(Frame.load(scene))) for scene in tqdm(scenes, unit="scene", disable=None)]
    groups = {
        "overall": scores,
        f"{CLUTTER}+ objects": [score for score in scores if score.true_objects >= CLUTTER],
    }
    for score in scores:
        groups.setdefault(score.source, []).append(score)
    return {name: _summary(group) for name, group in groups.items()}


def _score_frame(scene: Path, found: Sequence[SceneObject]) -> _FrameScore:
    true_boxes = boxes_of(true_objects(scene))
    hits = box_ious(boxes_of(found), true_boxes) >= MATCHING_IOU
    matched = int(hits[linear_sum_assignment(hits, maximize=True)].sum())
    overlap = None
    if len(true_boxes) and (scene / "instances.png").exists():
        overlap = overlap_scores([thing.mask for thing in found], np.asarray(Image.open(scene / "instances.png")))
    return _FrameScore(scene.name.split("-")[0], len(true_boxes), len(found), matched, overlap)


def _summary(scores: Sequence[_FrameScore]) -> dict[str, Any]:
    overlaps = [score.overlap for score in scores if score.overlap]
    overlap_f, percent_75 = (100 * np.mean(overlaps, axis=0)).tolist() if overlaps else (None, None)
    true_count = sum(score.true_objects for score in scores)
    on_empty = [score.found_objects for score in scores if not score.true_objects]
    unmatched = sum(score.found_objects - score.matched_boxes for score in scores)
    return {
        "frames": len(scores),
        "frames_with_masks": len(overlaps),
        "overlap_f": overlap_f,
        "percent_75": percent_75,
        "box_recall": 100 * sum(score.matched_boxes for score in scores) / true_count if true_count else None,
        "unmatched_objects_per_frame": unmatched / len(scores) if scores else None,
        "objects_on_empty_tables": sum(on_empty) if on_empty else None,
    }
