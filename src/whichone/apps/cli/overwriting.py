"""No command writes over what it reads. Each path that a command is given is an input, unless `OUTPUTS` names it."""

import functools
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import whichone
from whichone.base.errors import InputError
from whichone.base.files import user_path

if TYPE_CHECKING:
    import typer

OUTPUTS = ("out", "failures", "picture", "video")
"""The names of the parameters that say where a command writes."""

_WRITTEN_INTO_FOLDERS = (".json", ".npz", ".onnx")
_DRAWINGS = (".png", ".jpg", ".jpeg", ".webp", ".html")
_SCENE_PICTURES = ("color", "colour", "rgb", "depth", "instances")
_FOLDERS_WITH_TEXTURES = ("objects", "robot")


def protect_inputs(app: "typer.Typer") -> None:
    """Have every command under `app` check its paths before it starts."""
    for command in app.registered_commands:
        command.callback = command.callback and _checking_first(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            protect_inputs(group.typer_instance)


def _checking_first(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        for output in filter(None, map(arguments.get, OUTPUTS)):
            _check(output, arguments)
        command(**arguments)

    return run


def _check(output: Path, arguments: Mapping[str, Any]) -> None:
    files = [one for one in output.iterdir() if one.suffix in _WRITTEN_INTO_FOLDERS] if output.is_dir() else [output]
    written = {_identity(file): file for file in files}
    for name, path in _inputs(arguments):
        # A file that is not there yet cannot be lost, and looking through a large folder takes time.
        within = _files_in(path, output, name) if path.is_dir() and output.exists() else [path]
        if read := next((file for file in within if _identity(file) in written), None):
            raise InputError(
                f"writing {written[_identity(read)]} would replace the input {read}, so nothing was done; "
                "name another output"
            )


def _inputs(arguments: Mapping[str, Any]) -> Iterator[tuple[str, Path]]:
    from whichone.recognition.memory import default_memory_path

    yield "memory", user_path(default_memory_path())
    yield "package", Path(whichone.__file__).parent
    yield from (("frame", user_path(frame)) for frame in arguments.get("words", ())[:-1])  # `find FRAME TEXT`
    for name, given in arguments.items():
        if isinstance(given, list):
            yield from ((name, user_path(one)) for one in given if isinstance(one, Path))
        # Some options take either a file or a value, as --camera does.
        elif name not in OUTPUTS and (isinstance(given, Path) or (isinstance(given, str) and _is_file(given))):
            yield name, user_path(given)


def _files_in(folder: Path, output: Path, name: str) -> Iterator[Path]:
    """Without what an earlier run may have left there: its drawings, and its own folder."""
    seen = {_identity(output)}
    for parent, folders, files in os.walk(folder, followlinks=True):
        seen.add(_identity(Path(parent)))
        folders[:] = [one for one in folders if _identity(Path(parent, one)) not in seen]
        for file in (Path(parent, one) for one in files):
            is_drawing = file.suffix.lower() in _DRAWINGS and file.stem.lower() not in _SCENE_PICTURES
            if not is_drawing or name in _FOLDERS_WITH_TEXTURES:
                yield file


def _is_file(text: str) -> bool:
    return os.path.isfile(user_path(text))  # noqa: PTH113 - Path's own raises for a text too long for a name


def _identity(path: Path) -> object:
    """The same for each link to a file, and each way to spell it."""
    try:
        file = path.stat()
    except OSError:
        return os.path.realpath(path)
    return file.st_dev, file.st_ino
