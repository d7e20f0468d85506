"""`whichone eval --preset paper`."""

from functools import cache

from whichone.grounder import Grounder
from whichone.lab.evaluation.grounding import Setting


class PaperSetting(Setting):
    def grounder(self) -> Grounder:
        return _grounder(self)


@cache
def _grounder(setting: PaperSetting) -> Grounder:
    return Grounder(preset="paper", device=setting.device, weights=setting.weights)
