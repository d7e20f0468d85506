"""Seeded choices that keep the type of what is chosen."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Rng: TypeAlias = np.random.Generator


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def shuffled(rng: Rng, options: Sequence[T]) -> list[T]:
    return [options[index] for index in rng.permutation(len(options)).tolist()]
