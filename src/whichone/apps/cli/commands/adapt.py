"""`whichone adapt`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from whichone.apps.cli.options import AsJson, Overwrite, Seed
from whichone.apps.cli.printing import print_figures

app = typer.Typer()


@app.command()
def adapt(
    *,
    sim: Annotated[
        Path, typer.Option(help="Scenes from `whichone sim generate`, or a folder of crops for each class.")
    ],
    real: Annotated[Path, typer.Option(help="A folder of photos for each class; those outside them are unlabelled.")],
    method: Annotated[
        Literal["sim", "real", "both", "dann", "dirl"],
        typer.Option(case_sensitive=False, help="Simulated crops only, real only, both, or an adversarial method."),
    ] = "dirl",
    weights: Annotated[Path, typer.Option(help="The folder that `whichone train paper` wrote.")] = Path(
        "whichone-weights"
    ),
    out: Annotated[Path, typer.Option(help="Folder for the adapted model.")] = Path("whichone-adapted"),
    augment: Annotated[
        bool, typer.Option(help="Also train on random crops and lighting of the labelled photos.")
    ] = True,
    overwrite: Overwrite = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Adapt the paper preset to real photos, and print its held-out accuracy before and after."""
    from whichone.lab.papers.adaptation import adapting
    from whichone.lab.papers.training.adaptation_methods import Method

    figures = adapting.adapt(
        sim,
        real,
        Method(method),
        weights=weights if weights.exists() else None,
        out=out,
        augment=augment,
        overwrite=overwrite,
        seed=seed,
    )
    print_figures(figures, as_json=as_json)
    typer.echo(f"Use it with --preset paper --weights {out}", err=True)
