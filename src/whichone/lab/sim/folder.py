"""Reading a user's objects: `catalogue.csv` beside `objects/NAME/model.obj`."""

import csv
import io
from pathlib import Path

import numpy as np
import trimesh
from trimesh.visual import TextureVisuals

from whichone.base.arrays import Pixels
from whichone.base.errors import InputError
from whichone.lab.sim.items import Body, Item
from whichone.lab.sim.meshes import Mesh

MAX_CATALOGUE_BYTES = 5_000_000
MAX_ITEMS = 2_000
MAX_MESH_BYTES = 100_000_000
MAX_FACES = 200_000
LONGEST_SIDE_M = (0.01, 0.6)
_TEXTURE_SIDE_PX = 512
_REQUIRED = ("name", "category")
_SEPARATORS = ",;\t|"
_MESH_FILES = ("model.obj", "model.glb")


def read_items(folder: Path) -> tuple[Item, ...]:
    path = folder / "catalogue.csv"
    items: dict[str, Item] = {}
    for line, row in _rows(path):
        try:
            if row["name"] in items:
                raise InputError(f"the name {row['name']!r} is used twice; give each row its own")
            items[row["name"]] = _item(row, folder)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
    return tuple(items.values())


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Each row that is not blank, with its line number."""
    lines = _table(path)
    header = _columns(lines[0][1])
    if repeated := [cell for cell in header if cell and header.count(cell) > 1]:
        raise InputError(f"{path}: the column {repeated[0]!r} appears twice; keep one")
    if not 1 <= len(lines) - 1 <= MAX_ITEMS:
        raise InputError(f"{path} lists {len(lines) - 1} objects; it needs 1 to {MAX_ITEMS}")
    for line, cells in lines[1:]:
        if len(cells) != len(header):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under {len(header)} columns; quote any with a separator"
            )
    return [(line, dict(zip(header, cells, strict=True))) for line, cells in lines[1:]]


def _table(path: Path) -> list[tuple[int, list[str]]]:
    """The header and the rows below it. The separator is the one that makes a header of some line."""
    text = _text(path)
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        lines: list[tuple[int, list[str]]] = []
        try:
            for row in reader:
                if "".join(row).strip() and (lines or set(_REQUIRED) <= set(_columns(row))):
                    lines.append((reader.line_num, [_tidied(cell) for cell in row]))
        except csv.Error as error:
            if lines:
                raise InputError(f"{path}, line {reader.line_num}: {error}; check its quotation marks") from error
        if lines:
            return lines
    raise InputError(f"{path} has no header with the columns name and category; add one above the objects")


def _columns(header: list[str]) -> list[str]:
    names = [_tidied(cell).lower().replace(" ", "_").replace("-", "_") for cell in header]
    return ["colour" if name == "color" else name for name in names]


def _tidied(cell: str) -> str:
    return " ".join(cell.split())


def _text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"{path} is missing; a folder of objects needs it, with the columns name and category")
    if path.stat().st_size > MAX_CATALOGUE_BYTES:
        raise InputError(f"{path} is larger than {MAX_CATALOGUE_BYTES // 10**6} MB; list at most {MAX_ITEMS} objects")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from error


def _item(row: dict[str, str], folder: Path) -> Item:
    for column in _REQUIRED:
        if not row[column]:
            raise InputError(f"the {column} is empty; fill it in")
    name = row["name"]
    if Path(name).name != name or name == "..":
        raise InputError(f"the name {name!r} is a path; use the name of a folder in objects/")

    def values(column: str) -> tuple[str, ...]:
        return tuple(value.strip().lower() for value in row.get(column, "").split(";") if value.strip())

    return Item(
        name=name,
        category=row["category"].lower(),
        mesh_id=row.get("mesh_id") or name,
        source=Body(_read_mesh(folder / "objects" / name)),
        supercategory=row.get("supercategory", "").lower(),
        colours=values("colour"),
        materials=values("material"),
        shape=row.get("shape", "").lower(),
        brand=row.get("brand", ""),
        other_names=values("other_names"),
        transparent="transparent" in values("colour"),
    )


def _read_mesh(folder: Path) -> Mesh:
    path = next((folder / name for name in _MESH_FILES if (folder / name).is_file()), None)
    if path is None:
        raise InputError(f"{folder} has no {' or '.join(_MESH_FILES)}; add the mesh or remove the row")
    if path.stat().st_size > MAX_MESH_BYTES:
        raise InputError(f"{path} is larger than {MAX_MESH_BYTES // 10**6} MB; decimate it")
    try:
        loaded = trimesh.load_mesh(path, process=False)
        texture = _texture(loaded.visual)
    except Exception as error:  # trimesh's parsers raise whatever the damage leads to
        raise InputError(f"{path} cannot be read ({error}); export it again") from error
    _check_geometry(loaded, path)
    if texture is None or not isinstance(loaded.visual, TextureVisuals):
        raise InputError(f"{path} has no texture; it needs texture coordinates, and its material and image beside it")
    uv = np.asarray(loaded.visual.uv) * (1, -1) + (0, 1)
    return Mesh(
        np.array(loaded.vertices), np.array(loaded.vertex_normals), np.array(loaded.faces), uv, texture
    ).grounded()


def _texture(visual: object) -> Pixels | None:
    if not isinstance(visual, TextureVisuals) or visual.uv is None:
        return None
    material = visual.material
    image = getattr(material, "image", None) or getattr(material, "baseColorTexture", None)
    # trimesh stands a 2x2 picture in for a material that it cannot find.
    if image is None or image.size == (2, 2):
        return None
    image = image.convert("RGB")
    image.thumbnail((_TEXTURE_SIDE_PX, _TEXTURE_SIDE_PX))
    return np.asarray(image)


def _check_geometry(loaded: trimesh.Trimesh, path: Path) -> None:
    if not 4 <= len(loaded.faces) <= MAX_FACES:
        raise InputError(f"{path} has {len(loaded.faces)} faces; it needs 4 to {MAX_FACES}")
    if not np.isfinite(loaded.vertices).all():
        raise InputError(f"{path} has a vertex that is not a number; export it again")
    shortest, longest = LONGEST_SIDE_M
    if not shortest <= loaded.extents.max() <= longest:
        raise InputError(f"{path} is {loaded.extents.max():.3g} long; scale it to metres, {shortest} to {longest}")
    if loaded.extents.min() < 5e-4:
        raise InputError(f"{path} is flat; give it a thickness of at least 0.5 mm")
