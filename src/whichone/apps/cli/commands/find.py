"""`whichone find` and `whichone demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichone.apps.cli.frame_options import FRAME_HELP, FrameOptions, with_frame_options
from whichone.apps.cli.options import (
    AsJson,
    Device,
    GripperKind,
    MemoryFile,
    Preset,
    Robot,
    Speaker,
    Weights,
    WrongPickCost,
    memory_path,
)
from whichone.apps.cli.printing import print_result
from whichone.apps.grippers import gripper_if_wanted
from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone.frames.recordings import Recording
    from whichone.manipulation import Gripper, SuctionCup
    from whichone.scene import Watch
    from whichone.scene.result import Result

    Tool = Gripper | SuctionCup | None

app = typer.Typer()

DEMO_SENTENCE = "the mug behind the red box"

Explain = Annotated[bool, typer.Option("--explain", help="Also print the parse and each step's scores.")]
Picture = Annotated[Path | None, typer.Option("--out", help="Draw the parse, the answer and each step in this file.")]


@app.command()
@with_frame_options
def find(
    words: Annotated[
        list[str], typer.Argument(metavar="[FRAME] TEXT", help=f"{FRAME_HELP} Then the sentence, quoted.")
    ],
    *,
    as_json: AsJson = False,
    explain: Explain = False,
    out: Picture = None,
    grasps: Annotated[
        bool, typer.Option("--grasps", help="Also plan grasps for the object; --gripper suction implies it.")
    ] = False,
    gripper: GripperKind = "jaws",
    workspace: Annotated[
        tuple[float, float, float, float, float, float] | None,
        typer.Option(metavar="X0 Y0 Z0 X1 Y1 Z1", help="Look only in this box, in metres (base frame if known)."),
    ] = None,
    speaker: Speaker = "camera",
    robot: Robot = "camera",
    wrong_pick_cost: WrongPickCost,
    memory: MemoryFile = None,
    preset: Preset = "default",
    weights: Weights = None,
    device: Device = "cpu",
    source: FrameOptions,
) -> None:
    """Find the object that a sentence means. Exits 0 if found, 1 if not, 2 on bad input."""
    from whichone import Frame, Grounder

    *paths, text = words
    if len(paths) > 1 or not (paths or source.color):
        raise InputError('give one frame and then the sentence in quotes: whichone find FRAME "the red mug"')
    opened = source.open(Path(paths[0]) if paths else None)
    memory = memory if preset == "paper" else memory_path(memory)
    grounder = Grounder(preset=preset, memory=memory, wrong_pick_cost=wrong_pick_cost, device=device, weights=weights)
    tool = gripper_if_wanted(gripper, grasps=grasps)
    corners = workspace and (workspace[:3], workspace[3:])
    if isinstance(opened, Frame):
        result = grounder.look(opened, workspace=corners, speaker=speaker, robot=robot).find(text)
        found = _report(result, as_json=as_json, explain=explain, out=out, gripper=tool)
    elif out:
        raise InputError("--out draws one frame, and a recording has many; leave it out")
    else:
        watch = grounder.watch(workspace=corners, speaker=speaker, robot=robot, work_ahead=False)
        found = _follow(opened, watch, text, tool)
    raise typer.Exit(0 if found else 1)


@app.command()
def demo(
    text: Annotated[str, typer.Argument(help="Try a sentence of your own.")] = DEMO_SENTENCE,
    *,
    as_json: AsJson = False,
    out: Picture = None,
) -> None:
    """Run on the rendered frame that comes with whichone."""
    from whichone import Frame, Gripper, Grounder

    result = Grounder().look(Frame.sample()).find(text)
    typer.echo(f'"{text}"', err=as_json)
    raise typer.Exit(0 if _report(result, as_json=as_json, explain=True, out=out, gripper=Gripper()) else 1)


def _report(result: "Result", *, as_json: bool, explain: bool, out: Path | None, gripper: "Tool") -> bool:
    grasps = result.grasps(gripper) if gripper else None
    if out:
        from whichone.export.drawing import draw_explanation, save_picture

        save_picture(draw_explanation(result, grasps=grasps[:1] if grasps else ()), out)
        typer.echo(f"Drew {out}", err=True)
    if as_json:
        from whichone.export import ResultJson

        typer.echo(ResultJson.of(result, grasps=grasps).model_dump_json())
    else:
        print_result(result, explain=explain, grasps=grasps)
    return result.object is not None


def _follow(recording: "Recording", watch: "Watch", text: str, gripper: "Tool") -> bool:
    """One JSON line for each frame; true if the object was found in any."""
    from whichone.export import ResultJson

    found = False
    for capture in recording:
        watch.look(capture.frame)
        result = watch.follow(text)
        grasps = result.grasps(gripper) if gripper else None
        line = ResultJson.of(result, grasps=grasps, stamp_ns=capture.stamp_ns, frame_id=capture.frame_id)
        typer.echo(line.model_dump_json())
        found |= result.object is not None
    return found
