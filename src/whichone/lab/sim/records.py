"""One generated scene as the files of its folder."""

import dataclasses
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.queries import Query, make_queries
from whichone.lab.sim.scenes import random_stage
from whichone.lab.sim.shot import TrueObject

QUERIES_FILE = "queries.jsonl"


def scene_files(catalogue: Catalogue, seed: int, number: int, *, varied_wording: bool = False) -> dict[str, bytes]:
    """The content of one scene's folder. It is returned, so that workers need no shared disk."""
    stage = random_stage(catalogue, (seed, number))
    shot = stage.render()
    graph = SceneGraph(shot)
    queries = make_queries(graph, catalogue, np.random.default_rng((seed, number, 1)), varied=varied_wording)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shot.frame.save(folder)
        Image.fromarray(shot.instances).save(folder / "instances.png")
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
    texts = {
        "objects.json": json_line([_object_record(seen) for seen in shot.objects], indent=1),
        "scene_graph.json": json_line({"clutter": stage.clutter, **graph.to_json()}),
        QUERIES_FILE: "".join(json_line(_query_record(scene_name(number), query)) for query in queries),
    }
    return files | {name: text.encode() for name, text in texts.items()}


def scene_name(number: int) -> str:
    return f"scene-{number:06d}"


def json_line(value: Any, *, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, default=_typed) + "\n"


def _typed(node: Any) -> dict[str, Any]:
    """A node of a program, without the fields that have their default."""
    fields = [field for field in dataclasses.fields(node) if getattr(node, field.name) != field.default]
    return {"type": type(node).__name__} | {field.name: getattr(node, field.name) for field in fields}


def _object_record(seen: TrueObject) -> dict[str, Any]:
    item = seen.item
    labels = {
        "name": item.category,
        "colour": ";".join(item.colours),
        "shape": item.shape,
        "material": ";".join(item.materials),
        "brand": item.brand,
        "other_names": ";".join(item.other_names),
        "item": item.name,
        "mesh_id": item.mesh_id,
    }
    return {
        "id": seen.id,
        "box": seen.box,
        **{key: label for key, label in labels.items() if label},
        "visible_share": round(seen.visible_share, 3),
        "position_m": seen.position_m.round(5).tolist(),
        "size_m": seen.size_m.round(5).tolist(),
        "orientation_xyzw": seen.orientation_xyzw.round(6).tolist(),
    }


def _query_record(scene: str, query: Query) -> dict[str, Any]:
    return {
        "scene": scene,
        "text": query.sentence.text,
        "kind": query.kind,
        "targets": query.targets,
        "tags": query.sentence.tags,
        "program": query.sentence.program,
        "steps": [dataclasses.asdict(step) for step in query.steps],
    }
