"""Everything that perception makes of one frame."""

from dataclasses import dataclass

from whichone.frames import Frame
from whichone.perception.objects import SceneObject
from whichone.perception.support import Support


@dataclass(frozen=True, eq=False)
class View:
    frame: Frame
    support: Support | None
    """None without depth."""
    objects: tuple[SceneObject, ...]
