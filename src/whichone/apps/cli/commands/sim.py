"""`whichone sim`: the simulator's commands."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from whichone.apps.cli.options import AsJson, Seed
from whichone.apps.cli.sim_pick import pick

sim = typer.Typer(help="Generate labelled scenes, or pick objects with a simulated arm.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(sim, name="sim")
sim.command()(pick)


@sim.command()
def generate(
    out: Annotated[Path, typer.Argument(help="Folder to write. Run the same command again to resume.")],
    scenes: Annotated[int, typer.Option(min=1, help="How many scenes the folder should hold.")] = 100,
    seed: Seed = 0,
    place: Annotated[
        Literal["table", "bin", "shelf", "room", "robot", "hand"],
        typer.Option(help="Where the objects are; with robot and hand, a body reaches in."),
    ] = "table",
    objects: Annotated[
        Path | None, typer.Option(help="Folder with catalogue.csv and meshes, used in place of the built-in objects.")
    ] = None,
    split: Annotated[
        Literal["all", "train", "test"], typer.Option(help="Which meshes to use; test is the held-out third.")
    ] = "all",
    wording: Annotated[
        Literal["plain", "varied"], typer.Option(help="One fixed wording of each query, or all that the grammar has.")
    ] = "plain",
    workers: Annotated[
        int | None, typer.Option(min=1, help="Local processes.  [default: one a core, 8 at most]")
    ] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the Ray cluster at HOST:PORT.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the scenes of an earlier run.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a benchmark of simulated scenes, with scene graphs and queries."""
    from whichone.lab.cluster import usable_cores
    from whichone.lab.sim import Catalogue, Workplace, dataset

    catalogue = Catalogue.from_option(objects).split(split)
    workers = workers or min(usable_cores(), 8, 1 + scenes // 10)
    summary = dataset.generate(
        out,
        catalogue,
        scenes=scenes,
        seed=seed,
        varied_wording=wording == "varied",
        place=Workplace(place),
        workers=workers,
        ray_address=ray,
        overwrite=overwrite,
    )
    if as_json:
        typer.echo(json.dumps(dataclasses.asdict(summary)))
        return
    typer.echo(f"{out}: {summary.scenes} scenes ({summary.made} new), {sum(summary.queries.values())} queries")
    typer.echo(", ".join(f"{kind} {count}" for kind, count in summary.queries.items()))
