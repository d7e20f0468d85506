import random

import numpy as np
import pytest
import torch

from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.parser import train
from whichone.lab.train.parser_data import IGNORED, labels
from whichone.lab.train.parser_network import Encoder
from whichone.language import Parser
from whichone.language.assembly import assemble
from whichone.language.decoding import Scores, taggings
from whichone.language.tagger import OUTPUTS
from whichone.language.tags import CLASSES, WORD
from whichone.models.minilm import CHECKPOINT, MiniLM
from whichone.models.store import Models


def test_quick_training_writes_weights_that_load(tmp_path):
    figures = train(tmp_path, quick=True)
    assert set(figures) >= {"generated_exact", "unseen_constructions_exact", "unseen_words_exact", "free_exact"}
    assert Parser(Models(weights=tmp_path)).parse("the mug")[0].words[1].text == "mug"


def test_a_network_that_learnt_its_labels_perfectly_would_give_the_true_program():
    voice = Voice(random.Random(0))
    same = []
    for tagging in (noisy_sentence(voice) for _ in range(300)):
        offsets = [word.span() for word in WORD.finditer(tagging.text)]
        rows = np.array(labels(tagging, [start for start, _ in offsets])[:-1])
        rows[rows == IGNORED] = 0
        certain = {
            name: np.eye(len(CLASSES.get(name, rows)), dtype=np.float32)[rows[:, column]]
            for column, name in enumerate(OUTPUTS)
        }
        decoded, _ = taggings(Scores(tagging.text, offsets, certain))[0]
        same.append(assemble(decoded) == assemble(tagging))
    assert np.mean(same) > 0.99


def test_held_out_wordings_and_words_stay_out_of_training():
    def used(hold_out):
        voice, kinds = Voice(random.Random(0), hold_out=hold_out), set()
        for _ in range(300):
            noisy_sentence(voice)
            kinds |= voice.used_held_out
        return kinds

    assert (used(True), used(False)) == (set(), {"construction", "word"})


def test_training_and_inference_see_the_same_vectors(models):
    minilm = models.get(MiniLM)
    ids = minilm.tokenizer.encode("the mug behind the red box").ids
    trained_on = Encoder(models.source(CHECKPOINT))(torch.tensor([ids]), torch.arange(len(ids))[None], len(ids))
    assert trained_on[0].numpy() == pytest.approx(np.hstack(minilm.piece_vectors(ids)[:2]), abs=0.15)
