import json
import random

import numpy as np
import pytest
import torch

from whichone.lab.evaluation.commands import Command, load_commands, measured
from whichone.lab.grammar.corpus import noisy_sentence
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.parser import train
from whichone.lab.train.parser_data import IGNORED, labels
from whichone.lab.train.parser_network import TEMPERATURE, Network, export
from whichone.lab.train.parser_people import CORPORA, partial_labels, partial_loss, training_commands
from whichone.language import Parser
from whichone.language.assembly import assemble
from whichone.language.decoding import Scores, taggings
from whichone.language.tagger import OUTPUTS, WEIGHTS, Tagger, pieces
from whichone.language.tags import ACTS, CLASSES, TAGS, WORD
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


def test_training_and_inference_give_the_same_probabilities(models, tmp_path):
    torch.manual_seed(0)
    network, words = Network(models.source(CHECKPOINT)), ["unscrew", "the", "thermos", "behind", "the", "red", "box"]
    export(network, {"plain_words": "the"}, tmp_path / WEIGHTS)
    ids, sizes = pieces(models.get(MiniLM).tokenizer, words)
    logits = network(network.table[ids][None], torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))[None])
    exported = Tagger(Models(weights=tmp_path)).probabilities(words)
    for name in ("tag", "argument"):
        trained = (logits[OUTPUTS.index(name)][0, :-1] / TEMPERATURE).softmax(dim=1).detach().numpy()
        assert exported[name] == pytest.approx(trained[:, : exported[name].shape[1]], abs=0.02)


def test_a_sentence_of_people_teaches_only_what_it_is_labelled_with():
    command = Command(text="move pens to desk", target=["pen"], action="place", destination=["desk"])

    def loss(verb="place", landmark=4, relation="at"):
        outputs = {name: torch.zeros(1, 6, len(CLASSES.get(name, range(6)))) for name in OUTPUTS}
        chosen = [("act", 0, ACTS.index("place")), ("argument", 0, 2), ("argument", 1, 2), ("argument", 3, landmark)]
        chosen += [("owner", 3, 2), ("use", 3, CLASSES["use"].index("destination"))]
        tags = (("verb", verb), ("name", ""), ("relation", relation), ("name", ""))
        for name, word, value in chosen + [("tag", word, TAGS.index(tag)) for word, tag in enumerate(tags, 1)]:
            outputs[name][0, word, value] = 30
        return float(partial_loss(list(outputs.values()), torch.tensor([partial_labels(command)])))

    assert loss() == pytest.approx(loss(relation="on"))
    assert min(loss(verb="pick"), loss(landmark=2)) > loss() + 2


def test_the_rows_for_measuring_are_never_trained_on(tmp_path):
    for name in CORPORA:
        rows = [
            json.dumps({"text": f"{name} {number}", "target": ["mug"]})
            for number in range(163 if name == "huric" else 500)
        ]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
    kept = {one.text for name in CORPORA for one in measured(load_commands(tmp_path / f"{name}.jsonl"))}
    trained = {one.text for one in training_commands(tmp_path)}
    assert (len(kept), len(trained), kept & trained) == (880, 283, set())
