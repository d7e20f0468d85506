"""Short conversations about the sample frame with its true boxes."""

from helpers.sample_truth import BOXES

NAMES = list(BOXES)


def talk(scene, first, *replies):
    result = scene.find(first)
    for reply in replies:
        result = result.answer(reply)
    return result


def name_of(result):
    return result.object and NAMES[result.object.id]


def thing(scene, name):
    return scene.objects[NAMES.index(name)]
