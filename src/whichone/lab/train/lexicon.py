"""Embeds the vocabulary ahead of time, so that everyday words cost nothing when a sentence arrives."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from whichone.base.files import replacing
from whichone.lab.sim import Split
from whichone.lab.train.observations import simulated_scenes
from whichone.language.everyday_things import Vocabulary
from whichone.language.prompts import common_prompts
from whichone.models import Models
from whichone.models.encoder import DEFAULT_ENCODER
from whichone.models.minilm import MiniLM
from whichone.recognition.lexicon import LEXICON_FILE


def train(out: Path, *, seed: int = 0, quick: bool = False, objects: Path | None = None) -> dict[str, float]:
    """A prompt that `quick` leaves out is embedded when it is first used."""
    models, vocabulary = Models(), Vocabulary()
    prompts = common_prompts(vocabulary)[: 10 if quick else None]
    exact = np.array(
        [
            models.get(DEFAULT_ENCODER).embed_text(prompt, exact=True)
            for prompt in tqdm(prompts, "lexicon", disable=None)
        ]
    )
    purposes = np.array([models.get(MiniLM).sentence_vector(words) for words in vocabulary.fit_of_purpose])
    scenes = simulated_scenes(objects, Split.TRAIN, 1 if quick else 30, seed)
    images = [one.evidence.features_of(one.index).low_res.embedding for scene in scenes for one, _ in scene]
    with replacing(out / LEXICON_FILE) as path:
        np.savez_compressed(
            path,
            encoder=models.get(DEFAULT_ENCODER).name,
            prompts=prompts,
            embeddings=exact.astype(np.float16),
            purposes=purposes.astype(np.float16),
            usual_image=np.mean(images, axis=0),
        )
    return {"prompts": len(prompts)}
