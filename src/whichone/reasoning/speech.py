"""How people use words: the few fitted numbers that all spatial words share."""

from dataclasses import dataclass

from scipy.special import expit

from whichone.base.arrays import Floats
from whichone.models.calibration import Calibration

TIE = 0.5
"""Places that differ by less than half an object's width are not told apart."""


@dataclass(frozen=True)
class Speech:
    calibration: Calibration

    @property
    def ambiguous(self) -> float:
        """How likely a description that fits many objects equally is, against one that fits exactly one."""
        return self._rate("ambiguous")

    @property
    def loosely(self) -> float:
        """How often a word is used in its second sense, as "on" is of what lies in a bowl."""
        return self._rate("loosely")

    @property
    def barely(self) -> float:
        """How often a vague word is said where it hardly holds."""
        return self._rate("barely")

    @property
    def mistaken(self) -> float:
        """How often a plain word is said where it is false."""
        return self._rate("mistaken")

    def clearly(self, lead: Floats) -> Floats:
        """That a word with a sharp boundary is said of what is so far past it, in objects' widths."""
        return expit(self.calibration["boundary"]["sharp"] * lead)

    def vaguely(self, lead: Floats) -> Floats:
        """As `clearly`, for a word such as "on the left", which reaches a little beyond its boundary."""
        return expit(self.calibration["boundary"]["vague"] * (lead + TIE))

    def _rate(self, name: str) -> float:
        return float(expit(self.calibration["speech"][name]))


def at_least(floor: float, truth: Floats) -> Floats:
    return floor + (1 - floor) * truth
