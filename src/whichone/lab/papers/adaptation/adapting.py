"""`whichone adapt`: a new encoder for the paper preset, and the entity module that reads it."""

import logging
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.base.terminal import printable
from whichone.lab.papers.adaptation.photos import Photos, read_photos
from whichone.lab.papers.model.vectors import WordVectors
from whichone.lab.papers.model.weights import FILE, Weights
from whichone.lab.papers.training.adaptation_methods import Crops, Method, Recogniser, fit_recogniser, labelled_for
from whichone.lab.papers.training.augmenting import crops_of
from whichone.lab.papers.training.matching import fit_entity
from whichone.models import Models
from whichone.models.mobilenet import MobileNet

STEPS = 900
_HELD_OUT_SHARE = 0.3

_log = logging.getLogger(__name__)


def adapt(
    sim: Path,
    real: Path,
    method: Method,
    *,
    weights: Path | None,
    out: Path,
    augment: bool = True,
    overwrite: bool = False,
    seed: int = 0,
    steps: int = STEPS,
) -> dict[str, dict[str, float]]:
    """For each class and overall: the percentage of held-out real photos that the entity module names rightly."""
    if out.is_file():
        raise InputError(f"--out: {out} is a file; name a folder")
    if (out / FILE).exists() and not overwrite:
        raise InputError(f"{out / FILE} exists; add --overwrite or name another --out")
    models, rng = Models(weights=weights), np.random.default_rng(seed)
    before = Weights.load(models.trained_file(FILE))
    vectors, trunk = WordVectors(models, before.table), models.get(MobileNet)
    training, held_out = _split(read_photos(real, "--real"), rng)
    simulated = read_photos(sim, "--sim")
    _check_classes(method, set(simulated.by_class), set(training.by_class), vectors)
    torch.manual_seed(seed)
    after, _ = adapted(
        before,
        vectors,
        method,
        crops_of(*simulated.labelled(), trunk),
        crops_of(*training.labelled(), trunk, rng if augment else None),
        trunk.features(training.unlabelled),
        steps,
    )
    if lost := sorted(set(before.names.tolist()) - set(after.names.tolist())):
        _log.warning("the adapted model no longer knows: %s", printable(", ".join(lost)))
    out.mkdir(parents=True, exist_ok=True)
    after.save(out / FILE)
    return _figures({"before": before, "after": after}, crops_of(*held_out.labelled(), trunk), vectors)


def adapted(
    weights: Weights, vectors: WordVectors, method: Method, sim: Crops, real: Crops, unlabelled: Floats, steps: int
) -> tuple[Weights, Recogniser]:
    """The entity module is refitted to the new encoder, on the class names of the crops that the method may use."""
    recogniser = fit_recogniser(method, sim, real, unlabelled, steps=steps)
    used = labelled_for(method, sim, real)
    entity = fit_entity(recogniser.encoder(used.features), used.names, vectors, steps=steps // 2)
    return replace(weights, encoder=recogniser.encoder, entity=entity, names=np.array(recogniser.classes)), recogniser


def _split(photos: Photos, rng: np.random.Generator) -> tuple[Photos, Photos]:
    training, held_out = Photos(unlabelled=photos.unlabelled), Photos()
    for name, own in photos.by_class.items():
        if len(own) < 2:
            raise InputError(f"--real has one photo of {name!r}; add another, so that one can be held out")
        shuffled, count = [own[index] for index in rng.permutation(len(own))], math.ceil(_HELD_OUT_SHARE * len(own))
        held_out.by_class[name], training.by_class[name] = shuffled[:count], shuffled[count:]
    return training, held_out


def _check_classes(method: Method, sim: set[str], real: set[str], vectors: WordVectors) -> None:
    classes = set(labelled_for(method, list(sim), list(real)))
    if len(classes) < 2:
        raise InputError(f"the method {method} would learn only {min(classes)!r}; give it two classes or more")
    if not sim & real and method in (Method.SIM, Method.DANN, Method.DIRL):
        raise InputError(
            f"--real has none of the classes of --sim ({', '.join(sorted(sim)[:30])}); "
            "name its folders after them, or use --method both"
        )
    for name in sorted(classes):
        if not vectors.of_each(name.split()[-1:]).any():
            raise InputError(f"the model's word vectors lack {name.split()[-1]!r}; rename that class")
    if unmatched := real - sim if method is not Method.REAL else None:
        fate = "learnt from the real photos alone" if unmatched <= classes else f"not learnt by the method {method}"
        _log.warning("not in --sim, and so %s: %s", fate, printable(", ".join(sorted(unmatched))))


def _figures(models: dict[str, Weights], held_out: Crops, vectors: WordVectors) -> dict[str, dict[str, float]]:
    """Each model chooses among the real classes that it knows."""
    truths = np.array(held_out.names)
    groups = {name: truths == name for name in held_out.names} | {"overall": np.ones(len(truths), bool)}
    figures: dict[str, dict[str, float]] = {name: {"held_out": int(rows.sum())} for name, rows in groups.items()}
    for stage, weights in models.items():
        known = {*weights.names.tolist(), *(name.split()[-1] for name in weights.names.tolist())}
        choices, embeddings = sorted(known.intersection(held_out.names)) or [""], weights.encoder(held_out.features)
        logits = [weights.entity.logits(embeddings, vectors.mean(name)) for name in choices]
        is_right = np.array(choices)[np.argmax(logits, axis=0)] == truths
        for name, rows in groups.items():
            figures[name][stage] = 100 * float(is_right[rows].mean())
    return figures
