"""Conversations about a benchmark's queries."""

import zlib
from collections.abc import Sequence
from functools import partial

from tqdm import tqdm

from whichone.base.errors import InputError
from whichone.lab.cluster import ordered_map
from whichone.lab.evaluation.benchmark import BenchmarkScene
from whichone.lab.evaluation.dialogue.conversing import Talk, talks_about
from whichone.lab.evaluation.dialogue.truth import Truth
from whichone.lab.evaluation.grounding import Setting


def talk_through_benchmark(
    scenes: Sequence[BenchmarkScene], setting: Setting, *, wrong_share: float, ray_address: str | None = None
) -> list[Talk]:
    """Queries for absent objects are left out, since they have no object to end on."""
    if not (scenes := [scene for scene in scenes if any(query.targets for query in scene.queries)]):
        raise InputError("no query has a target, so there is nothing to talk about; leave out --dialogue")
    by_scene = ordered_map(partial(_talks, setting=setting, wrong_share=wrong_share), scenes, ray_address=ray_address)
    return [talk for talks in tqdm(by_scene, total=len(scenes), unit="scene", disable=None) for talk in talks]


def _talks(scene: BenchmarkScene, setting: Setting, wrong_share: float) -> list[Talk]:
    seen, truth = setting.look(scene), Truth.of_boxes(scene.objects)
    talks: list[Talk] = []
    for number, query in enumerate(scene.queries):
        any_will_do = query.kind == "any"
        several = len(query.targets) > 1 and not any_will_do
        talks += talks_about(
            seen,
            truth,
            query.text,
            query.targets if several else query.targets[:1],
            query.targets,
            group="ambiguous" if several else "clear",
            wrong_share=wrong_share,
            seed=(zlib.crc32(query.scene.encode()), number),
            any_will_do=any_will_do,
        )
    return talks
