"""The built-in catalogue: every kind of object in many shapes, colours and labels. The brands are made up."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from whichone.lab.sim import modelling
from whichone.lab.sim.chance import pick, shuffled
from whichone.lab.sim.items import Body, Item
from whichone.lab.sim.meshes import Mesh, joined
from whichone.lab.sim.paints import SHADES, shade

_MESHES_PER_KIND = 12
_COLOURS_PER_MESH = 4
_ANY_COLOUR = tuple(SHADES)
_AT_TIMES_WHITE = ("", "", "white")
_BRANDS = ("Zesto", "Marlo", "Brixby", "Novara", "Tundo", "Kipper", "Olmo", "Vexa", "Pomona", "Dando", "Rufo", "Lumi")


@dataclass(frozen=True)
class _Kind:
    category: str
    supercategory: str
    model: Callable[[modelling.Design], list[Mesh]]
    shape: str
    material: str
    varieties: tuple[str, ...] = ()
    """What the label says is inside; a kind that has them also has a brand."""
    colours: tuple[str, ...] = _ANY_COLOUR
    second_colours: tuple[str, ...] = ("",)
    """Empty stands for the main colour."""


_KINDS = (
    _Kind("bowl", "kitchenware", modelling.bowl, "round", "ceramic", second_colours=_AT_TIMES_WHITE),
    _Kind("plate", "kitchenware", modelling.plate, "flat", "ceramic"),
    _Kind("cup", "kitchenware", modelling.cup, "cylindrical", "plastic"),
    _Kind("mug", "kitchenware", modelling.mug, "cylindrical", "ceramic", second_colours=_AT_TIMES_WHITE),
    _Kind("glass", "kitchenware", modelling.glass, "cylindrical", "glass", colours=("transparent",)),
    _Kind("can", "drink", modelling.soda_can, "cylindrical", "metal", ("cola", "lemonade", "soda", "beer")),
    _Kind("can", "food", modelling.food_can, "cylindrical", "metal", ("soup", "beans", "tuna", "corn")),
    _Kind("tin", "food", modelling.tin, "round", "metal", ("biscuit", "candy", "toffee"), second_colours=_ANY_COLOUR),
    _Kind(
        "canister",
        "food",
        modelling.canister,
        "cylindrical",
        "cardboard",
        ("coffee", "chips", "cocoa", "salt"),
        second_colours=_ANY_COLOUR,
    ),
    _Kind(
        "bottle",
        "drink",
        modelling.bottle,
        "tall",
        "plastic",
        ("water", "juice", "shampoo", "ketchup", "soap"),
        second_colours=_ANY_COLOUR,
    ),
    _Kind("cereal box", "food", modelling.cereal_box, "rectangular", "cardboard", ("cereal",)),
    _Kind("box", "food", modelling.box, "rectangular", "cardboard", ("tea", "pasta", "rice", "cookie", "sugar")),
    _Kind(
        "carton", "drink", modelling.carton, "rectangular", "cardboard", ("milk", "juice"), second_colours=("white",)
    ),
    _Kind("book", "stationery", modelling.book, "rectangular", "paper", ("history", "physics", "poetry", "travel")),
    _Kind("cap", "clothing", modelling.cap, "round", "fabric"),
    _Kind("flashlight", "tool", modelling.flashlight, "long", "metal"),
    _Kind("ball", "toy", modelling.ball, "round", "rubber"),
    _Kind("apple", "fruit", modelling.fruit, "round", "", colours=("red", "green")),
    _Kind("banana", "fruit", modelling.banana, "curved", "", colours=("yellow",)),
    _Kind("pen", "stationery", modelling.pen, "long", "plastic", second_colours=("", "black", "white")),
    _Kind("screwdriver", "tool", modelling.screwdriver, "long", "plastic"),
    _Kind("hammer", "tool", modelling.hammer, "long", "metal", colours=("brown", "red", "black", "yellow", "blue")),
    _Kind("cable", "electronics", modelling.cable, "long", "plastic", colours=("black", "white", "blue", "red")),
    _Kind("block", "toy", modelling.block, "rectangular", "wood"),
    _Kind("sponge", "cleaning", modelling.sponge, "rectangular", "foam", colours=("yellow", "pink", "blue", "orange")),
    _Kind("tape", "stationery", modelling.tape, "round", "plastic"),
)


@cache
def procedural_items() -> tuple[Item, ...]:
    """Names are like `mug-3-red`: the model, which of its meshes, and the colour."""
    return tuple(item for kind in _KINDS for number in range(_MESHES_PER_KIND) for item in _items(kind, number))


def _items(kind: _Kind, number: int) -> list[Item]:
    mesh = f"{kind.model.__name__}-{number}"
    rng = _seeded_by(f"labels of {mesh}")
    items = []
    for colour in shuffled(rng, kind.colours)[:_COLOURS_PER_MESH]:
        brand, variety = pick(rng, _BRANDS), pick(rng, kind.varieties or ("",))
        colours = tuple(dict.fromkeys([colour, pick(rng, kind.second_colours) or colour]))
        items.append(
            Item(
                name=f"{mesh}-{colour}",
                category=kind.category,
                mesh_id=f"procedural:{mesh}",
                source=partial(_body, kind, mesh, colours, brand, variety),
                supercategory=kind.supercategory,
                colours=colours,
                materials=(kind.material,) if kind.material else (),
                shape=kind.shape,
                brand=brand if variety else "",
                other_names=() if variety in kind.category else (f"{variety} {kind.category}",),
                transparent=colour == "transparent",
            )
        )
    return items


@lru_cache(maxsize=384)
def _body(kind: _Kind, mesh: str, colours: tuple[str, ...], brand: str, variety: str) -> Body:
    paint = _seeded_by(f"{mesh}-{colours[0]}")
    shades = [shade(paint, "white" if colour == "transparent" else colour) for colour in colours]
    design = modelling.Design(_seeded_by(mesh), paint, shades[0], shades[-1], brand, variety)
    return Body(joined(kind.model(design)).grounded())


def _seeded_by(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))
