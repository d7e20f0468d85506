"""Short names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


def unit(vectors: Floats) -> Floats:
    """The vectors along the last axis, scaled to length one."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
