"""`whichone mcp`."""

import signal
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from whichone.apps.cli.options import Device, MemoryFile, Weights, WrongPickCost, memory_path

app = typer.Typer()


@app.command()
def mcp(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Frames and recordings are read only under these.")
    ],
    *,
    pointing: Annotated[
        bool, typer.Option("--pointing", help='The person sees the pictures, so it may ask "this one?".')
    ] = False,
    wrong_pick_cost: WrongPickCost,
    memory: MemoryFile = None,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Serve tools to a language model, by MCP over stdio."""
    from whichone import Grounder
    from whichone.apps.mcp import server
    from whichone.apps.mcp.folders import Folders

    load = partial(
        Grounder,
        memory=memory_path(memory),
        pointing=pointing,
        wrong_pick_cost=wrong_pick_cost,
        device=device,
        weights=weights,
    )
    # Python's own handler would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server.run(load, Folders(folders))
