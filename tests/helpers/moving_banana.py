"""The sample frame as a clip, made without a renderer."""

from dataclasses import replace

import numpy as np
from helpers.sample_truth import BOXES

from whichone import Frame

_MARGIN_PX = 6


def with_banana_moved(shift_px):
    """Slid to the right along the table, whose depth is the same all along a row; with None it is gone."""
    sample = Frame.sample()
    x0, y0, x1, y1 = np.add(BOXES["banana"], (-_MARGIN_PX, -_MARGIN_PX, _MARGIN_PX, _MARGIN_PX))
    images = sample.rgb.copy(), sample.depth_m.copy()
    for image in images:
        banana = image[y0:y1, x0:x1].copy()
        image[y0:y1, x0:x1] = image[y0:y1, x0 - 1 : x0]
        if shift_px is not None:
            image[y0:y1, x0 + shift_px : x1 + shift_px] = banana
    return replace(sample, rgb=images[0], depth_m=images[1])
