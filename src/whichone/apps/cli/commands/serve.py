"""`whichone serve`."""

import signal
from functools import partial
from typing import Annotated

import typer

from whichone.apps.cli.memory_option import MemoryFile, memory_path
from whichone.apps.cli.options import Device, Weights

app = typer.Typer()


@app.command()
def serve(
    *,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="Address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="WHICHONE_TOKEN", help="Secret that every API request must bear.")
    ] = None,
    wrong_pick_cost: Annotated[float | None, typer.Option(help="How many questions a wrong pick is worth.")] = None,
    memory: MemoryFile = None,
    weights: Weights = None,
    device: Device = "cpu",
) -> None:
    """Start the web page and the HTTP API."""
    from whichone import Grounder
    from whichone.apps.web import Access, server
    from whichone.reasoning import WRONG_PICK_COST

    access = Access(host=host, token=token)
    cost = WRONG_PICK_COST if wrong_pick_cost is None else wrong_pick_cost
    load = partial(Grounder, memory=memory_path(memory), wrong_pick_cost=cost, device=device, weights=weights)
    with server.listen(host, port) as listener:
        typer.echo(f"Open {server.url_of(listener)} (API docs at /docs). Ctrl-C stops.", err=True)
        # Uvicorn raises the signal again once it has stopped. Python's own handler would then wait out a download.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.run(listener, load, access)
