"""The set of objects from which scenes are drawn."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import auto
from pathlib import Path

from typing_extensions import Self

from whichone.base.enums import StrEnum
from whichone.base.errors import InputError
from whichone.lab.sim.folder import read_items
from whichone.lab.sim.items import Body, Item
from whichone.lab.sim.procedural import procedural_items

_HELD_OUT_EVERY = 3


class Split(StrEnum):
    """A part of a catalogue, so that meshes can be held out from training."""

    ALL = auto()
    TRAIN = auto()
    TEST = auto()


@dataclass(frozen=True)
class Catalogue:
    """The items from which scenes are made."""

    items: tuple[Item, ...]

    @classmethod
    def procedural(cls) -> Self:
        """The built-in objects, which need no files."""
        return cls(procedural_items())

    @classmethod
    def from_folder(cls, folder: str | Path) -> Self:
        """Read `catalogue.csv` and every mesh that it lists."""
        return cls(read_items(Path(folder)))

    @classmethod
    def from_option(cls, folder: Path | None) -> Self:
        """The objects of the folder, or without one the built-in objects."""
        return cls.from_folder(folder) if folder else cls.procedural()

    @classmethod
    def built_in_plus(cls, folder: Path | None, split: Split = Split.ALL) -> Self:
        """All of the built-in objects, and beside them that split of the folder, if there is one."""
        return cls.procedural() + cls.from_folder(folder).split(split) if folder else cls.procedural()

    def split(self, split: Split | str) -> Self:
        """`test` is every third mesh, counted through the categories in turn; `train` is the rest.

        Raises InputError if the split is empty.
        """
        if Split(split) is Split.ALL:
            return self
        category_of = {item.mesh_id: item.category for item in self.items}
        # Ordered by hash within a category, so that neither row order nor similar names decide.
        meshes = sorted(category_of, key=lambda mesh: (category_of[mesh], hashlib.sha256(mesh.encode()).digest()))
        held_out = set(meshes[1::_HELD_OUT_EVERY])
        items = tuple(item for item in self.items if (item.mesh_id in held_out) == (split == Split.TEST))
        if not items:
            raise InputError(f"the {split} split of {len(meshes)} mesh is empty; add meshes or use the split 'all'")
        return type(self)(items)

    def by_category(self) -> dict[str, list[Item]]:
        """The items, grouped by the name of their category."""
        groups = defaultdict(list)
        for item in self.items:
            groups[item.category].append(item)
        return dict(groups)

    def fingerprint(self) -> str:
        """Changes when a label, a mesh file or a texture does."""
        digest = hashlib.sha256()
        for item in self.items:
            digest.update(repr(item).encode())
            if isinstance(item.source, Body):
                digest.update(item.source.mesh.vertices_m.tobytes() + item.source.mesh.texture.tobytes())
        return digest.hexdigest()[:16]

    def __getitem__(self, name: str) -> Item:
        for item in self.items:
            if item.name == name:
                return item
        raise InputError(f"the catalogue has no item {name!r}; its names are like {self.items[0].name!r}")

    def __add__(self, other: Self) -> Self:
        return type(self)(self.items + other.items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)
