"""The file of small updates with which SigLIP makes of a small picture what it would of a large one."""

import hashlib
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from whichone.base.arrays import Floats
from whichone.base.errors import InputError
from whichone.base.files import replacing

ADAPTER_FILE = "adapter.npz"
POSITION_SHIFTS = "position shifts"
_LEVELS = 63


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]


def save_adapter(matrices: Mapping[str, Floats], path: Path) -> None:
    """As small integers, with a scale for each line along a matrix's longer side."""
    stored: dict[str, np.ndarray] = {}
    for name, matrix in matrices.items():
        scale = np.abs(matrix).max(axis=int(np.argmax(matrix.shape)), keepdims=True) / _LEVELS + 1e-12
        stored |= {name: np.round(matrix / scale).astype(np.int8), f"{name}.scale": scale}
    with replacing(path) as partial:
        np.savez_compressed(partial, allow_pickle=False, **stored)


def load_adapter(path: Path) -> dict[str, Floats]:
    """`NAME.up @ NAME.down` is to be added to the published weight NAME."""
    try:
        with np.load(path) as stored:
            return {name: stored[name] * stored[f"{name}.scale"] for name in stored if not name.endswith(".scale")}
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged ({error}); make it again with `whichone train adapter`") from error
