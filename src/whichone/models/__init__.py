"""Pretrained and trained networks on ONNX Runtime."""

from whichone.models.store import Checkpoint, Models

__all__ = ["Checkpoint", "Models"]
