import json

import numpy as np
import pytest
from helpers.sample_truth import BOXES
from PIL import Image
from scipy.special import expit
from scipy.stats import mannwhitneyu

from whichone import Frame, InputError
from whichone.lab.evaluation.metrics import calibration_error, roc_auc
from whichone.lab.train.cue_fitting import Example, fit_factors
from whichone.lab.train.observations import Observer
from whichone.lab.train.visual_genome import labelled_images


def test_the_fit_recovers_the_weights_that_made_the_labels():
    random = np.random.default_rng(0)
    cues = random.normal(size=(4000, 2))
    truths = random.random(4000) < expit(-1 + 2 * cues[:, 0])
    examples = [Example("toy", {"signal": a, "noise": b}, truth) for (a, b), truth in zip(cues, truths, strict=True)]
    weights = fit_factors(examples)["toy"]
    assert weights == pytest.approx({"bias": -1, "signal": 2, "noise": 0}, abs=0.15)


def test_auc_is_the_mann_whitney_statistic():
    random = np.random.default_rng(0)
    truths = random.integers(2, size=200)
    scores = np.round(truths + random.normal(size=200), 1)
    pairs = truths.sum() * (1 - truths).sum()
    assert roc_auc(scores, truths) == pytest.approx(mannwhitneyu(scores[truths == 1], scores[truths == 0])[0] / pairs)


def test_calibration_error():
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert calibration_error([(0.9, False), (0.1, True)]) == 0.9


def region(name, attributes):
    x0, y0, x1, y1 = BOXES[name]
    fields = {"object_id": x0, "names": [name], "synsets": [], "x": x0, "y": y0, "w": x1 - x0, "h": y1 - y0}
    return fields | ({"attributes": attributes} if attributes else {})


def test_visual_genome_files_give_labelled_objects(models, tmp_path):
    observer = Observer(models)
    regions = [region("mug_blue", ["Navy ", "metal", "shiny"]), region("banana", ["ripe"]), region("soup_can", None)]
    listing = [{"image_id": 7, "attributes": regions}, {"image_id": 8, "attributes": regions}]
    (tmp_path / "attributes.json").write_text(json.dumps(listing))
    with pytest.raises(InputError, match="none of the images"):
        list(labelled_images(observer, tmp_path, 0))
    (tmp_path / "VG_100K_2").mkdir()
    Image.fromarray(Frame.sample().rgb).save(tmp_path / "VG_100K_2/7.jpg")
    [[(sighting, labels)]] = labelled_images(observer, tmp_path, 0)
    assert {word for word, truth in labels.items() if truth} == {"blue", "metallic"}
    assert (labels["red"], labels["wooden"], "round" in labels) == (0, 0, False)
    assert sighting.evidence.colours(sighting.index) == ["blue"]
