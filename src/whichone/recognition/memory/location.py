"""Where the command line keeps what it is taught."""

import os
from pathlib import Path

from platformdirs import user_data_path


def default_memory_path() -> Path:
    """`WHICHONE_MEMORY`, or a file in the user's data folder. It need not exist."""
    return Path(os.environ.get("WHICHONE_MEMORY") or user_data_path("whichone") / "memory.sqlite")
