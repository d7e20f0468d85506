"""Trains the encoder, with a classifier on it, by each of the five methods of the paper's table 2."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import auto
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from typing_extensions import Self

from whichone.base.arrays import Floats
from whichone.base.enums import StrEnum
from whichone.lab.papers.model.networks import Encoder, Linear
from whichone.lab.papers.training import losses
from whichone.lab.papers.training.layers import Standardised, exported
from whichone.lab.train.loop import Schedule, fit
from whichone.models import mobilenet

WIDTH = 64
_SIM, _LABELLED, _UNLABELLED = 96, 24, 72
"""Appendix C's batch: half of it real, and a quarter of that labelled."""
_CLASSIFIER_GAIN = 10.0
_WARM_UP = 0.2
"""The share of the steps before DIRL's losses join in; as in Tanwani's code, the classifier starts alone."""


class Method(StrEnum):
    SIM = auto()
    REAL = auto()
    BOTH = auto()
    DANN = auto()
    DIRL = auto()


@dataclass(frozen=True, eq=False)
class Crops:
    """As MobileNetV2's features, with the name of each one's class."""

    features: Floats
    names: tuple[str, ...]

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros((0, mobilenet.WIDTH), np.float32), ())

    def only(self, keep: Callable[[str], bool]) -> "Crops":
        rows = [row for row, name in enumerate(self.names) if keep(name)]
        return Crops(self.features[rows], tuple(self.names[row] for row in rows))

    def __add__(self, other: "Crops") -> "Crops":
        return Crops(np.concatenate([self.features, other.features]), self.names + other.names)


@dataclass(frozen=True, eq=False)
class Recogniser:
    encoder: Encoder
    classifier: Linear
    classes: Sequence[str]

    def names(self, features: Floats) -> list[str]:
        return [self.classes[index] for index in self.classifier(self.encoder(features)).argmax(axis=1)]


Labelled = TypeVar("Labelled", Crops, list[str])


def labelled_for(method: Method, sim: Labelled, real: Labelled) -> Labelled:
    """The crops, or the names of classes, whose labels the method uses."""
    return {Method.REAL: real, Method.SIM: sim, Method.DANN: sim}.get(method, sim + real)


class _Network(nn.Module):
    def __init__(self, examples: Tensor, classes: int) -> None:
        super().__init__()
        self.hidden, self.output = Standardised(examples, 256), nn.Linear(256, WIDTH)
        self.classifier = nn.Linear(WIDTH, classes)
        self.domain_judge, self.class_judges = losses.discriminator(WIDTH), losses.discriminator(WIDTH, classes)

    def forward(self, features: Tensor) -> Tensor:
        return normalize(self.output(nn.functional.dropout(self.hidden(features).relu(), 0.2)))

    def naming_loss(self, embeddings: Tensor, labels: Tensor) -> Tensor:
        return cross_entropy(_CLASSIFIER_GAIN * self.classifier(embeddings), labels)

    def recogniser(self, classes: list[str]) -> Recogniser:
        return Recogniser(Encoder(exported(self.hidden), exported(self.output)), exported(self.classifier), classes)


class _Pool:
    """Draws crops so that each class is as likely as any other."""

    def __init__(self, crops: Crops, classes: list[str]) -> None:
        self._features = torch.tensor(crops.features)
        self._labels = torch.tensor([classes.index(name) for name in crops.names], dtype=torch.long)
        self._shares = 1 / self._labels.bincount()[self._labels]

    def draw(self, count: int) -> tuple[Tensor, Tensor]:
        rows = torch.multinomial(self._shares, count, replacement=True)
        return self._features[rows], self._labels[rows]


def fit_recogniser(
    method: Method,
    sim: Crops,
    real: Crops,
    unlabelled: Floats,
    *,
    steps: int,
    watcher: Callable[[int, Encoder], None] | None = None,
) -> Recogniser:
    """`watcher` is shown the encoder before the first step, a third of the way, and after the last."""
    used = labelled_for(method, sim, real)
    classes = sorted(set(used.names))
    network = _Network(torch.tensor(used.features), len(classes))
    sim_pool, real_pool = (_Pool(crops.only(classes.__contains__), classes) for crops in (sim, real))
    # Only classes that both domains have can be aligned; the others are merely kept apart.
    shared = torch.tensor([name in real.names and name in sim.names for name in classes])
    any_real = torch.tensor(np.concatenate([unlabelled, real.features]))

    def loss(step: int) -> Tensor:
        if method in (Method.SIM, Method.REAL):
            features, labels = (sim_pool if method is Method.SIM else real_pool).draw(_SIM)
            return network.naming_loss(network(features), labels)
        features, sim_labels = sim_pool.draw(_SIM)
        simulated = network(features)
        if method is Method.DANN:
            strength = 2 / (1 + np.exp(-10 * step / steps)) - 1
            others = network(any_real[torch.randint(len(any_real), (_LABELLED + _UNLABELLED,))])
            aligned = simulated[shared[sim_labels]]
            total = network.naming_loss(simulated, sim_labels)
            return total + losses.reversed_gradient_loss(network.domain_judge, aligned, others, strength).nan_to_num()
        features, real_labels = real_pool.draw(_LABELLED)
        labelled = network(features)
        embeddings, labels = torch.cat([simulated, labelled]), torch.cat([sim_labels, real_labels])
        total = network.naming_loss(embeddings, labels)
        if method is Method.BOTH or step < _WARM_UP * steps:
            return total
        total = total + losses.triplet_distribution_loss(embeddings, labels)
        in_sim, in_real = shared[sim_labels], shared[real_labels]
        if not (in_sim.any() and in_real.any()):
            return total
        others = torch.cat([labelled[in_real], network(any_real[torch.randint(len(any_real), (_UNLABELLED,))])])
        by_class = simulated[in_sim], sim_labels[in_sim], labelled[in_real], real_labels[in_real]
        total = total + losses.conditional_loss(network.class_judges, *by_class)
        return total + losses.marginal_loss(network.domain_judge, simulated[in_sim], others)

    def show(done: int) -> None:
        if watcher and done in (0, steps // 3, steps):
            watcher(done, network.recogniser(classes).encoder)

    show(0)
    fit(network, loss, Schedule(steps, 1e-3), after_step=show)
    return network.recogniser(classes)


def fit_in_simulation(sim: Crops, *, steps: int) -> Encoder:
    return fit_recogniser(Method.SIM, sim, Crops.none(), Crops.none().features, steps=steps).encoder
