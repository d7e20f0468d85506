import numpy as np

from whichone.lab.papers.experiments.attributes.one_vs_all import OneVsAll, table_of
from whichone.models.mobilenet import MobileNet


def test_it_learns_the_words_that_it_is_shown_and_is_even_on_the_rest(models, sample_scene):
    red, blue = (sample_scene.find(f"the {colour} mug").object for colour in ("red", "blue"))
    examples = [
        (
            np.roll(sample_scene.context.appearance.features_of(sample_scene.view.index_of(thing)).crop, shift, axis=1),
            {"red": thing is red},
        )
        for thing in (red, blue)
        for shift in (-20, -10, 10, 20)
    ]
    network = models.get(MobileNet)
    model = OneVsAll(network, table_of(examples[::2], network), table_of(examples[1::2], network))
    of_red, of_blue = (model.judge(sample_scene, thing) for thing in (red, blue))
    assert of_red["red"] > 0.5 > of_blue["red"]
    assert of_red["wooden"] == of_blue["wooden"]
