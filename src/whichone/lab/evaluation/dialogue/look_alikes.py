"""Three to eight objects of one kind, some of them twins, asked for by their bare noun."""

import numpy as np
from tqdm import trange

from whichone.grounder import Grounder
from whichone.lab.evaluation.dialogue.conversing import Talk, talks_about
from whichone.lab.evaluation.dialogue.stages import is_plain_to_see, look_at, shot_of
from whichone.lab.evaluation.dialogue.truth import Truth
from whichone.lab.sim import Catalogue, Shot
from whichone.lab.sim.scenes import draw_items

FEWEST, MOST = 3, 8
_MOST_BYSTANDERS = 4
_NOTICED_SHARE = 0.25
_WRONG_SHARE = 0.1


def talk_about_look_alikes(
    grounder: Grounder, catalogue: Catalogue, *, scenes: int, seed: int, given: bool
) -> list[Talk]:
    """Each look-alike that is plain to see is the target in turn; half-hidden ones still count for the user."""
    talks: list[Talk] = []
    for number in trange(scenes, unit="scene", disable=None):
        count = FEWEST + number % (MOST - FEWEST + 1)
        shot = _shot_with_look_alikes(catalogue, count, (seed, number))
        alike = [seen for seen in shot.objects if seen.id <= count and seen.visible_share >= _NOTICED_SHARE]
        talks += talks_about(
            look_at(grounder, shot, given=given),
            Truth.of_shot(shot),
            f"pick up the {shot.objects[0].item.category}",
            [seen.id for seen in alike if is_plain_to_see(seen)],
            [seen.id for seen in alike],
            group="3 to 5" if count <= 5 else "6 to 8",
            wrong_share=_WRONG_SHARE,
            seed=(seed, number),
        )
    return talks


def _shot_with_look_alikes(catalogue: Catalogue, count: int, seed: tuple[int, int]) -> Shot:
    rng = np.random.default_rng(seed)
    total = count + int(rng.integers(1, _MOST_BYSTANDERS + 1))
    return shot_of(draw_items(catalogue, rng, total, look_alikes=count), rng)
