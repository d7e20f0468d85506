"""Where something is to be put, once answers have settled which objects the place is named by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichone.dialogue.context import Assumed, Context
from whichone.dialogue.inquiry import Inquiry
from whichone.language.concepts import Aspect, Concept
from whichone.language.program import Is, Phrase, Quantifier, Related
from whichone.reasoning import Belief
from whichone.reasoning.placing import Destination, destination_of


def destination_in(context: Context, belief: Belief, answered: Sequence[Inquiry] = ()) -> Destination | None:
    """The answers may be about an earlier frame than `context` is, so their objects are matched by id."""
    parse = belief.parse
    if not answered or parse is None or not isinstance(said := parse.program.destination, Related):
        return destination_of(context.reasoner, belief, context.layout, context.evidence)
    chosen, phrases = {}, []
    for inquiry in answered:
        ids = [inquiry.context.objects[index].id for index in inquiry.belief.members]
        concept = Concept(Aspect.NAME, f"object {' and '.join(map(str, ids))}")
        chosen[concept] = np.isin([thing.id for thing in context.objects], ids).astype(float)
        phrases.append(Phrase((Is(concept),), Quantifier.THE if len(ids) == 1 else Quantifier.ALL))
    landmarks = tuple(phrases.pop(0) if isinstance(one, Phrase) else one for one in said.landmarks)
    parse = replace(parse, program=replace(parse.program, destination=replace(said, landmarks=landmarks)))
    return destination_of(
        context.reasoner, replace(belief, parse=parse), context.layout, Assumed(context.evidence, chosen)
    )
