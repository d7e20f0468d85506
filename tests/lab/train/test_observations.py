from dataclasses import replace

import numpy as np
import pytest

from whichone import Frame, Grounder, InputError
from whichone.lab.sim import Catalogue, Placement, World
from whichone.lab.train import attributes, lexicon, likeness
from whichone.lab.train.observations import Observer
from whichone.recognition.factors import LIKENESS_FACTORS_FILE
from whichone.recognition.lexicon import LEXICON_FILE


@pytest.mark.parametrize("trainer", [attributes, likeness])
def test_factors_are_fitted_with_the_lexicon_in_their_folder(tmp_path, trainer):
    (tmp_path / LEXICON_FILE).write_bytes(b"")
    with pytest.raises(InputError, match="train lexicon"):
        trainer.train(tmp_path, quick=True)


def test_a_lexicon_is_remade_among_files_that_no_longer_load(tmp_path):
    for name in (LEXICON_FILE, LIKENESS_FACTORS_FILE):
        (tmp_path / name).write_bytes(b"")
    assert lexicon.train(tmp_path, quick=True)["prompts"] > 2000
    (tmp_path / LIKENESS_FACTORS_FILE).unlink()
    assert Grounder(weights=tmp_path).look(Frame.sample()).find("the banana").status == "found"


def test_a_frame_that_perception_refuses_is_left_out(models, caplog):
    observer, shot = Observer(models), World([Placement.upright(Catalogue.procedural().items[0], 0, 0)]).render()
    assert len(observer.in_shot(shot)) == 1
    inverted = replace(shot.frame, camera_to_base=shot.frame.camera_to_base @ np.diag([1, -1, -1, 1]))
    assert observer.in_shot(replace(shot, frame=inverted)) == []
    assert "left out" in caplog.text
