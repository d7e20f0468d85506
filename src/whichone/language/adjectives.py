"""The adjectives that have a trained model of their own; all others go to the image-text encoder."""

COLOURS = ("red", "blue", "green", "yellow", "orange", "purple", "brown", "black", "white", "pink", "grey")
SHAPES = ("square", "rectangular", "cylindrical", "round", "flat", "curved")
MATERIALS = ("cardboard", "metallic", "cloth", "glass", "plastic", "wooden", "ceramic", "paper", "transparent")
SIZES = ("tall", "short", "big", "small")
POSTURES = ("upright", "lying")

FAMILIES = (SHAPES, MATERIALS)
"""Words that compete for one object, so that each is judged against the others of its family."""

REPORTED = COLOURS + SHAPES + MATERIALS + SIZES

LOOSELY_SAID_OF = {"round": ("cylindrical", 0.85), "square": ("rectangular", 0.5), "paper": ("cardboard", 0.5)}
"""People call a can round: what else a word is said of, and how readily."""

_OTHER_WORDS = {
    "square": "cubic cubical squarish",
    "rectangular": "boxy oblong rectangle cuboid blocky prism",
    "cylindrical": "cylinder tubular",
    "round": "circle sphere circular spherical rounded roundish",
    "curved": "curvy bent",
    "cardboard": "card",
    "metallic": "metal steel aluminium aluminum tin iron stainless",
    "cloth": "fabric textile cotton woollen woolen",
    "wooden": "wood timber",
    "ceramic": "porcelain china clay earthenware",
    "transparent": "clear see-through translucent",
    "big": "large huge",
    "small": "little tiny",
    "upright": "standing vertical",
    "lying": "laying horizontal toppled fallen sideways",
}
_MEANING = {other: word for word, others in _OTHER_WORDS.items() for other in others.split()} | {
    "standing up": "upright",
    "standing upright": "upright",
    "lying down": "lying",
    "lying flat": "lying",
    "on its side": "lying",
    "see through": "transparent",
}


def plain_adjective(words: str) -> str:
    words = words.removesuffix("shaped").strip(" -") or words
    return _MEANING.get(words, words)
