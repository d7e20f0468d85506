"""How likely a thing that was found is an object on the support, judged by its size and place."""

import numpy as np
from scipy.special import expit

from whichone.perception.objects import SceneObject
from whichone.perception.support import Support


def plausibility(thing: SceneObject, support: Support) -> float:
    """Near 1 for what a hand could take from the support; low for furniture, specks and things elsewhere."""
    centre, size = support.to_table(np.array(thing.position_m)), np.array(thing.size_m)
    bottom = centre[2] - size[2] / 2
    # Objects hide the surface behind them, so those at the back may stand well past the part that was seen.
    beyond = support.beyond_outline_m(centre)
    doubts = (
        # Without depth of its own, a thing at the edge is more likely a gap in the depth image than glass.
        (beyond - size[0] / 2 - 0.12) / 0.04 if thing.position_reliable else (beyond + 0.01) / 0.012,
        (size.max() - 0.7) / 0.07,
        (0.012 - size.max()) / 0.002,
        (-0.06 - bottom) / 0.015,
        (bottom - 0.5) / 0.05,
    )
    return float(expit(-np.array(doubts)).prod())
