"""The texts that are given to the image-text encoder and to the open-vocabulary detector."""

from whichone.language.adjectives import COLOURS, MATERIALS, SHAPES
from whichone.language.everyday_things import Vocabulary

# OWL-ViT scores boxes only against phrases. These span the kinds of thing that a hand can take, and anything else
# resembles one of them enough; naming the objects is left to the appearance model.
THINGS = (
    "object, item, product, package, container, box, carton, packet, bag, tin can, jar, bottle, tube, cup, mug, "
    "drinking glass, bowl, plate, pot, pan, jug, lid, tray, basket, vase, spoon, fork, knife, utensil, tool, scissors, "
    "pliers, hammer, screwdriver, drill, brush, pen, book, notebook, tape, stapler, cable, key, phone, remote control, "
    "computer mouse, keyboard, laptop, gadget, flashlight, battery, watch, eyeglasses, wallet, hat, shoe, glove, "
    "cloth, sponge, toy, block, cube, cylinder, ball, doll, candle, plant, fruit, apple, banana, vegetable, bread, "
    "food, hand"
)
SURROUNDINGS = (
    "table, desk, chair, sofa, shelf, cabinet, door, window, window blind, wall, floor, carpet, person, shadow"
)
HAND, PERSON = "human hand", "person"
ANY_OBJECT = "a photo of an object"


def noun_prompt(words: str) -> str:
    return f"a photo of a {words}"


def adjective_prompt(words: str) -> str:
    return f"a photo of a {words} object"


def part_prompt(words: str) -> str:
    return f"a photo of an object with {words}"


def purpose_prompt(words: str) -> str:
    return f"a photo of something {words}"


def common_prompts(vocabulary: Vocabulary) -> list[str]:
    adjectives = COLOURS + SHAPES + MATERIALS
    return [ANY_OBJECT, *map(noun_prompt, vocabulary.fit_of_noun), *map(adjective_prompt, adjectives)]
