"""`whichone reproduce`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from whichone.apps.cli.options import AsJson

app = typer.Typer()

_SEEDS = 3


@app.command()
def reproduce(
    name: Annotated[
        Literal["table1", "table2", "table3", "table4", "data-efficiency", "attributes", "unknown"],
        typer.Argument(help="The last two are of Glabinski, Paul and Roy; the others of Tziafas and Kasaei."),
    ],
    *,
    quick: Annotated[bool, typer.Option("--quick", help="A run of under a minute, to check the set-up.")] = False,
    out: Annotated[
        Path, typer.Option(help="Folder for the table, the plot and a cache. Run the same command again to resume.")
    ] = Path("whichone-papers"),
    data: Annotated[Path | None, typer.Option(help="Folder with the real sets washington/ and tabletop/.")] = None,
    objects: Annotated[Path | None, typer.Option(help="Folder with catalogue.csv and meshes.")] = None,
    glove: Annotated[Path | None, typer.Option(help="GloVe text file, for the first paper's own model.")] = None,
    visual_genome: Annotated[Path | None, typer.Option(help="For attributes: attributes.json and the images.")] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=100, help=f"How many to run.  [default: {_SEEDS}, or 1 with --quick]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run an experiment of the papers, and write its table and plot beside the published values."""
    from whichone.lab.papers.experiments import report
    from whichone.lab.papers.experiments.setting import Setting

    setting = Setting(0, quick, out / "cache", out, data, objects, glove, visual_genome)
    written = report.reproduce(name, report.experiment_called(name), setting, seeds or (1 if quick else _SEEDS))
    typer.echo(written.json if as_json else written.markdown)
    typer.echo(f"Wrote {name}.md, {name}.json and {name}.png in {out}", err=True)
