"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

GripperKind = Annotated[
    Literal["jaws", "suction"], typer.Option(help="The Franka Hand's parallel jaws, or a suction cup of 30 mm.")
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
