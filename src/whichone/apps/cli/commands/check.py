"""`whichone check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from whichone.apps.cli.frame_options import FRAME_HELP, FrameOptions, with_frame_options
from whichone.apps.cli.options import AsJson, Device, Weights

app = typer.Typer()


@app.command()
@with_frame_options
def check(
    frame: Annotated[Path | None, typer.Argument(help=FRAME_HELP)] = None,
    out: Annotated[Path, typer.Option(help="Where to write the picture.")] = Path("whichone-check.png"),
    as_json: AsJson = False,
    device: Device = "cpu",
    weights: Weights = None,
    *,
    source: FrameOptions,
) -> None:
    """Draw a frame's depth, support and objects, and say what looks wrong. Exits 1 if anything does."""
    loaded = source.open_one(frame)

    from whichone.base.errors import ContradictionError
    from whichone.export.diagnostics import Diagnostics, draw_diagnostics
    from whichone.export.drawing import save_picture
    from whichone.frames.outlines import check_same_scene
    from whichone.models import Models
    from whichone.perception import Perceiver, View

    perceiver = Perceiver(Models(device=device, weights=weights))
    try:
        check_same_scene(loaded)
        view, refusal = perceiver.look(loaded), ""
    except ContradictionError as error:
        view, refusal = View(loaded, None, ()), str(error)
    diagnostics = Diagnostics.of(view, refusal=refusal)
    save_picture(draw_diagnostics(view), out)
    if as_json:
        typer.echo(json.dumps(asdict(diagnostics) | {"picture": str(out)}))
    else:
        typer.echo(f"{diagnostics}\nThe picture is {out}")
    raise typer.Exit(1 if diagnostics.problems else 0)
