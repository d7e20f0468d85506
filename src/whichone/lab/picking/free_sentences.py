"""Saying a description in everyday words that the parser never trained on."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from whichone.lab.sim.chance import Rng, pick
from whichone.language.concepts import Aspect
from whichone.language.program import Is, Phrase, Program, Ranked, Related, Toward


def free_sentence(phrase: Phrase, rng: Rng) -> str:
    """For the phrases of the simulator's `Describer`: a noun, perhaps a colour, and at most one place or relation."""
    return pick(rng, _wordings()["request"]).format(it=_description(phrase, rng))


def free_order(program: Program, rng: Rng) -> str:
    """For two steps, each of which picks an object or puts it in one relation to another."""
    wordings, said = _wordings(), []
    for step in program.steps:
        thing = _description(step.target or Phrase(), rng)
        match step.destination:
            case Related(relation, (Phrase() as landmark,)):
                there = pick(rng, wordings["there"][relation]).format(other=_description(landmark, rng))
                said.append(pick(rng, wordings["put"]).format(it=thing, there=there))
            case _:
                said.append(pick(rng, wordings["take"]).format(it=thing))
    return pick(rng, wordings["then"]).format(first=said[0], second=said[1])


def _description(phrase: Phrase, rng: Rng) -> str:
    wordings = _wordings()
    words = {claim.concept.aspect: claim.concept.words for claim in phrase.constraints if isinstance(claim, Is)}
    place = next((claim for claim in phrase.constraints if not isinstance(claim, Is)), None)
    thing = words[Aspect.NAME]
    if colour := words.get(Aspect.ATTRIBUTE):
        forms = [form for form in wordings["coloured"] if place is None or form.endswith("{noun}")]
        thing = pick(rng, forms).format(colour=colour, noun=thing)
    match place:
        case Ranked((scale,)):
            return pick(rng, wordings["ranked"][scale]).format(thing=thing)
        case Toward((scale,)):
            return pick(rng, wordings["toward"][scale]).format(thing=thing)
        case Related(relation, (Phrase() as landmark,)):
            # Words after a landmark that has a clause of its own could belong to either noun.
            is_plain = all(isinstance(claim, Is) for claim in landmark.constraints)
            forms = [form for form in wordings["related"][relation] if is_plain or form.endswith("{other}")]
            return pick(rng, forms).format(thing=thing, other=_description(landmark, rng))
    return f"the {thing}"


@cache
def _wordings() -> dict[str, Any]:
    return yaml.safe_load(files(__package__).joinpath("free_wordings.yaml").read_text(encoding="utf-8"))
