"""Where something is to be put, once answers have settled which objects the place is named by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.concepts import Aspect, Concept
from whichone.dialogue.inquiry import Inquiry
from whichone.dialogue.surroundings import Assumed, Surroundings
from whichone.language.program import Is, Phrase, Quantifier, Related
from whichone.reasoning import Belief
from whichone.reasoning.placing import Destination, destination_of


def destination_in(scene: Surroundings, belief: Belief, answered: Sequence[Inquiry] = ()) -> Destination | None:
    """The answers may have been given on an earlier frame than `scene`, so their objects are matched by id."""
    parse = belief.parse
    if not answered or parse is None or not isinstance(said := parse.program.destination, Related):
        return destination_of(scene.reasoner, belief, scene.layout, scene.knowledge)
    chosen, phrases = {}, []
    for inquiry in answered:
        ids = [inquiry.scene.objects[index].id for index in inquiry.belief.members]
        concept = Concept(Aspect.NAME, f"object {' and '.join(map(str, ids))}")
        chosen[concept] = np.isin([thing.id for thing in scene.objects], ids).astype(float)
        phrases.append(Phrase((Is(concept),), Quantifier.THE if len(ids) == 1 else Quantifier.ALL))
    landmarks = tuple(phrases.pop(0) if isinstance(one, Phrase) else one for one in said.landmarks)
    parse = replace(parse, program=replace(parse.program, destination=replace(said, landmarks=landmarks)))
    return destination_of(scene.reasoner, replace(belief, parse=parse), scene.layout, Assumed(scene.knowledge, chosen))
