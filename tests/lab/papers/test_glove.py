import gzip

import numpy as np
import pytest

from whichone import Frame, InputError
from whichone.lab.papers.model.chain import RELATION_WORDS
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.training.glove import table_from_option
from whichone.lab.papers.training.modules import trained_in
from whichone.lab.papers.training.scoring import grounder_with
from whichone.lab.papers.training.simulation import Simulation

LINES = [f"{word} {index}.5 -0.25 1e-2" for index, word in enumerate([*RELATION_WORDS.values(), "café", "42"])]
CLEAN = "\n".join(LINES) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(" ", "\t").strip().encode(),
        ("11 3\n" + CLEAN.replace("\n", " \n\n")).encode(),
        (CLEAN.replace("left", "Left") + "left 9 9 9\n. . . 1 2 3\nat name@example.org 1 2 3\n").encode(),
    ],
)
def test_every_form_gives_the_same_vectors(tmp_path, content):
    (path := tmp_path / "vectors.txt").write_bytes(content)
    table = table_from_option(path)
    assert table.words.tolist() == [line.split()[0] for line in LINES]
    assert np.allclose(table.vectors, [[index + 0.5, -0.25, 0.01] for index in range(11)], atol=1e-3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(CLEAN.encode()), "compressed"),
        (CLEAN.encode()[:-7], "line 11"),
        (CLEAN.replace(".", ",").encode(), "decimal points"),
        (CLEAN.replace("1e-2", "nan").encode(), "line 1:"),
        (b"", "no vector for 'left'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        table_from_option(path)


def test_a_model_trained_on_a_file_no_longer_needs_it(simulation, models, tmp_path):
    words = {word for sample in simulation.training(0) for word in sample.sentence.words} | {*RELATION_WORDS.values()}
    rows = zip(sorted(words), np.random.default_rng(0).normal(size=(len(words), 50)), strict=True)
    (path := tmp_path / "glove.txt").write_text("".join(f"{w} {' '.join(map(str, row))}\n" for w, row in rows))
    vectors = WordVectors(models, table_from_option(path))
    path.unlink()
    weights = trained_in(Simulation(simulation.corpus, vectors, models), 0, steps=200)
    assert weights.entity.projection.weight.shape[0] == 50
    scene = grounder_with(weights).look(Frame.sample())
    assert scene.find("the leftmost thing").candidates[0].object is scene.objects[0]
