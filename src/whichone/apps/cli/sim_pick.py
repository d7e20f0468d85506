"""`whichone sim pick`: a simulated arm carries out sentences."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whichone.apps.cli.options import AsJson, GripperKind, Seed, Weights
from whichone.apps.cli.printing import print_figures
from whichone.base.errors import InputError

_MOST_TRIALS = 100_000


def pick(
    lines: Annotated[
        list[str] | None,
        typer.Argument(help="Instructions, and answers to the robot's questions, in turn.  [default: read from stdin]"),
    ] = None,
    trials: Annotated[
        int | None, typer.Option(min=1, max=_MOST_TRIALS, help="Run this many seeded trials in all, and report.")
    ] = None,
    seed: Seed = 0,
    split: Annotated[
        Literal["all", "simple", "mixed"], typer.Option(help="Simple has 5 to 8 objects, mixed 9 to 12.")
    ] = "all",
    sentences: Annotated[
        Literal["all", "grammar", "free"], typer.Option(help="The parser never trained on the free wordings.")
    ] = "all",
    clutter: Annotated[
        Literal["spread", "touching", "stacked", "nested", "heaped"], typer.Option(help="How the objects lie.")
    ] = "spread",
    place: Annotated[Literal["table", "bin", "shelf"], typer.Option(help="Where the objects are.")] = "table",
    gripper: GripperKind = "jaws",
    steps: Annotated[
        int, typer.Option(min=1, max=2, help="With 2, a trial puts one object, then picks or puts another.")
    ] = 1,
    rows: Annotated[int, typer.Option(min=240, max=1440, help="Height in pixels of the camera's 4:3 picture.")] = 720,
    objects: Annotated[
        Path | None, typer.Option(help="Folder with catalogue.csv and meshes, used in place of the built-in objects.")
    ] = None,
    robot: Annotated[
        Path | None, typer.Option(help="MuJoCo Menagerie's panda.xml or its folder, used in place of the built-in arm.")
    ] = None,
    video: Annotated[Path | None, typer.Option(help="Record to this .mp4 or .gif; of trials, the first five.")] = None,
    picture: Annotated[
        Path | None, typer.Option(help="While you type, keep the camera's picture in this file.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Keep each trial in this file. Run the command again to resume, or to add trials."),
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes that run trials; each loads the models.")] = 1,
    weights: Weights = None,
    as_json: AsJson = False,
) -> None:
    """Have a simulated arm pick, place or go to what a sentence means."""
    from whichone.lab.picking import report
    from whichone.lab.picking.film import filming
    from whichone.lab.picking.tasks import Difficulty, Wording
    from whichone.lab.picking.trials import Experiment
    from whichone.lab.picking.typed import obey
    from whichone.lab.sim import Clutter, Workplace

    if trials and (lines or picture):
        raise InputError(
            "trials make their own sentences and scenes; leave out --trials, or the instructions and --picture"
        )
    if not trials and (out or steps > 1):
        raise InputError("--out and --steps are for trials; add --trials, or leave them out")
    experiment = Experiment(
        seed=seed,
        difficulties=tuple(one for one in Difficulty if split in ("all", one)),
        wordings=tuple(one for one in Wording if sentences in ("all", one)),
        clutter=Clutter(clutter),
        rows_px=rows,
        objects=objects,
        robot=robot,
        weights=weights,
        place=Workplace(place),
        suction=gripper == "suction",
        two_steps=steps == 2,
    )
    with filming(video) as film:
        if trials:
            summary = report.summarise(experiment.run(trials, workers=workers, film=film, log=out))
            print_figures(summary if as_json else report.rows(summary), as_json=as_json)
            return
        said = filter(None, map(str.strip, lines or sys.stdin))
        done = list(obey(experiment, said, lambda words: typer.echo(words, err=as_json), film=film, picture=picture))
        if as_json:
            typer.echo(json.dumps({"instructions": done}))
