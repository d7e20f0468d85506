"""The `whichone` command. Its modules import the library inside each command, so that `--help` is instant."""

import logging
import pkgutil
import sys
from importlib import import_module

import typer

from whichone.apps.cli import commands
from whichone.errors import WhichoneError

BAD_INPUT = 2

_EXTRA_OF_MODULE = {
    "fastapi": "web",
    "fastapi_offline": "web",
    "uvicorn": "web",
    "rosbags": "bags",
    "lz4": "bags",
    "backports": "bags",
    "mujoco": "sim",
    "mink": "sim",
    "trimesh": "sim",
    "torch": "train",
    "transformers": "train",
    "matplotlib": "train",
    "ray": "ray",
}


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Find the object that a person means in a camera frame, or ask which one.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main() -> None:
    logging.basicConfig(format="whichone: %(message)s")
    try:
        build_app()()
    except WhichoneError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ModuleNotFoundError as error:
        if not (extra := _EXTRA_OF_MODULE.get(str(error.name))):
            raise
        _fail(f'this needs {error.name}; in a checkout of whichone, run: pip install ".[{extra}]"')


def _fail(message: str) -> None:
    print(f"whichone: {message}", file=sys.stderr)
    sys.exit(BAD_INPUT)
