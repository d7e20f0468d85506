"""The paper's trained networks, run with NumPy."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from whichone.base.arrays import Floats, Ints, unit


@dataclass(frozen=True, eq=False)
class Linear:
    weight: Floats
    """(outputs, inputs)."""
    bias: Floats

    def __call__(self, x: Floats) -> Floats:
        return x @ self.weight.T + self.bias


@dataclass(frozen=True, eq=False)
class Encoder:
    """From MobileNetV2's features to a unit vector for the entity module. It is the part that `adapt` trains."""

    hidden: Linear
    output: Linear

    def __call__(self, features: Floats) -> Floats:
        return unit(self.output(np.maximum(self.hidden(features), 0)))


@dataclass(frozen=True, eq=False)
class Matcher:
    """Equations 11, 12 and 14: features are projected, multiplied by a word's vector, normalised and read out."""

    projection: Linear
    readout: Linear

    def logits(self, features: Floats, word: Floats) -> Floats:
        joint = self.projection(features) * word
        return self.readout(joint / (np.linalg.norm(joint, axis=-1, keepdims=True) + 1e-9))[..., 0]


@dataclass(frozen=True, eq=False)
class Gru:
    """The rows of both layers are the reset gate's, the update gate's and the new state's."""

    of_input: Linear
    of_state: Linear

    def states(self, inputs: Floats) -> Floats:
        states = [np.zeros(self.of_state.weight.shape[1], np.float32)]
        for given in self.of_input(inputs):
            given, kept = given.reshape(3, -1), self.of_state(states[-1]).reshape(3, -1)
            reset, update = expit(given[:2] + kept[:2])
            states.append((1 - update) * np.tanh(given[2] + reset * kept[2]) + update * states[-1])
        return np.array(states[1:])


@dataclass(frozen=True, eq=False)
class Tagger:
    """Equations 6 to 8."""

    narrowing: Linear
    forward: Gru
    backward: Gru
    tags: Linear
    meanings: Linear
    """Which of the nine relations a spatial word means: a program names it, where the paper hands on its vector."""

    def __call__(self, word_vectors: Floats) -> tuple[Ints, Floats]:
        """Each word's tag, and its logit for each meaning."""
        inputs = self.narrowing(word_vectors)
        states = np.hstack([self.forward.states(inputs), self.backward.states(inputs[::-1])[::-1]])
        return self.tags(states).argmax(axis=1), self.meanings(states)
