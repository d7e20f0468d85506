"""`whichone memory`."""

import dataclasses
import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whichone.apps.cli.options import AsJson, MemoryFile, memory_path
from whichone.base.errors import InputError

if TYPE_CHECKING:
    from whichone.recognition.memory import Memory, Word

commands = typer.Typer(help="List, forget, export or import what was taught.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(commands, name="memory")


@commands.command("list")
def list_words(*, memory: MemoryFile = None, as_json: AsJson = False) -> None:
    """Show each taught word."""
    words = _opened(memory).words()
    if as_json:
        typer.echo(json.dumps([dataclasses.asdict(word) for word in words]))
    else:
        typer.echo("\n".join(map(summary, words)) or f"Nothing is taught in {memory_path(memory)}", err=not words)


@commands.command()
def forget(name: str, *, memory: MemoryFile = None, as_json: AsJson = False) -> None:
    """Remove a word and its pictures."""
    word = _opened(memory).forget(name)
    typer.echo(json.dumps(dataclasses.asdict(word)) if as_json else f"Forgot {summary(word)}")


@commands.command()
def export(
    out: Annotated[Path, typer.Argument(metavar="FILE", help="The JSON file to write.")],
    *,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    memory: MemoryFile = None,
    as_json: AsJson = False,
) -> None:
    """Write all words, with their pictures, to one file."""
    from whichone.recognition.memory.exchange import export_memory

    if out.exists() and out.stat().st_size and not overwrite:
        raise InputError(f"{out} exists; name a new file or pass --overwrite")
    count = export_memory(_opened(memory), out)
    typer.echo(json.dumps({"words": count}) if as_json else f"Words written to {out}: {count}")


@commands.command("import")
def import_words(
    file: Annotated[Path, typer.Argument(help="Written by `whichone memory export`.")],
    *,
    memory: MemoryFile = None,
    as_json: AsJson = False,
) -> None:
    """Add the words of an export to those that are there, by the rules of teaching."""
    from whichone.language import Parser
    from whichone.models import Models
    from whichone.recognition.memory.exchange import import_memory
    from whichone.recognition.teaching import teachable

    count = import_memory(_opened(memory), file, partial(teachable, parser=Parser(Models())))
    typer.echo(json.dumps({"words": count}) if as_json else f"Words read from {file}: {count}")


def summary(word: "Word") -> str:
    detail = f"of {word.means}" if word.means else f"from {word.views} view{'s' * (word.views != 1)}"
    return f"{word.text}  ({word.kind} {detail})"


def _opened(given: Path | None) -> "Memory":
    from whichone.recognition.memory import Memory

    return Memory(memory_path(given))
