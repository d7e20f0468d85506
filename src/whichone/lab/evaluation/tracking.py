"""How well a stream keeps its ids, on simulated clips."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from tqdm import trange

from whichone.base.arrays import Ints
from whichone.grounder import Grounder
from whichone.lab.evaluation.clips import SWAP_FRAME, clip_of_one_mover, moving_clip
from whichone.lab.sim import Catalogue
from whichone.perception import SceneObject


def score_tracking(grounder: Grounder, *, clips: int, seed: int) -> dict[str, dict[str, float]]:
    """Figures on fresh clips, in percent: with the objects found by whichone, and with their true masks given."""
    catalogue = Catalogue.procedural()
    found: list[list[dict[int, int]]] = []
    given: list[list[dict[int, int]]] = []
    one_mover: list[list[dict[int, int]]] = []
    for number in trange(clips, unit="clip", disable=None):
        finder, follower = grounder.watch(work_ahead=False), grounder.watch(work_ahead=False)
        found.append([])
        given.append([])
        for each in moving_clip(catalogue, [seed, number]):
            found[-1].append(ids_by_truth(finder.look(each.frame).objects, each.instances))
            given[-1].append(ids_by_truth(follower.look(each.frame, masks=each.masks).objects, each.instances))
        finder, frames = grounder.watch(work_ahead=False), clip_of_one_mover(catalogue, [seed, number])
        one_mover.append([ids_by_truth(finder.look(each.frame).objects, each.instances) for each in frames])
    return {
        "end to end": score_ids(found),
        "given": score_ids(given),
        "one object moves": score_ids(one_mover, swap=False),
    }


def ids_by_truth(objects: Sequence[SceneObject], instances: Ints) -> dict[int, int]:
    """For each true object that a found mask matches at an IoU over 0.5, the id that it was given."""
    sizes, ids = np.bincount(instances.ravel()), {}
    for thing in objects:
        shared = np.bincount(instances[thing.window][thing.mask_in_box], minlength=len(sizes))
        for truth in np.flatnonzero(shared[1:] > 0.5 * (sizes + shared.sum() - shared)[1:]):
            ids[int(truth) + 1] = thing.id
    return ids


def score_ids(clips: Iterable[Sequence[dict[int, int]]], *, swap: bool = True) -> dict[str, float]:
    """An object's id is right while it is the one that the object had when first found, and no other had it before."""
    tally: Counter[str] = Counter()
    for clip in clips:
        first_ids: dict[int, int] = {}
        owners: dict[int, int] = {}
        for ids in clip:
            right = [
                first_ids.setdefault(truth, id_) == id_ and owners.setdefault(id_, truth) == truth
                for truth, id_ in ids.items()
            ]
            tally.update(frames=1, frames_right=all(right), sightings=len(right), sightings_right=sum(right))
        if swap and 1 in clip[SWAP_FRAME - 1]:
            tally.update(swaps=1, swaps_noticed=clip[SWAP_FRAME - 1][1] not in clip[SWAP_FRAME].values())
    return {
        "frames": tally["frames"],
        "frames_with_every_id_right": 100 * tally["frames_right"] / tally["frames"],
        "ids_right": 100 * tally["sightings_right"] / max(tally["sightings"], 1),
        "objects_found_per_frame": tally["sightings"] / tally["frames"],
        "swaps": tally["swaps"],
        "swaps_noticed": tally["swaps_noticed"],
    }
