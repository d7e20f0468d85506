"""The folders under which the server may read."""

import os
from collections.abc import Iterable
from pathlib import Path

from whichone.base.errors import InputError
from whichone.base.files import user_path


class Folders:
    def __init__(self, given: Iterable[Path]) -> None:
        self._roots = [Path(os.path.realpath(user_path(folder))) for folder in given]
        for root in self._roots:
            if not root.is_dir():
                raise InputError(f"{root} is not a folder; name the folders that hold your frames and recordings")

    def __str__(self) -> str:
        return ", ".join(map(str, self._roots))

    def admit(self, name: str) -> Path:
        """The absolute path for a client's name, which is relative to the first folder.

        Its links are left in it, since readers tell files apart by their names.
        """
        if "\0" in name:
            raise InputError("the path holds a null character; give the name of a file or folder")
        path = self._roots[0] / user_path(name)
        self._check(path)
        if path.is_dir():
            # All of them, since the readers choose among them and a bag's metadata.yaml may name any.
            for entry in path.iterdir():
                self._check(entry)
        return path

    def _check(self, path: Path) -> None:
        # First, so that the refusal does not tell whether something exists outside.
        if not any(Path(os.path.realpath(path)).is_relative_to(root) for root in self._roots):
            raise InputError(
                f"{path} leads outside the folders that may be read ({self}); "
                "copy it into one, or ask the person to add its folder to `whichone mcp`"
            )
        try:
            os.path.realpath(path, strict=True)  # the check above stops following links where it meets an error
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}; check the name") from None
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{path} is a pipe, socket or device; save the frame as ordinary files")
