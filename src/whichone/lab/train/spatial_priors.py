"""What spatial words mean before training. Fitting starts here and is pulled back here where data say little."""

from whichone.perception.factors import Factors

_DIRECTION = [{"bias": -2.0, "cleared": 9.0}, {"bias": 8.0, "angle": -3.0, "edge_angle": -4.5}]

PRIORS = Factors(
    {
        "beside": _DIRECTION,
        "behind": _DIRECTION,
        "further": [{"bias": -1.0, "lead": 10.0}],
        "bigger": [{"bias": -1.0, "log_ratio": 15.0}],
        "taller": [{"bias": -1.0, "log_ratio": 15.0}],
        "next_to": [{"bias": 4.0, "gap": -3.5, "vertical_gap": -3.0}, {"bias": 5.0, "overlap": -7.0}],
        "touching": [{"bias": 3.0, "gap": -14.0, "vertical_gap": -14.0}],
        "far_from": [{"bias": -4.0, "gap": 3.0}],
        "between": [{"bias": 6.0, "bend": -4.5, "lopsided": -1.0}],
        "on": [
            {"bias": -2.5, "raised": 1.8, "over": 3.0},
            {"bias": 1.0, "rise": 1.0, "over": 3.0, "under": -3.0},
            {"bias": 4.5, "hovering": -0.3, "sunk": -0.3, "step": 0.7, "contact": -0.4, "centre_outside": -0.3},
            {"bias": 0.0, "centre_outside": -0.3, "base_outside": -0.3, "footprint_gap": -0.8, "over": 3.0},
        ],
        "inside": [
            {"bias": -1.5, "walled": 1.5, "sunk": 0.3, "raised": 0.0, "step": 0.0},
            {"bias": -0.5, "centre_outside": -0.6, "base_outside": -1.2},
            {"bias": 2.0, "narrower": 6.0, "rise": 0.4, "under": -1.0, "contact": 0.0},
        ],
        "on_in_image": [{"bias": -3.0, "level": 10.0}, {"bias": 12.0, "level": -10.0}, {"bias": 5.0, "sideways": -6.0}],
        "inside_in_image": [
            {"bias": -0.5, "level": 12.0},
            {"bias": 8.0, "level": -9.0},
            {"bias": 5.0, "sideways": -7.0},
            {"bias": 1.0, "narrower": 8.0},
        ],
    }
)
