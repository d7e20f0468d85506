"""The grippers that a command or a request can name. The library is imported late, so that `--help` is instant."""

from typing import TYPE_CHECKING, Literal

from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone.manipulation import Gripper, SuctionCup

GripperName = Literal["jaws", "suction"]

GRIPPER_HELP = "The Franka Hand's parallel jaws, or a suction cup of 30 mm."
OPENING_HELP = "How far the jaws open, if not as far as the Franka Hand's."


def gripper_called(name: GripperName, max_opening_m: float | None = None) -> "Gripper | SuctionCup":
    from whichone.manipulation import Gripper, SuctionCup

    if max_opening_m is None:
        return SuctionCup() if name == "suction" else Gripper()
    if name == "suction":
        raise InputError("a suction cup does not open; leave out max_opening_m, or choose the gripper `jaws`")
    return Gripper(max_opening_m=max_opening_m)


def gripper_if_wanted(name: GripperName, *, grasps: bool) -> "Gripper | SuctionCup | None":
    """None if no grasps are wanted. Naming the suction cup asks for them too."""
    return gripper_called(name) if grasps or name == "suction" else None
