import numpy as np

from whichone import Frame
from whichone.lab.evaluation.stability import CHANGES


def test_each_change_is_real_and_small_and_keeps_the_channels_in_order():
    frame = Frame.sample()
    for change in CHANGES.values():
        difference = np.abs(change(frame).rgb - frame.rgb.astype(float))
        assert 0 < difference.mean() < 0.21 * frame.rgb.mean()
    assert np.abs(CHANGES["JPEG"](frame).rgb - frame.rgb.astype(float)).mean() < 4
    assert np.array_equal(CHANGES["one pixel"](frame).depth_m[:, 1:], frame.depth_m[:, :-1])
