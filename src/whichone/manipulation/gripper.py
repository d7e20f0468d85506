"""The size of a parallel-jaw gripper."""

from dataclasses import dataclass, fields
from numbers import Real

from whichone.base.errors import InputError

_SMALLEST_M = 0.001
_LARGEST_M = 0.5


@dataclass(frozen=True, kw_only=True)
class Gripper:
    """Fingers, palm and wrist as boxes, by default the Franka Hand's. docs/robots.md draws every measure."""

    max_opening_m: float = 0.08
    finger_length_m: float = 0.046
    """From the palm to the fingertips."""
    finger_width_m: float = 0.02
    finger_thickness_m: float = 0.018
    """Along the closing axis."""
    palm_width_m: float = 0.204
    """Along the closing axis."""
    palm_thickness_m: float = 0.064
    palm_length_m: float = 0.066
    """Along the approach."""
    wrist_width_m: float = 0.1
    """Of whatever follows the palm along the approach, taken to be square."""
    wrist_to_fingertips_m: float = 0.112
    """From the link that your motion planner moves to the fingertips, along the approach."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            smallest = 0.0 if field.name == "wrist_to_fingertips_m" else _SMALLEST_M
            if not (isinstance(value, Real) and smallest <= float(value) <= _LARGEST_M):
                raise InputError(f"{field.name} is {value!r}; give metres, from {smallest} to {_LARGEST_M}")
