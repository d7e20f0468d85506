"""Successive frames of one camera."""

from whichone.streams.watch import Watch

__all__ = ["Watch"]
