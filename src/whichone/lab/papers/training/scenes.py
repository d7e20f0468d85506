"""Simulated scenes as the paper has them: 5 to 10 objects apart on a table, with queries of five kinds."""

import dataclasses
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import TypeAdapter
from tqdm import tqdm

from whichone.base.arrays import Bools
from whichone.frames import Frame
from whichone.lab.cluster import ordered_map, usable_cores
from whichone.lab.papers.model.chain import RELATION_OF_SCALE, RELATION_WORDS, Chain, chain_of
from whichone.lab.papers.training import rings
from whichone.lab.sim import Catalogue, random_stage
from whichone.lab.sim.graph import SceneGraph
from whichone.lab.sim.layouts import Clutter
from whichone.lab.sim.queries import Describer, Kind
from whichone.language.program import Relation

KINDS = (Kind.CATEGORY, Kind.COLOUR, Kind.LOCATION, Kind.ONE_HOP, Kind.TWO_HOP)
RING = "ring"
"""The kind of the 2-hop queries that have no short cut."""
_RING_EVERY = 4
_TRUTH = "truth.json"
_CATEGORY_OF_MODEL = {
    "bowl": "bowl",
    "cap": "cap",
    "cereal_box": "cereal box",
    "mug": "coffee mug",
    "flashlight": "flashlight",
    "soda_can": "soda can",
    "carton": "carton",
    "book": "book",
}


@dataclass(frozen=True)
class Thing:
    box: tuple[int, int, int, int]
    name: str
    colours: tuple[str, ...]
    """The main one first."""
    nameable: bool


@dataclass(frozen=True)
class Query:
    kind: str
    chain: Chain
    target: int
    """An index into the scene's things."""


@dataclass(frozen=True)
class Truth:
    things: tuple[Thing, ...]
    queries: tuple[Query, ...]
    relations: dict[Relation, list[list[int]]]
    """[subject][landmark]: 1 where it holds, 0 where it clearly does not, and -1 where that is unclear."""


@dataclass(frozen=True)
class LabelledScene:
    folder: Path
    truth: Truth

    def frame(self) -> Frame:
        return Frame.load(self.folder)

    def masks(self) -> list[Bools]:
        instances = np.asarray(Image.open(self.folder / "instances.png"))
        return [instances == id_ for id_ in np.unique(instances[instances > 0])]


def eight_categories() -> Catalogue:
    """The six of the Washington scenes and two more, from the built-in objects."""
    models = [(item, item.name.split("-")[0]) for item in Catalogue.procedural()]
    return Catalogue(
        tuple(
            dataclasses.replace(item, category=_CATEGORY_OF_MODEL[model])
            for item, model in models
            if model in _CATEGORY_OF_MODEL
        )
    )


def simulated_scenes(catalogue: Catalogue, count: int, cache: Path) -> list[LabelledScene]:
    """Renders those that `cache` lacks."""
    root = cache / f"paper-scenes-{catalogue.fingerprint()}"
    root.mkdir(parents=True, exist_ok=True)
    folders = [root / str(number) for number in range(count)]
    if missing := [folder for folder in folders if not folder.is_dir()]:
        workers = min(usable_cores(), 1 + len(missing) // 50)
        made = ordered_map(partial(_render, catalogue), missing, workers=workers)
        list(tqdm(made, "Rendering", total=len(missing), unit="scene", mininterval=1))
    reader = TypeAdapter(Truth)
    return [LabelledScene(folder, reader.validate_json((folder / _TRUTH).read_bytes())) for folder in folders]


def queries_about(graph: SceneGraph, rng: np.random.Generator, *, each: int = 2) -> tuple[Query, ...]:
    """Up to `each` of each kind for each object."""
    describer = Describer(graph, rng)
    queries = (
        Query(kind, chain_of(phrase), index)
        for kind in KINDS
        for index in range(len(graph.objects))
        for phrase in islice(describer.describe(index, kind), each)
    )
    return tuple(dict.fromkeys(queries))


def _render(catalogue: Catalogue, folder: Path) -> None:
    number = int(folder.name)
    seed = (0, number)
    is_ring = number % _RING_EVERY == _RING_EVERY - 1 and len(catalogue.by_category()) >= rings.CATEGORIES
    if is_ring:
        shot = rings.ring_shot(catalogue, np.random.default_rng(seed))
    else:
        shot = random_stage(catalogue, seed, count=(5, 10), clutter=Clutter.SPREAD).render()
    graph = SceneGraph(shot)
    graph.relations = {relation: graph.relations[relation] for relation in RELATION_WORDS}
    graph.orders = {scale: order for scale, order in graph.orders.items() if scale in RELATION_OF_SCALE}
    things = tuple(
        Thing(seen.box, seen.item.category, seen.item.colours, bool(nameable))
        for seen, nameable in zip(shot.objects, graph.nameable, strict=True)
    )
    if is_ring:
        queries = tuple(Query(RING, *query) for query in rings.ring_queries(graph))
    else:
        queries = queries_about(graph, np.random.default_rng((*seed, 1)))
    relations = {name: np.where(pairs.sure, 1, -1 * pairs.possible).tolist() for name, pairs in graph.relations.items()}
    unfinished = Path(tempfile.mkdtemp(dir=folder.parent, prefix="."))
    shot.frame.save(unfinished)
    Image.fromarray(shot.instances).save(unfinished / "instances.png")
    (unfinished / _TRUTH).write_bytes(TypeAdapter(Truth).dump_json(Truth(things, queries, relations)))
    unfinished.rename(folder)
