"""What each number of the calibration is believed to be before the fit. They are set by hand."""

from whichone.models.calibration import Calibration

# "blind" is the log-odds that the cues say nothing, and "simulated" weighs a factor that was fitted on renders.
PRIORS = Calibration(
    {
        "name": {
            "bias": 3,
            "kind": 0.6,
            "other kind": -0.8,
            "breadth": -0.2,
            "lead": 0.15,
            "match": 0.15,
            "usual match": -0.3,
            "blind": -5.8,
        },
        "new name": {
            "bias": 1,
            "lead": 0.15,
            "match": 0.35,
            "usual match": -0.4,
            "has head": -0.7,
            "head": 0.2,
            "gain over head": 0.05,
            "has modifier": 1.4,
            "modifier": 0.2,
            "blind": -4.6,
        },
        "adjective": {"bias": -1.1, "gain": 0.7, "usual gain": -0.2, "blind": -1.1},
        "part": {"bias": -1.1, "gain": 0.7, "usual gain": -0.2, "patch": 1, "blind": -2},
        "colour": {"bias": 0, "simulated": 1, "blind": -4.6},
        "colour by pixels": {"bias": 0, "simulated": 1, "blind": -4.6},
        "shape": {"bias": 0, "simulated": 1, "blind": -3.5},
        "material": {"bias": 0, "simulated": 1, "blind": -3.5},
        "size": {"bias": 0, "simulated": 1, "blind": -5.8},
        "detector": {"bias": 1.8, "logit": 0.8, "behind its best": 0},
        "rivals": {"bias": 0, "behind the best": 0, "like the best": 0.1, "in the crop": -10},
        "none": {
            "bias": -1.8,
            "landmark": -0.3,
            "near miss": 1,
            "further parts": -0.6,
            "best name": 0,
            "outvoted name": 0,
            "misplaced": -0.5,
            "weakest relation": 0,
        },
        "overlooked": {"bias": -5, "detector": 1.5, "unexplained": 1.5, "doubtful": 2, "compared": 0.7},
        # From the log-odds of one object's evidence to those among a scene's objects.
        "trust": {"bias": 1.1, "logit": 1.6},
        "speech": {"ambiguous": -1.1, "loosely": 0.2, "barely": -1.9, "mistaken": -3.9},
        "boundary": {"sharp": 6, "vague": 3.5},
        "middle": {"offset": 0.7, "imbalance": 0.4, "amid": 0.25, "foreshortening": 0.6},
        # Log odds that a word without "my" or "your" is meant from the robot's side of the table.
        "viewpoint": {"depth": 0.8, "distance": 1.5, "picture": 0.2, "same person": 1},
        # The cost, in log weight, of each squared radian off the axis and of each e-fold of distance.
        "straightness": {"plain": 2, "just": 5, "slightly": 0.5, "far": 1},
        "closeness": {"plain": 2.5, "just": 4, "slightly": 4, "far": -4, "next to": 4, "group": 2},
        "sharpness": {
            "superlative": 7,
            "plain": 3,
            "size": 3,
            "ordinal": 1.5,
            "beside ordinal": 0.3,
            "height": 4,
            "objectness": 1,
        },
    }
)
