"""Telling which of the sample frame's objects the product means."""

import numpy as np
from helpers.sample_truth import BOXES

from whichone.base.boxes import box_ious


def true_name(thing, boxes=BOXES):
    if thing is None:
        return None
    ious = box_ious(np.array([thing.box], float), np.array(list(boxes.values()), float))[0]
    return list(boxes)[ious.argmax()] if ious.max() >= 0.5 else "no true object"


def named(scene, name):
    return next(thing for thing in scene.objects if true_name(thing) == name)
