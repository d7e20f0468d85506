"""What an experiment is given, and what it gives back."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from whichone.base.errors import InputError


class Spread(NamedTuple):
    mean: float
    sd: float
    """The sample standard deviation over seeds; 0 for one seed."""


Figures = dict[str, dict[str, float]]
"""Row, then column, then value."""

Summary = dict[str, dict[str, Spread]]


@dataclass(frozen=True)
class Setting:
    seed: int
    quick: bool
    cache: Path
    """Shared by all experiments and seeds, so an entry is keyed by all that it depends on."""
    out: Path
    data: Path | None = None
    """The folder that holds the real benchmarks, `washington/` and `tabletop/`."""
    objects: Path | None = None
    glove: Path | None = None
    visual_genome: Path | None = None

    def real_set(self, name: str) -> Path:
        if self.data is None or not (self.data / name).is_dir():
            raise InputError(f"this experiment tests on real frames; name the folder that holds {name}/ with --data")
        return self.data / name
