"""The option that names the file of taught words."""

from pathlib import Path
from typing import Annotated

import typer

MemoryFile = Annotated[
    Path | None,
    typer.Option("--memory", help="The file of taught words.  [default: $WHICHONE_MEMORY, or in your data folder]"),
]


def memory_path(given: Path | None) -> Path:
    """For `Grounder(memory=...)`, which makes no file until something is taught."""
    from whichone.recognition.memory import default_memory_path

    return given or default_memory_path()
