"""Puts right a few constructions that the grammar lacks, in which the tagger takes a landmark for the target."""

from dataclasses import replace

from whichone.language.program import Relation, Scale
from whichone.language.substitutions import DETERMINERS, EVERYTHING
from whichone.language.tags import CONCEPT_ROLES, Link, Mention, Role, Span, Tag, Tagging, Use

_ASKING = frozenset({"what", "what's", "whats", "whatever", "which", "whichever"})
_OTHER_THAN = Tag(Role.RELATION, Relation.OTHER_THAN)


def corrected(tagging: Tagging) -> Tagging:
    if tagging.target is None:
        return tagging
    return _all_excepted(_leading_exception(_stranded_relation(tagging)))


def _stranded_relation(tagging: Tagging) -> Tagging:
    """ "What the box stands on" and "which box is the mug behind?" are about the relation's far end."""
    spans = tagging.spans
    last = max(index for index, span in enumerate(spans) if span.tag.role is not Role.OTHER)
    tag, owner, landmark = spans[last].tag, spans[last].owner, spans[last].argument
    if tag == Tag(Role.PLACE, Scale.BACK) and tagging.words(last) == "behind":
        tag = Tag(Role.RELATION, Relation.BEHIND)
    if tag.role is not Role.RELATION or owner is None or owner != tagging.target or owner > last:
        return tagging
    asking = next((index for index in range(owner) if tagging.words(index).partition(" ")[0] in _ASKING), None)
    if asking is None or not asking <= (landmark := asking if landmark is None else landmark) < owner:
        return tagging
    if landmark == asking:
        between = range(asking + 1, owner)
        is_own_phrase = not DETERMINERS.isdisjoint(" ".join(map(tagging.words, between)).split())  # not "which mug"
        if not is_own_phrase or any(spans[index].mention is not Mention.NONE for index in between):
            return tagging
        tagging = tagging.with_span(asking, Span(spans[asking].start, spans[asking].end, Tag(Role.THING), Mention.THE))
    tagging = tagging.with_span(owner, replace(spans[owner], link=Link.NEW, antecedent=None))
    tagging = tagging.with_span(last, replace(spans[last], tag=tag, argument=landmark, use=Use.DESCRIPTION))
    return replace(tagging, target=landmark)


def _leading_exception(tagging: Tagging) -> Tagging:
    """ "Not the blue mug" and "other than the box" name what is not meant."""
    first = next(index for index, span in enumerate(tagging.spans) if span.tag.role is not Role.OTHER)
    span, target = tagging.spans[first], tagging.target
    if span.tag != _OTHER_THAN or span.argument is not None or target is None or target == first:
        return tagging
    if any(other.mention is not Mention.NONE for index, other in enumerate(tagging.spans) if index != target):
        return tagging
    exception = Span(span.start, span.end, _OTHER_THAN, Mention.THE, argument=target)
    return replace(tagging.with_span(first, exception), target=first)


def _all_excepted(tagging: Tagging) -> Tagging:
    """The tagger was shown "anything" for the first word of "everything but the knife"."""
    spans = tagging.spans
    for index, span in enumerate(spans):
        if span.mention is Mention.ANY and tagging.words(index) in EVERYTHING:
            tagging = tagging.with_span(index, replace(span, mention=Mention.ALL))
            for excepted in (one.argument for one in spans if one.owner == index and one.tag == _OTHER_THAN):
                # Where several knives fit, none is taken.
                if excepted is not None and spans[excepted].mention is Mention.THE and _is_by_looks(spans, excepted):
                    tagging = tagging.with_span(excepted, replace(spans[excepted], mention=Mention.ANY))
    return tagging


def _is_by_looks(spans: tuple[Span, ...], head: int) -> bool:
    return all(span.tag.role in CONCEPT_ROLES for index, span in enumerate(spans) if head in (index, span.owner))
