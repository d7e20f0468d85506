"""`whichone chat`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichone.apps.cli.frame_options import FRAME_HELP, FrameOptions, with_frame_options
from whichone.apps.cli.options import AsJson, Device, MemoryFile, Robot, Speaker, Weights, WrongPickCost, memory_path
from whichone.apps.cli.printing import print_result
from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone.chat import Turn

app = typer.Typer()

_PIXEL = re.compile(r"\(?\s*(\d+)\s*[, ]\s*(\d+)\s*\)?")


@app.command()
@with_frame_options
def chat(
    frame: Annotated[Path | None, typer.Argument(help=FRAME_HELP)] = None,
    *,
    out: Annotated[Path | None, typer.Option(help="Redraw this picture after every turn.")] = None,
    as_json: AsJson = False,
    speaker: Speaker = "camera",
    robot: Robot = "camera",
    wrong_pick_cost: WrongPickCost,
    memory: MemoryFile = None,
    weights: Weights = None,
    device: Device = "cpu",
    source: FrameOptions,
) -> None:
    """Talk about a frame: ask for things, answer questions and teach names. Type a pixel as x,y to point."""
    from whichone import Grounder
    from whichone.chat import Chat

    opened = source.open_one(frame)
    grounder = Grounder(
        memory=memory_path(memory),
        pointing=out is not None,
        wrong_pick_cost=wrong_pick_cost,
        device=device,
        weights=weights,
    )
    talk = Chat(grounder.look(opened, speaker=speaker, robot=robot))
    typer.echo(f'Objects in view: {len(talk.scene.objects)}. Say what you want, or "quit".', err=True)
    for line in _lines():
        try:
            turn = talk.say((int(pixel[1]), int(pixel[2])) if (pixel := _PIXEL.fullmatch(line)) else line)
        except InputError as error:
            typer.echo(f"whichone: {error}", err=True)
        else:
            _show(turn, out, as_json=as_json)


def _lines() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            typer.echo("> ", nl=False, err=True)
        raw = sys.stdin.buffer.readline()
        line = raw.decode("utf-8-sig", errors="replace").strip()
        if not raw or line.lower() in ("quit", "exit"):
            return
        if line:
            yield line


def _show(turn: "Turn", out: Path | None, *, as_json: bool) -> None:
    result = turn.result
    if out:
        from whichone.export.drawing import draw_explanation, save_picture

        save_picture(draw_explanation(result), out)
    if as_json:
        from whichone.export import ResultJson

        typer.echo(ResultJson.of(result).model_copy(update={"message": turn.message}).model_dump_json())
    elif turn.answer:
        typer.echo(turn.message)
    else:
        print_result(result)
