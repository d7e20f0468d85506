"""`whichone bench`."""

from pathlib import Path
from typing import Annotated

import typer

from whichone.apps.cli.options import AsJson, Device, Seed, Weights
from whichone.apps.cli.printing import print_figures

app = typer.Typer()


@app.command()
def bench(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[SET]", help="Frames and sentences to time; else the sample frame.")
    ] = None,
    *,
    weights: Weights = None,
    device: Device = "cpu",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Time whichone beside OWL-ViT B/32, in one run."""
    from whichone.lab.evaluation.speed import benchmark, processor

    typer.echo(processor(), err=as_json)
    print_figures(benchmark(folder, device=device, weights=weights, seed=seed), as_json=as_json)
