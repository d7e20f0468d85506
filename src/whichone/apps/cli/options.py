"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from whichone.apps.grippers import GRIPPER_HELP, GripperName


def memory_path(given: Path | None) -> Path:
    from whichone.recognition.memory import default_memory_path

    return given or default_memory_path()


def _default_wrong_pick_cost() -> float:
    from whichone.reasoning import WRONG_PICK_COST

    return WRONG_PICK_COST


GripperKind = Annotated[GripperName, typer.Option(help=GRIPPER_HELP)]
MemoryFile = Annotated[
    Path | None,
    typer.Option("--memory", help="The file of taught words.  [default: $WHICHONE_MEMORY, or in your data folder]"),
]
WrongPickCost = Annotated[
    float,
    typer.Option(
        default_factory=_default_wrong_pick_cost, show_default=False, help="How many questions a wrong pick is worth."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print data as JSON; progress goes to stderr.")]
Device = Annotated[str, typer.Option(help="ONNX Runtime provider, such as cpu or cuda.")]
Weights = Annotated[Path | None, typer.Option(help="Folder of weights made by `whichone train`.")]
Preset = Annotated[
    Literal["default", "paper"],
    typer.Option(
        case_sensitive=False, help="`paper` is the small model of `whichone train paper`; it needs --weights."
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace weights that are already there.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same output.")]
Speaker = Annotated[str, typer.Option(help="Where the speaker stands: camera, opposite, left or right.")]
Robot = Annotated[str, typer.Option(help="Where the robot stands, likewise.")]
