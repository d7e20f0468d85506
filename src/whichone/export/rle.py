"""COCO's run-length encoding of masks, in the compressed form that pycocotools reads."""

from collections.abc import Iterator

import numpy as np

from whichone.base.arrays import Bools
from whichone.base.errors import InputError
from whichone.frames.checks import MAX_COLOUR_PIXELS

_FIRST_CHARACTER = 48
_BITS, _MORE, _SIGN = 0x1F, 0x20, 0x10


def encode_rle(mask: Bools) -> str:
    """Runs go down the columns, and the first is of background, though it be empty."""
    used = mask.max(axis=0)
    first, stop = int(used.argmax()), len(used) - int(used[::-1].argmax())
    # Only the object's own columns are turned, which is the slow part.
    edges = np.flatnonzero(np.diff(mask[:, first:stop].T.ravel(), prepend=False, append=False)) + first * len(mask)
    runs = np.diff(edges[edges < mask.size], prepend=0, append=mask.size)
    values = runs.copy()
    values[3:] -= runs[1:-2]
    return "".join(chr(_FIRST_CHARACTER + group) for value in values.tolist() for group in _groups(value))


def _groups(value: int) -> Iterator[int]:
    """Five bits at a time from the low end, until only the sign is left."""
    while (rest := value >> 5) != (-1 if value & _SIGN else 0):
        yield value & _BITS | _MORE
        value = rest
    yield value & _BITS


def decode_rle(counts: str, shape: tuple[int, int]) -> Bools:
    runs: list[int] = []
    value = shift = 0
    for character in counts:
        group = ord(character) - _FIRST_CHARACTER
        value |= (group & _BITS) << shift
        shift += 5
        if not group & _MORE or shift > 60:
            value -= (1 << shift) if group & _SIGN else 0
            runs.append(value + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    height, width = shape
    if min(*shape, *runs) < 0 or sum(runs) != height * width or height * width > MAX_COLOUR_PIXELS:
        raise InputError(f"the counts are not a COCO run-length mask of {width}x{height} pixels")
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(width, height).T
