"""Our int8 graphs against the publishers' own code in full precision."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from whichone import Frame
from whichone.base.arrays import unit
from whichone.models import minilm, siglip
from whichone.models.store import SHIPPED_WEIGHTS


def cosine(ours, theirs):
    return float(ours @ theirs.numpy() / np.linalg.norm(theirs.numpy()))


@pytest.fixture(scope="module")
def reference():
    return AutoModel.from_pretrained(siglip.CHECKPOINT.repository, revision=siglip.CHECKPOINT.revision).eval()


@torch.inference_mode()
def test_image_tower(models, reference):
    crop = Frame.sample().rgb[120:344, 230:454]
    pixels = torch.tensor(crop.transpose(2, 0, 1)[None] / 127.5 - 1, dtype=torch.float32)
    assert (
        cosine(models.get(siglip.SigLIP).embed_images([crop])[0], reference.vision_model(pixels).pooler_output[0])
        > 0.97
    )


@torch.inference_mode()
def test_a_glance_comes_close_to_the_published_model_on_the_large_crop(models, reference, grounder):
    scene = grounder.look(Frame.sample())
    seen = [scene.context.appearance.features_of(index) for index in range(len(scene.objects))]
    pixels = torch.tensor(np.array([features.crop for features in seen]) / 127.5 - 1, dtype=torch.float32)
    theirs = reference.vision_model(pixels.permute(0, 3, 1, 2)).pooler_output
    # Without the adapter it is about 0.8.
    assert np.mean([cosine(features.low_res.embedding, one) for features, one in zip(seen, theirs, strict=True)]) > 0.9


@torch.inference_mode()
def test_text_tower(models, reference):
    text = "A box of Cheez-It crackers, 7 oz, from the café"
    ids = Tokenizer.from_file(str(models.source(siglip.CHECKPOINT) / "tokenizer.json")).encode(text.lower()).ids
    theirs = reference.text_model(torch.tensor([ids])).pooler_output[0]
    assert cosine(models.get(siglip.SigLIP).embed_text(text), theirs) > 0.995
    assert reference.logit_scale.exp().item() == pytest.approx(siglip.SigLIP.logit_scale, abs=0.01)


@torch.inference_mode()
def test_a_short_text_needs_only_half_of_the_places(models, reference):
    texts = [f"a photo of a {noun}" for noun in ("sriracha", "torx bit", "jar of marmite", "ukulele", "lego wheel")]
    tokenizer = Tokenizer.from_file(str(models.source(siglip.CHECKPOINT) / "tokenizer.json"))
    theirs = unit(
        reference.text_model(torch.tensor([tokenizer.encode(one).ids for one in texts])).pooler_output.numpy()
    )
    ours = np.array([models.get(siglip.SigLIP).embed_text(one) for one in texts])
    # All prompts are much alike, so it is what sets each apart that has to agree.
    assert (unit(ours - theirs.mean(0)) * unit(theirs - theirs.mean(0))).sum(axis=1).min() > 0.96


def test_texts_are_cut_into_the_published_pieces(models):
    published = Tokenizer.from_file(str(models.source(siglip.CHECKPOINT) / "tokenizer.json"))
    tower = models.get(siglip.SigLIP)._text_tower
    pieces, phrases = list(tower._id_of_piece), (SHIPPED_WEIGHTS / "phrasebook.txt").read_text().splitlines()
    for text in [*phrases[::40], "crème brûlée, 7.5 oz!", "telecommunications " * 3 + "mug"]:
        theirs = [one for one in published.encode(text.lower()).tokens if one != "<pad>"]
        assert [pieces[id_] for id_ in tower.tokenize(text)] == theirs


@torch.inference_mode()
def test_word_vectors(models):
    ours, text = models.get(minilm.MiniLM), "the mug behind the red box"
    reference = AutoModel.from_pretrained(minilm.CHECKPOINT.repository, revision=minilm.CHECKPOINT.revision)
    theirs = reference(torch.tensor([ours.tokenizer.encode(text).ids])).last_hidden_state[0].mean(0)
    assert cosine(ours.sentence_vector(text), theirs) > 0.995
