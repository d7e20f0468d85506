"""Ways to take a phrase apart."""

from dataclasses import replace

from whichone.language.concepts import Aspect
from whichone.language.program import Constraint, Is, Phrase


def without(phrase: Phrase, *constraints: Constraint) -> Phrase:
    return replace(phrase, constraints=tuple(c for c in phrase.constraints if c not in constraints))


def is_adjective(constraint: Constraint) -> bool:
    return isinstance(constraint, Is) and constraint.concept.aspect is Aspect.ATTRIBUTE
