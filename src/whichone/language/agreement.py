"""Makes decisions that the network took one by one agree with each other."""

from collections.abc import Callable
from itertools import pairwise, takewhile

from whichone.language.nouns import singular
from whichone.language.program import HOSTING, Relation, Verb
from whichone.language.tags import DIRECTED_ROLES, Link, Mention, Role, Span, Tag, Use

_DIRECTED = ("to", "into", "onto")


def agree(spans: list[Span], words: Callable[[int], str]) -> None:
    """Changes the spans. `words` gives the text of one."""
    _start_lists_at_their_verbs(spans)
    _keep_hosts_single(spans)
    _keep_names_apart(spans, words)
    _resolve_objects_that_are_pronouns(spans)
    _give_places_to_their_nouns(spans)
    _keep_goals_to_objects(spans)
    _tell_places_from_goals(spans, words)


def _start_lists_at_their_verbs(spans: list[Span]) -> None:
    objects = {span.argument for span in spans if span.tag.role is Role.VERB}
    for index, span in enumerate(spans):
        if span.link is Link.AND and {index, span.antecedent} <= objects:
            span.link, span.antecedent = Link.NEW, None  # Each has a verb of its own.
    for span in spans:
        while (
            span.tag.role is Role.VERB
            and span.argument
            and spans[span.argument].link is Link.AND
            and spans[span.argument].antecedent is not None
        ):
            span.argument = spans[span.argument].antecedent  # A verb takes a list from its start.


def _keep_hosts_single(spans: list[Span]) -> None:
    """In "put the ball in the bowl and the banana on the box", the banana goes with the ball."""
    goals = [(index, span) for index, span in enumerate(spans) if span.use is Use.DESTINATION]
    moved = {goal.argument: goal.owner for _, goal in goals if goal.tag.meaning in HOSTING and goal.owner is not None}
    for index, span in enumerate(spans):
        if span.link is Link.AND and span.antecedent in moved and goals[-1][0] > index:
            span.antecedent = moved[span.antecedent]


def _keep_names_apart(spans: list[Span], words: Callable[[int], str]) -> None:
    """ "The bowl" is not the banana again, but it may be an earlier bowl."""
    names = {
        index: set(map(singular, words(index).split()))
        for index, span in enumerate(spans)
        if span.tag.role is Role.NAME and span.mention is not Mention.NONE
    }
    has_steps = sum(span.tag.role in (Role.VERB, Role.CONDITION) for span in spans) > 1
    for index, own in names.items():
        span = spans[index]
        if has_steps and span.link is Link.SAME and own.isdisjoint(names.get(span.antecedent or -1, own)):
            span.antecedent = max((other for other in names if other < index and own == names[other]), default=None)
            span.link = Link.NEW if span.antecedent is None else Link.SAME


def _resolve_objects_that_are_pronouns(spans: list[Span]) -> None:
    """In "point at the box and go to it", "it" is the object of the verb before."""
    objects = [span.argument for span in spans if span.tag.role is Role.VERB and span.argument is not None]
    for place, head in enumerate(objects[1:], 1):
        span, last = spans[head], objects[place - 1]
        is_loose = span.link is Link.NEW or span.antecedent in objects[: place - 1]
        is_bare = span.tag.role is Role.THING and not any(
            other.owner == head and other.use is Use.DESCRIPTION for other in spans
        )
        if (
            is_bare
            and is_loose
            and span.mention is Mention.THE
            and last < head
            and not _goes_elsewhere(spans, last, span)
        ):
            span.link, span.antecedent = Link.SAME, last


def _goes_elsewhere(spans: list[Span], last: int, pronoun: Span) -> bool:
    """ "Take the mug, go to the sink and put it down"."""
    return pronoun.antecedent is not None and any(
        span.tag == Tag(Role.VERB, Verb.GO_TO) and span.argument == last for span in spans
    )


def _give_places_to_their_nouns(spans: list[Span]) -> None:
    """In "to the right tote", "right" is said of the tote."""
    for index, relation in enumerate(spans):
        landmark = relation.argument if relation.tag.role is Role.RELATION else None
        if landmark is not None and landmark > index + 1 and spans[landmark].tag.role is Role.NAME:
            for span in takewhile(lambda span: span.tag.role is not Role.OTHER, reversed(spans[index + 1 : landmark])):
                if span.tag.role is Role.PLACE:
                    span.owner, span.use = landmark, Use.DESCRIPTION


def _keep_goals_to_objects(spans: list[Span]) -> None:
    """Only the object of a verb has a destination, and among several it is the last that was named."""
    objects = {span.argument for span in spans if span.tag.role in (Role.VERB, Role.OTHERWISE)}
    listed = []
    for index, span in enumerate(spans):
        if span.antecedent is not None and span.antecedent in objects and span.link in (Link.AND, Link.SAME):
            objects.add(index)
            listed += [(span.antecedent, index)] * (span.link is Link.AND)
    for index, span in enumerate(spans):
        if span.use is Use.DESTINATION and span.owner not in objects and index not in objects:
            span.use = Use.DESCRIPTION
    for first, second in listed:
        goals = [span for span in spans[second:] if span.use is Use.DESTINATION and span.owner in (first, second)]
        for span in goals:
            span.owner = second
        # "Put the mug on the left and the ball on the right" gives each a place of its own.
        places = [span for span in spans[first:second] if span.tag.role in DIRECTED_ROLES and span.owner == first]
        if goals and places and places[-1].tag.role is goals[0].tag.role is Role.PLACE:
            places[-1].use = Use.DESTINATION


def _tell_places_from_goals(spans: list[Span], words: Callable[[int], str]) -> None:
    """Only a few words say "where to" by themselves. The others need a verb that places."""
    verbs = [index for index, span in enumerate(spans) if span.tag.role is Role.VERB]
    for verb, end in pairwise([*verbs, len(spans)]):
        goals = [index for index in range(verb, end) if spans[index].use is Use.DESTINATION]
        is_directed = any(spans[index].tag.role is Role.MOVE or words(index) in _DIRECTED for index in goals)
        if spans[verb].tag.meaning != Verb.PLACE and not is_directed:
            for index in goals:
                spans[index].use = Use.DESCRIPTION  # "pick up the pen by the phone"
        for index, later in pairwise(goals):
            source, goal = spans[index], spans[later]
            is_to = words(later) == "to" and goal.tag.meaning == Relation.AT and goal.owner == source.owner
            if is_to and source.tag.meaning in (Relation.ON, Relation.INSIDE):
                source.use = Use.DESCRIPTION  # "move the mug on the desk to the shelf"
