"""`whichone train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from whichone.apps.cli.options import AsJson, Overwrite, Seed
from whichone.apps.cli.printing import print_figures

app = typer.Typer()


@app.command()
def train(
    module: Annotated[
        Literal[
            "parser",
            "spatial",
            "attributes",
            "calibration",
            "likeness",
            "lexicon",
            "segmenter",
            "adapter",
            "paper",
            "all",
        ],
        typer.Argument(help="`all` leaves out the segmenter and the adapter, which take long, and the paper."),
    ],
    *,
    out: Annotated[Path, typer.Option(help="Folder for the weights; load it with --weights.")] = Path(
        "whichone-weights"
    ),
    objects: Annotated[Path | None, typer.Option(help="Meshes with a catalogue.csv, beside the built-in ones.")] = None,
    visual_genome: Annotated[Path | None, typer.Option(help="For attributes: attributes.json and the images.")] = None,
    glove: Annotated[
        Path | None, typer.Option(help="For paper: a GloVe text file, in place of MiniLM's table.")
    ] = None,
    commands: Annotated[Path | None, typer.Option(help="For parser: a folder with ALFRED and HuRIC sentences.")] = None,
    benchmarks: Annotated[
        list[Path] | None, typer.Option("--benchmark", help="For calibration: a folder as for `eval`; may be repeated.")
    ] = None,
    size: Annotated[Literal["full", "small"] | None, typer.Option(help="Of the segmenter's run.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="A run of seconds, to check the set-up.")] = False,
    overwrite: Overwrite = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Fit a module, and print its held-out figures."""
    from whichone.lab.trainers import train_modules

    figures = train_modules(
        module,
        out,
        overwrite=overwrite,
        seed=seed,
        quick=quick,
        objects=objects,
        visual_genome=visual_genome,
        glove=glove,
        commands=commands,
        benchmarks=benchmarks or None,
        size=size,
    )
    rows = {f"{name}: {figure}": {"held out": value} for name, own in figures.items() for figure, value in own.items()}
    print_figures(figures if as_json else rows, as_json=as_json)
