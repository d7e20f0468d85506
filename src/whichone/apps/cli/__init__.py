"""The `whichone` command. Its modules import the library inside each command, so that `--help` is instant."""

import atexit
import gc
import logging
import pkgutil
import sys
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from whichone.apps.cli import commands
from whichone.apps.cli.overwriting import protect_inputs
from whichone.base.errors import WhichoneError, naming_missing_extras
from whichone.base.terminal import PrintableStream, printable

if TYPE_CHECKING:
    import typer

BAD_INPUT = 2
INTERRUPTED = 130


@cache
def build_app() -> "typer.Typer":
    import typer  # here, so that Ctrl-C during start-up already reaches `main`

    app = typer.Typer(
        help="Find the object that a person means in a camera frame, or ask which one.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    protect_inputs(app)
    return app


def main() -> None:
    sys.stdout, sys.stderr = PrintableStream(sys.stdout), PrintableStream(sys.stderr, progress_bars=True)
    logging.basicConfig(format="whichone: %(message)s")
    # Python would otherwise spend a tenth of a `find` on collecting the libraries' objects as it exits.
    atexit.register(gc.freeze)
    try:
        with naming_missing_extras():
            build_app()()
    except WhichoneError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except BaseException as error:
        if not _is_interruption(error):
            raise
        sys.exit(INTERRUPTED)


def _is_interruption(error: BaseException | None) -> bool:
    """Compiled libraries that are interrupted while they load raise an error of their own from it."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_interruption(error.__cause__))


def _fail(message: str) -> None:
    print(f"whichone: {printable(message)}", file=sys.stderr)
    sys.exit(BAD_INPUT)
