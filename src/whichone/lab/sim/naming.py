"""Which names and colours are true of an item, and which a person might still use for it."""

from whichone.lab.sim.items import Item

_LOOSELY_THE_SAME = (
    {"mug", "cup", "glass"},
    {"can", "tin", "canister"},
    {"box", "carton"},
    {"box", "tin"},
    {"block", "cube", "brick"},
    {"box", "cube"},
    {"pen", "marker"},
    {"bowl", "plate", "dish"},
)
_NO_ONE_COLOUR = {"", "multicoloured", "transparent"}


def special_names(item: Item) -> list[str]:
    """Brand and variety: "campbell's can", "soup can"."""
    branded = [f"{item.brand.lower()} {item.category}"] if item.brand else []
    return branded + [name for name in item.other_names if name != item.category]


def is_called(item: Item, name: str) -> bool:
    return name in (item.category, _head(item.category), *special_names(item))


def might_be_called(item: Item, name: str) -> bool:
    heads = {_head(known) for known in (item.category, *item.other_names)}
    is_loosely = any(name in group and heads & group for group in _LOOSELY_THE_SAME)
    words = " ".join([item.category, item.brand.lower(), *item.other_names]).split()
    return is_called(item, name) or is_loosely or set(name.split()) <= set(words)


def has_one_colour(item: Item) -> bool:
    return item.colour not in _NO_ONE_COLOUR


def might_have_colour(item: Item, colour: str) -> bool:
    return colour in item.colours or not has_one_colour(item)


def _head(name: str) -> str:
    return name.split()[-1]
