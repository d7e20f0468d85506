"""Embeds the vocabulary ahead of time, so that everyday words cost nothing when a sentence arrives."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.files import replacing
from whichone.lab.sim import Split
from whichone.lab.train.observations import ModelsWith, Observer
from whichone.language.everyday_things import Vocabulary
from whichone.language.prompts import common_prompts
from whichone.models.adapter import ADAPTER_FILE
from whichone.models.encoder import DEFAULT_ENCODER
from whichone.models.minilm import MiniLM
from whichone.recognition.lexicon import LEXICON_FILE


def train(out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None) -> dict[str, float]:
    """`quick` takes over the shipped embeddings, and so makes only those of new words."""
    models = ModelsWith(out, ADAPTER_FILE)
    observer, encoder, vocabulary = Observer(models), models.get(DEFAULT_ENCODER), Vocabulary()
    prompts = common_prompts(vocabulary)
    embeddings = [
        observer.lexicon.embedding(prompt) if quick else encoder.embed_text(prompt, exact=True)
        for prompt in tqdm(prompts, "lexicon", disable=None)
    ]
    purposes = [models.get(MiniLM).sentence_vector(words) for words in vocabulary.fit_of_purpose]
    observations = observer.in_scenes(objects, Split.TRAIN, 1 if quick else 30, seed)
    usual_image = np.mean([one.features.low_res.embedding for one, _ in observations], axis=0)
    with replacing(out / LEXICON_FILE) as path:
        np.savez_compressed(
            path,
            encoder=encoder.name,
            prompts=prompts,
            embeddings=np.array(embeddings, np.float16),
            purposes=np.array(purposes, np.float16),
            usual_image=usual_image,
        )
    return {"prompts": len(prompts)}
