"""People mention an object for a reason: where the tagger ties one to nothing, find a phrase that agrees with it."""

from collections import defaultdict
from dataclasses import replace

from whichone.language.nouns import singular
from whichone.language.tags import Link, Logic, Mention, Role, Tagging


def unattached_heads(tagging: Tagging) -> list[int]:
    """The heads that no chain of pointers ties to the target."""
    if tagging.target is None:
        return []
    joined = _reached_from(tagging, tagging.target)
    return [i for i, span in enumerate(tagging.spans) if span.mention is not Mention.NONE and i not in joined]


def attached(tagging: Tagging) -> Tagging | None:
    """The tagging with one more link, between the target's part of the graph and another; None if none fits."""
    spans = tagging.spans
    named = [
        index for index, span in enumerate(spans) if span.tag.role is Role.NAME and span.mention is not Mention.NONE
    ]
    if tagging.target is None:
        return None
    joined = _reached_from(tagging, tagging.target)
    for later in sorted(named, key=lambda index: index != tagging.target):
        if spans[later].link is not Link.NEW or spans[later].mention is Mention.ANY:
            continue
        for earlier in reversed(named[: named.index(later)]):
            if (earlier in joined) != (later in joined) and (link := _link(tagging, earlier, later)):
                return tagging.with_span(later, replace(spans[later], link=link, antecedent=earlier))
    for later in range(tagging.target + 1, len(spans)):
        if later not in joined and _is_afterthought(tagging, later):
            return tagging.with_span(later, replace(spans[later], link=Link.SAME, antecedent=tagging.target))
    return None


def _is_afterthought(tagging: Tagging, head: int) -> bool:
    """As in "the mug with the handle, the red one"."""
    if tagging.spans[head].tag.role is not Role.ONE or tagging.spans[head].link is not Link.NEW:
        return False
    before = [tagging.words(index) for index, span in enumerate(tagging.spans[:head]) if span.owner != head]
    return before[-2:] == [",", "the"]


def _reached_from(tagging: Tagging, start: int) -> set[int]:
    neighbours: dict[int, list[int]] = defaultdict(list)
    for index, span in enumerate(tagging.spans):
        for other in {span.owner, span.argument, span.antecedent}:
            if other is not None:
                neighbours[index].append(other)
                neighbours[other].append(index)
    reached, waiting = set(), [start]
    while waiting:
        reached.add(index := waiting.pop())
        waiting += [other for other in neighbours[index] if other not in reached]
    return reached


def _link(tagging: Tagging, earlier: int, later: int) -> Link | None:
    first, second = (_looks(tagging, head) for head in (earlier, later))
    if not (first <= second or second <= first):
        return None
    many_before, many_now = (tagging.spans[head].mention is Mention.ALL for head in (earlier, later))
    if many_before == many_now:
        return Link.SAME
    return Link.MEMBER if many_before else None


def _looks(tagging: Tagging, head: int) -> set[str]:
    return {singular(tagging.words(head))} | {
        tagging.words(index)
        for index, span in enumerate(tagging.spans)
        if span.owner == head and span.tag.role is Role.ATTRIBUTE and span.logic is Logic.PLAIN
    }
