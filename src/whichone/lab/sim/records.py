"""One generated scene as the files of its folder."""

import dataclasses
import json
import tempfile
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from whichone.lab.sim.catalogue import Catalogue
from whichone.lab.sim.fixture_truth import bearer_of, fixture_id, fixture_queries, prop_records
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.queries import Query, make_queries
from whichone.lab.sim.scenes import workplace_stage
from whichone.lab.sim.shot import Shot, TrueObject
from whichone.lab.sim.workplaces import Workplace

QUERIES_FILE = "queries.jsonl"
_MOST_FIXTURE_QUERIES = 3


def scene_files(
    catalogue: Catalogue, seed: int, number: int, *, varied_wording: bool = False, place: Workplace = Workplace.TABLE
) -> dict[str, bytes]:
    """The content of one scene's folder. It is returned, so that workers need no shared disk."""
    stage = workplace_stage(place, catalogue, (seed, number))
    shot = stage.render()
    graph = SceneGraph(shot)
    queries = make_queries(graph, catalogue, np.random.default_rng((seed, number, 1)), varied=varied_wording)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shot.frame.save(folder)
        Image.fromarray(shot.instances).save(folder / "instances.png")
        Image.fromarray(shot.prop_instances).save(folder / "fixtures.png")
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
    records = [_query_record(scene_name(number), query) for query in queries]
    if place is not Workplace.TABLE:
        records += [
            {"scene": scene_name(number), "text": text, "kind": "fixture", "targets": [target]}
            for text, target in islice(fixture_queries(shot, graph), _MOST_FIXTURE_QUERIES)
        ]
    texts = {
        "objects.json": json_line([_object_record(seen, shot) for seen in shot.objects], indent=1),
        "scene_graph.json": json_line({"clutter": stage.clutter, **graph.to_json()}),
        "fixtures.json": json_line(prop_records(shot), indent=1),
        QUERIES_FILE: "".join(map(json_line, records)),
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


def _object_record(seen: TrueObject, shot: Shot) -> dict[str, Any]:
    item, bearer = seen.item, bearer_of(seen, shot)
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
        **({"fixture": fixture_id(bearer, shot)} if bearer else {"held_by": seen.placement.held_by}),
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
