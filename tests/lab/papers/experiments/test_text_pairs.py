"""The texts of table 4, checked against the simulator's labels and positions."""

import re

from whichone import Frame
from whichone.lab.papers.experiments.table4.pairs import draw_scene
from whichone.lab.papers.experiments.table4.stock_siglip import StockSigLIP
from whichone.lab.sim import Catalogue
from whichone.models.siglip import SigLIP

AXIS_AND_SIGN = {"to the left of": (0, -1), "to the right of": (0, 1), "behind": (1, 1), "in front of": (1, -1)}


def test_one_text_of_a_pair_is_true_and_the_other_false():
    catalogue = Catalogue.procedural()
    for seed in range(4):
        shot, pairs = draw_scene(catalogue, (seed, 0))
        present = {f"the {colour} {seen.item.category}" for seen in shot.objects for colour in seen.item.colours}
        true, false = pairs["visual"]
        assert [text in present for text in (*true, *false)] == [True, True, False, True]

        where_m = {seen.item.category: shot.viewpoint.to_speaker(seen.placement.centre_m) for seen in shot.objects}
        holds = []
        for (text,) in pairs["spatial"]:
            subject, relation, landmark = re.fullmatch(f"the (.+) ({'|'.join(AXIS_AND_SIGN)}) the (.+)", text).groups()
            axis, sign = AXIS_AND_SIGN[relation]
            holds.append(sign * (where_m[subject] - where_m[landmark])[axis] > 0)
        assert holds == [True, False]


def test_the_baseline_embeds_as_our_own_graphs_do(models):
    stock, ours = StockSigLIP(models), models.get(SigLIP)
    text, crop = "a photo of the red mug", Frame.sample().rgb[120:344, 230:454].copy()
    assert stock.embed_texts([text, "a longer text beside it in the batch"])[0] @ ours.embed_text(text) > 0.98
    assert stock.embed_image(crop) @ ours.embed_images([crop])[0] > 0.9
