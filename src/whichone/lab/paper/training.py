"""The whole of the paper's model, as a user gets it."""

import random

import torch

from whichone.lab.adaptation.methods import fit_in_simulation
from whichone.lab.paper.modules import fit_modules
from whichone.lab.paper.simulation import Simulation
from whichone.lab.paper.wording import sentences_about_anything
from whichone.paper.weights import Weights

MODULE_STEPS = 1200
_SENTENCES_A_STEP = 10


def trained_in(source: Simulation, seed: int, *, steps: int) -> Weights:
    torch.manual_seed(seed)
    encoder = fit_in_simulation(source.crops, steps=steps)
    more = sentences_about_anything(_SENTENCES_A_STEP * steps, random.Random(seed))
    return fit_modules(source.corpus, source.training(seed), encoder, source.vectors, steps=steps, more_sentences=more)
