"""`whichone teach`."""

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichone.apps.cli.commands.memory import summary
from whichone.apps.cli.options import AsJson, Device, MemoryFile, Weights, memory_path
from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone import Grounder, SceneObject

app = typer.Typer()


@app.command()
def teach(
    name: Annotated[str, typer.Argument(help='In quotes, such as "my travel mug".')],
    photos: Annotated[
        list[Path] | None, typer.Argument(metavar="PHOTO...", help="Photos that the object fills, or scene folders.")
    ] = None,
    *,
    which: Annotated[
        str | None, typer.Option(help='Where a photo shows more: which object, as in "the red mug".')
    ] = None,
    attribute: Annotated[bool, typer.Option("--attribute", help="NAME is an adjective that fits each object.")] = False,
    means: Annotated[str | None, typer.Option(help="In place of photos: the word that NAME is a synonym of.")] = None,
    memory: MemoryFile = None,
    weights: Weights = None,
    device: Device = "cpu",
    as_json: AsJson = False,
) -> None:
    """Teach a name, an adjective or a synonym, for all later commands."""
    from whichone import Grounder

    if bool(photos) == (means is not None) or (means is not None and (which or attribute)):
        raise InputError("give either photos of the object or --means WORD: whichone teach NAME PHOTO...")
    grounder = Grounder(memory=memory_path(memory), device=device, weights=weights)
    if means is not None:
        word = grounder.teach_synonym(name, means=means)
    else:
        shown = [_picked(grounder, photo, which) if which else photo for photo in photos or ()]
        word = grounder.teach(shown, name, attribute=attribute)
    typer.echo(json.dumps(dataclasses.asdict(word)) if as_json else f"Learned {summary(word)}")


def _picked(grounder: "Grounder", photo: Path, which: str) -> "SceneObject":
    from whichone import Frame

    result = grounder.look(Frame.load(photo)).find(which)
    if result.object is None:
        raise InputError(f"{photo}: --which must pick out one object, but it is {result.status}: {result.message}")
    return result.object
