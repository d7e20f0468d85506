"""`whichone mcp`."""

import signal
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from whichone.apps.cli.memory_option import MemoryFile, memory_path
from whichone.apps.cli.options import Device, Weights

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
    wrong_pick_cost: Annotated[float | None, typer.Option(help="How many questions a wrong pick is worth.")] = None,
    memory: MemoryFile = None,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Serve tools to a language model, by MCP over stdio."""
    from whichone import Grounder
    from whichone.apps.mcp import server
    from whichone.apps.mcp.folders import Folders
    from whichone.reasoning import WRONG_PICK_COST

    cost = WRONG_PICK_COST if wrong_pick_cost is None else wrong_pick_cost
    load = partial(
        Grounder, memory=memory_path(memory), pointing=pointing, wrong_pick_cost=cost, device=device, weights=weights
    )
    # Python's own handler would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server.run(load, Folders(folders))
