"""Plain objects of known size for the simulator's tests."""

import csv

import trimesh
from PIL import Image

from whichone.lab.sim import Item, meshes, paints
from whichone.lab.sim.items import Body


def cuboid(size_m=(0.05, 0.05, 0.05), *, category="block", colour="red", **labels):
    mesh = meshes.joined(meshes.cuboid(size_m, paints.plain(paints.SHADES[colour][0])))
    name = f"{colour} {category}"
    labels = {"colours": (colour,), **labels}
    return Item(name=name, category=category, mesh_id=category, source=Body(mesh), **labels)


def write_objects(folder, rows):
    """A folder as a user would bring it: 8 cm cubes, red above and blue below."""
    picture = Image.new("RGB", (16, 16), "blue")
    picture.paste("red", (0, 0, 16, 8))
    for row in rows:
        cube = trimesh.creation.box((0.08, 0.08, 0.08))
        uv = 0.5 + cube.vertices[:, [0, 2]] * 10
        cube.visual = trimesh.visual.TextureVisuals(uv=uv, image=picture)
        (folder / "objects" / row["name"]).mkdir(parents=True)
        cube.export(folder / "objects" / row["name"] / "model.obj")
    with (folder / "catalogue.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return folder
