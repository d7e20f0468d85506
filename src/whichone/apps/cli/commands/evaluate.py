"""`whichone eval`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from whichone.apps.cli.options import AsJson, Device, Preset, Weights
from whichone.apps.cli.printing import print_figures
from whichone.base.errors import InputError

app = typer.Typer()


@app.command("eval")
def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="SET", help="A benchmark: queries.jsonl and scene folders.")],
    *,
    given: Annotated[
        bool, typer.Option("--given", help="Pass the true boxes in, and so leave perception out.")
    ] = False,
    no_depth: Annotated[bool, typer.Option("--no-depth", help="Use the colour image alone.")] = False,
    segmentation: Annotated[bool, typer.Option("--segmentation", help="Score the masks, not the queries.")] = False,
    attributes: Annotated[bool, typer.Option("--attributes", help="Score colours, shapes and materials.")] = False,
    describe: Annotated[bool, typer.Option("--describe", help="Score find(describe(object)).")] = False,
    dialogue: Annotated[bool, typer.Option("--dialogue", help="Let a simulated user answer the questions.")] = False,
    stability: Annotated[bool, typer.Option("--stability", help="Count statuses that tiny changes upset.")] = False,
    wrong_answers: Annotated[float, typer.Option(min=0, max=1, help="With --dialogue: the share to try.")] = 0.1,
    scenes: Annotated[list[str] | None, typer.Option("--scene", help="Only scenes like this, as in 'osd-*'.")] = None,
    failures: Annotated[Path, typer.Option(help="Where the page of failures goes.")] = Path("whichone-failures.html"),
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread scenes over a Ray cluster.")] = None,
    preset: Preset = "default",
    weights: Weights = None,
    device: Device = "cpu",
    as_json: AsJson = False,
) -> None:
    """Measure on a benchmark, by kind of query and by source.

    A set of train/ and test/ photos measures teaching, and a folder of sentences in .jsonl files measures parsing.
    """
    from whichone import Grounder
    from whichone.lab.evaluation.attributes import score_attributes
    from whichone.lab.evaluation.benchmark import load_benchmark
    from whichone.lab.evaluation.commands import is_set_of_commands, score_commands
    from whichone.lab.evaluation.descriptions import score_descriptions
    from whichone.lab.evaluation.dialogue.benchmarks import talk_through_benchmark
    from whichone.lab.evaluation.dialogue.conversing import figures_of
    from whichone.lab.evaluation.dialogue.few_shot import is_few_shot_set, score_few_shot
    from whichone.lab.evaluation.failure_page import describe_failure, write_failure_page
    from whichone.lab.evaluation.grounding import Setting, figures_by_kind, run_benchmark
    from whichone.lab.evaluation.segmentation import score_segmentation
    from whichone.lab.evaluation.stability import score_stability

    if segmentation + attributes + describe + dialogue + stability > 1:
        raise InputError("choose one of --segmentation, --attributes, --describe, --dialogue and --stability")
    setting = Setting(
        given=given, depth=not no_depth, preset=preset, device=device, weights=weights and weights.resolve()
    )
    benchmark = partial(load_benchmark, folder, scenes or ())
    if segmentation:
        figures = score_segmentation(
            folder, lambda frame: setting.grounder().look(setting.shown(frame)).objects, scenes or ()
        )
    elif attributes:
        figures = score_attributes(benchmark(), setting)
    elif describe:
        figures = score_descriptions(benchmark(), setting)
    elif stability:
        figures = score_stability(benchmark(), setting)
    elif dialogue:
        figures = figures_of(talk_through_benchmark(benchmark(), setting, wrong_share=wrong_answers, ray_address=ray))
    elif is_set_of_commands(folder):
        figures = score_commands(Grounder(preset=preset, device=device, weights=weights).parts.parser, folder)
    elif is_few_shot_set(folder):
        figures = score_few_shot(folder, Grounder(preset=preset, device=device, weights=weights))
    else:
        if not failures.parent.is_dir():
            raise InputError(f"--failures: there is no folder {failures.parent}")
        outcomes = run_benchmark(benchmark(), setting, describe_failure, ray_address=ray)
        write_failure_page(outcomes, failures)
        typer.echo(f"The failures are in {failures}", err=True)
        figures = figures_by_kind(outcomes)
    print_figures(figures, as_json=as_json)
