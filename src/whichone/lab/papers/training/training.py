"""The whole of the paper's model, as a user gets it."""

import random

import torch

from whichone.lab.papers.model.weights import Weights
from whichone.lab.papers.training.adaptation_methods import fit_in_simulation
from whichone.lab.papers.training.modules import fit_modules
from whichone.lab.papers.training.simulation import Simulation
from whichone.lab.papers.training.wording import sentences_about_anything

MODULE_STEPS = 1200
_SENTENCES_A_STEP = 10


def trained_in(source: Simulation, seed: int, *, steps: int) -> Weights:
    torch.manual_seed(seed)
    encoder = fit_in_simulation(source.crops, steps=steps)
    more = sentences_about_anything(_SENTENCES_A_STEP * steps, random.Random(seed))
    return fit_modules(source.corpus, source.training(seed), encoder, source.vectors, steps=steps, more_sentences=more)
