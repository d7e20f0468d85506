"""Trains perception's two networks, the segmenter and the outliner, on the simulator's scenes alone."""

from pathlib import Path


def train(
    out: Path, *, seed: int = 0, quick: bool = False, size: str = "full", objects: Path | None = None
) -> dict[str, float]:
    """Write segmenter.onnx and outliner.onnx into `out`, and return their figures on scenes that they never saw.

    `size` is `full`, as shipped, or `small`; `objects` is a folder of meshes to use beside the built-in ones. Run
    again after an interruption, it goes on from its last checkpoint.
    """
    # Each rendering process imports this package, and has no use for PyTorch.
    from whichone.lab.train.segmenter.training import run

    return run(out, seed, "quick" if quick else size, objects)
