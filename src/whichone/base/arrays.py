"""Short names for the array types in signatures."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]


def unit(vectors: Floats) -> Floats:
    """The vectors along the last axis, scaled to length one."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def to_the_right(direction: Floats) -> Floats:
    """A direction in the plane, after a quarter turn clockwise."""
    return direction[::-1] * (1, -1)
