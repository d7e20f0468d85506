"""The singular and plural of English nouns."""

_IRREGULAR = {
    "knife": "knives",
    "loaf": "loaves",
    "leaf": "leaves",
    "shelf": "shelves",
    "scarf": "scarves",
    "half": "halves",
    "mouse": "mice",
    "die": "dice",
    "tomato": "tomatoes",
    "potato": "potatoes",
    "mango": "mangoes",
    "cactus": "cacti",
    "thermos": "thermoses",
    "bus": "buses",
    "lens": "lenses",
    "cookie": "cookies",
    "brownie": "brownies",
    "smoothie": "smoothies",
    "veggie": "veggies",
    "beanie": "beanies",
    "hoodie": "hoodies",
    "movie": "movies",
    "pie": "pies",
    "tie": "ties",
    "axe": "axes",
    "child": "children",
    "tooth": "teeth",
    "foot": "feet",
} | {
    noun: noun
    for noun in ("scissors", "pliers", "tongs", "tweezers", "sunglasses", "headphones", "goggles", "binoculars")
}
_SINGULARS = {many: one for one, many in _IRREGULAR.items()}


def plural(name: str) -> str:
    front, noun, rest = _around_noun(name)
    if noun in _IRREGULAR:
        noun = _IRREGULAR[noun]
    elif noun.endswith(("ss", "us", "x", "ch", "sh")):
        noun += "es"
    elif noun.endswith("s"):  # "cookies", "scissors"
        return name
    elif noun.endswith("y") and not noun.endswith(("ay", "ey", "oy", "uy")):
        noun = noun[:-1] + "ies"
    else:
        noun += "s"
    return front + noun + rest


def singular(name: str) -> str:
    front, noun, rest = _around_noun(name)
    if noun in _SINGULARS:
        noun = _SINGULARS[noun]
    elif noun.endswith(("sses", "xes", "ches", "shes")):
        noun = noun[:-2]
    elif noun.endswith("ies") and len(noun) > 4:
        noun = noun[:-3] + "y"
    elif len(noun) > 2 and noun not in _IRREGULAR and not noun.endswith(("ss", "us", "'s")):
        noun = noun.removesuffix("s")
    return front + noun + rest


def _around_noun(name: str) -> tuple[str, str, str]:
    """Split at the word that takes the ending: "soup CAN", "CAN of soup"."""
    compound, of, contents = name.partition(" of ")
    front, space, noun = compound.rpartition(" ")
    return front + space, noun, of + contents
