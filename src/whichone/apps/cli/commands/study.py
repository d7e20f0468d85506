"""`whichone study`: the experiments on dialogue, teaching and streams that make their own scenes."""

from pathlib import Path
from typing import Annotated

import typer

from whichone.apps.cli.options import AsJson, Device, Seed, Weights, WrongPickCost
from whichone.apps.cli.printing import print_figures

study = typer.Typer(help="Measure questions, teaching and tracking on simulated scenes.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(study, name="study")

Objects = Annotated[Path | None, typer.Option(help="Folder with catalogue.csv and meshes, in place of the built-in.")]
Given = Annotated[bool, typer.Option("--given", help="Pass the true masks in, and so leave perception out.")]


@study.command()
def look_alikes(
    *,
    scenes: Annotated[int, typer.Option(min=1)] = 60,
    objects: Objects = None,
    given: Given = False,
    wrong_pick_cost: WrongPickCost,
    seed: Seed = 0,
    weights: Weights = None,
    device: Device = "cpu",
    as_json: AsJson = False,
) -> None:
    """Ask for each of 3 to 8 look-alikes by its bare noun, and answer the questions."""
    from whichone import Grounder
    from whichone.lab.evaluation.dialogue.conversing import figures_of
    from whichone.lab.evaluation.dialogue.look_alikes import talk_about_look_alikes
    from whichone.lab.sim import Catalogue

    grounder = Grounder(wrong_pick_cost=wrong_pick_cost, device=device, weights=weights)
    talks = talk_about_look_alikes(grounder, Catalogue.from_option(objects), scenes=scenes, seed=seed, given=given)
    print_figures(figures_of(talks), as_json=as_json)


@study.command()
def made_up_nouns(
    *,
    trials: Annotated[int, typer.Option(min=1)] = 60,
    objects: Objects = None,
    given: Given = False,
    seed: Seed = 0,
    weights: Weights = None,
    device: Device = "cpu",
    as_json: AsJson = False,
) -> None:
    """Call an object by a made-up noun, describe it, and ask for it again in a new scene."""
    from whichone import Grounder
    from whichone.lab.evaluation.dialogue.made_up import figures_of_trials, try_made_up_nouns
    from whichone.lab.sim import Catalogue

    grounder = Grounder(device=device, weights=weights)
    done = try_made_up_nouns(grounder, Catalogue.from_option(objects), trials=trials, seed=seed, given=given)
    print_figures(figures_of_trials(done), as_json=as_json)


@study.command()
def many_words(
    *,
    words: Annotated[int, typer.Option(min=2, max=100_000)] = 1000,
    repeats: Annotated[int, typer.Option(min=1)] = 15,
    as_json: AsJson = False,
) -> None:
    """Time `find` with one taught name and with many, in a temporary memory."""
    from whichone.lab.evaluation.dialogue.many_words import time_many_words

    print_figures(time_many_words(words=words, repeats=repeats), as_json=as_json)


@study.command()
def tracking(*, clips: Annotated[int, typer.Option(min=1)] = 20, seed: Seed = 0, as_json: AsJson = False) -> None:
    """Follow moving objects from a moving camera, and count how well their ids last."""
    from whichone import Grounder
    from whichone.lab.evaluation.tracking import score_tracking

    print_figures(score_tracking(Grounder(), clips=clips, seed=seed), as_json=as_json)
