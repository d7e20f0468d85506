"""Plain English for phrases: in traces, in descriptions and in questions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from whichone.language.concepts import Aspect
from whichone.language.fixtures import has_fixture_noun, kind_named
from whichone.language.nouns import plural
from whichone.language.program import (
    SIZES,
    Alone,
    AnyOf,
    Bearing,
    Constraint,
    Degree,
    Distance,
    Is,
    Known,
    MemberOf,
    Move,
    Not,
    Person,
    Phrase,
    Quantifier,
    Ranked,
    Related,
    Relation,
    Scale,
    Toward,
    Unparsed,
    is_name,
    is_plural,
    names_in,
)

_RELATIONS = {
    Relation.LEFT_OF: "to the left of",
    Relation.RIGHT_OF: "to the right of",
    Relation.ON: "on top of",
    Relation.CONTAINS: "holding",
    Relation.SAME_COLOUR_AS: "of the same colour as",
}
_SUPERLATIVES = {
    Scale.LEFT: "leftmost",
    Scale.RIGHT: "rightmost",
    Scale.FRONT: "frontmost",
    Scale.BACK: "rearmost",
    Scale.TOP: "top",
    Scale.BOTTOM: "bottom",
    Scale.MIDDLE: "middle",
    Scale.EDGE: "outermost",
    Scale.CORNER: "corner",
    Scale.NEAR: "nearest",
    Scale.FAR: "furthest",
    Scale.BIG: "biggest",
    Scale.SMALL: "smallest",
    Scale.TALL: "tallest",
    Scale.SHORT: "shortest",
    Scale.LONG: "longest",
    Scale.WIDE: "widest",
    Scale.THIN: "thinnest",
}
_WAYS = {
    Scale.LEFT: "to the left",
    Scale.RIGHT: "to the right",
    Scale.BACK: "forward",
    Scale.FRONT: "backward",
    Scale.NEAR: "closer",
    Scale.FAR: "further away",
}
_ENDS = {Scale.LEFT, Scale.RIGHT, Scale.FRONT, Scale.BACK, Scale.TOP, Scale.BOTTOM}
_DEGREES = {Degree.PLAIN: "", Degree.JUST: "directly ", Degree.SLIGHTLY: "slightly ", Degree.FAR: "far "}
_AFTER_NOUN = {Aspect.PART: "with {}", Aspect.PRINT: 'that says "{}"', Aspect.PURPOSE: "{}"}
_KINDS_OF_OWNER = frozenset(
    {"man", "men", "woman", "women", "lady", "person", "child", "children", "kid", "baby", "boy", "girl"}
    | {"chef", "cook", "doctor", "nurse", "patient", "teacher", "customer", "guest", "robot", "dog", "cat"}
)
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def say(phrase: Phrase, *, voice: Person = Person.SPEAKER, noun: str = "thing") -> str:
    """ "the red mug behind the box". `voice` is who says it, and so who "me" is; `noun` stands in for a missing one."""
    words = _noun_phrase(phrase, voice, noun)
    if phrase.quantifier is Quantifier.ANY:
        return words if phrase.count else with_article(words)
    return with_the(words)


def say_constraint(constraint: Constraint, *, voice: Person = Person.SPEAKER) -> str:
    """What follows "it is": "red", "a mug", "behind the box", "the leftmost"."""
    match constraint:
        case Is(concept) if concept.aspect is Aspect.NAME:
            return with_article(concept.words)
        case Ranked():
            return " ".join(filter(None, ("the", *_around_noun(constraint, voice))))
        case Not(inner):
            return f"not {say_constraint(inner, voice=voice)}"
    return " ".join(filter(None, _around_noun(constraint, voice))).removeprefix("that is ")


def say_mismatch(met: Phrase, number: int, failed: Constraint | None) -> str:
    """ "I see two mugs, but none is green." `number` objects fit `met`, and none also fits `failed`."""
    if failed is None:
        return f"I see only {say_number_of(met, number)}."
    if not number:
        words = _noun_phrase(Phrase((failed,)), Person.ROBOT, "thing")
        none = f"no {words}".replace("no thing", "nothing", 1)
        return f"I do not see {with_the(words)}." if has_named_owner(words) else f"I see {none}."
    seen = say_number_of(met, number)
    if isinstance(failed, Is) and failed.concept.aspect in _AFTER_NOUN:
        return f"I see {seen}, but none {say_constraint(failed)}."
    if isinstance(failed, Not):
        failed, verb = failed.constraint, "it is" if number == 1 else "they are all"
    else:
        verb = "it is not" if number == 1 else "none is"
    return f"I see {seen}, but {verb} {say_constraint(failed, voice=Person.ROBOT)}."


def say_number_of(phrase: Phrase, number: int) -> str:
    """ "no mugs", "one red mug", "two mugs behind the box"."""
    bare = Phrase(phrase.constraints, Quantifier.THE if number == 1 else Quantifier.ALL)
    return f"{number_word(number)} {_noun_phrase(bare, Person.ROBOT, 'thing')}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """ "a, b and c"."""
    return f" {conjunction} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def number_word(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)


def with_the(words: str) -> str:
    """ "the mug" and "the chef's knife", but "Anna's hat"."""
    return words[0].upper() + words[1:] if has_named_owner(words) else f"the {words}"


def has_named_owner(words: str) -> bool:
    """The parser keeps no capitals, so any owner is taken for a name unless it is a kind of person or pet."""
    owner = re.match(r"(\w+)['\u2019]s ", words)
    return owner is not None and owner[1].lower() not in _KINDS_OF_OWNER


def with_article(words: str) -> str:
    return f"{'an' if words[:1].lower() in set('aeiou') else 'a'} {words}"


def known(phrase: Phrase, ids: Sequence[int]) -> Phrase:
    """Stands for the objects that the phrase was found to mean. It keeps only their looks: they may be moved."""
    looks = Phrase(
        tuple(one for one in phrase.constraints if isinstance(one, Is | Known)),
        Quantifier.ALL if ids[1:] else Quantifier.THE,
    )
    return replace(looks, constraints=(Known(tuple(ids), _noun_phrase(looks, Person.ROBOT, "thing")),))


def _noun_phrase(phrase: Phrase, voice: Person, noun: str) -> str:
    if phrase.constraints and isinstance(phrase.constraints[0], Known):
        return phrase.constraints[0].words
    names = {one: nouns for one in phrase.constraints if (nouns := _nouns(one))}
    inflect = plural if is_plural(phrase) else str
    *modifiers, heads = [*names.values()] or [[noun]]
    noun = " ".join([*(" or ".join(nouns) for nouns in modifiers), " or ".join(map(inflect, heads))])
    others = sorted((one for one in phrase.constraints if one not in names), key=_word_order)
    around = [_around_noun(one, voice) for one in others]
    arrangement = f"{phrase.arrangement} of" if phrase.arrangement else ""
    count = number_word(phrase.count) if phrase.count else ""
    after = " and ".join(words for _, words in around if words)
    return " ".join(filter(None, (arrangement, count, *(words for words, _ in around), noun, after)))


def _nouns(constraint: Constraint) -> list[str]:
    """The name, or the alternative names, that a constraint gives."""
    options = constraint.constraints if isinstance(constraint, AnyOf) else (constraint,)
    nouns = [one.concept.words for one in options if is_name(one)]
    return nouns if len(nouns) == len(options) else []


def _word_order(constraint: Constraint) -> int:
    return {Ranked: 0, Toward: 1}.get(type(constraint), 2)


def _around_noun(constraint: Constraint, voice: Person) -> tuple[str, str]:
    """The words that go before the noun, and those that go after it."""
    match constraint:
        case Is(concept):
            after, words = _AFTER_NOUN.get(concept.aspect), concept.words
            if concept.aspect is Aspect.PART and not words.endswith("s"):
                words = with_article(words)
            return ("", after.format(words)) if after else (words, "")
        case Related(relation, landmarks, degree, viewpoint, distance):
            words = _preposition(relation, landmarks)
            others = " and ".join(_landmark(landmark, voice) for landmark in landmarks)
            words = "from" if distance and relation is Relation.NEXT_TO else words
            return "", f"{_amount(degree, distance)}{words} {others}{_seen_by(viewpoint, voice)}"
        case Move(way, degree, distance, anchor, viewpoint):
            origin = f" {'to' if way is Scale.NEAR else 'from'} {_landmark(anchor, voice)}" if anchor else ""
            return "", f"{_amount(degree, distance)}{_WAYS[way]}{origin}{_seen_by(viewpoint, voice)}"
        case Known(_, words):
            return words, ""
        case Toward(scales, viewpoint):
            return _place(scales, viewpoint, voice)
        case Ranked():
            return _rank(constraint, voice)
        case Bearing(hour, landmark, viewpoint):
            origin = f" from {say(landmark, voice=voice)}" if landmark else ""
            return "", f"at {hour:g} o'clock{origin}{_seen_by(viewpoint, voice)}"
        case Alone():
            return "", "by itself"
        case MemberOf(group):
            return "", f"{'in' if group.arrangement else 'among'} {say(group, voice=voice)}"
        case Not():
            return "", f"that is {say_constraint(constraint, voice=voice)}"
        case AnyOf(options):
            return "", "that is " + " or ".join(say_constraint(option, voice=voice) for option in options)
        case Unparsed(words):
            return "", f'"{words}"'


def _preposition(relation: Relation, landmarks: Sequence[Phrase | Person]) -> str:
    """Things are "on" a fixture and not on top of it, and what is taken "from" a tote is "in" it."""
    match relation, landmarks:
        case Relation.ON | Relation.AT, [Phrase() as host] if has_fixture_noun(host):
            is_container = any(kind_named(name.concept) == "container" for name in names_in(host))
            return "in" if relation is Relation.AT and is_container else "on"
    return _RELATIONS.get(relation, relation.replace("_", " "))


def _amount(degree: Degree, distance: Distance | None) -> str:
    if distance is None:
        return _DEGREES[degree]
    if distance.in_widths:
        return f"{distance.amount:g} {'width' if distance.amount == 1 else 'widths'} "
    return f"{100 * distance.amount:g} cm "


def _place(scales: tuple[Scale, ...], viewpoint: Person | None, voice: Person) -> tuple[str, str]:
    if SIZES.issuperset(scales):
        return " ".join(scales), ""
    if scales in ((Scale.NEAR,), (Scale.FAR,)):
        if viewpoint is None:
            return scales[0], ""
        return "", f"{'near' if scales[0] is Scale.NEAR else 'far from'} {_landmark(viewpoint, voice)}"
    preposition = {Scale.MIDDLE: "in", Scale.CORNER: "in", Scale.LEFT: "on", Scale.RIGHT: "on"}.get(scales[-1], "at")
    if len(scales) > 1 and preposition == "on":
        preposition = "at"
    if viewpoint is not None and preposition == "on":
        return "", f"on {_whose(viewpoint, voice)} {scales[0]}"
    return "", f"{preposition} the {' '.join(scales)}{_seen_by(viewpoint, voice)}"


def _rank(ranked: Ranked, voice: Person) -> tuple[str, str]:
    scales, place, viewpoint = ranked.scales, ranked.place, ranked.viewpoint
    ordinal = _ORDINALS[place - 1] if 1 <= place <= len(_ORDINALS) else f"{place}th"
    later = "" if place == 1 else f"{ordinal} "
    if not scales:
        return ordinal, ""
    if ranked.anchor is not None:
        way = "furthest from" if Scale.FAR in scales else "closest to"
        return "", f"{later}{way} {_landmark(ranked.anchor, voice)}"
    if viewpoint and scales in ((Scale.FRONT,), (Scale.BACK,)):
        way = "closest to" if scales == (Scale.FRONT,) else "furthest from"
        return "", f"{later}{way} {_landmark(viewpoint, voice)}"
    if _ENDS.issuperset(scales) and (later or viewpoint is not None or len(scales) > 1):
        end = f"{_whose(viewpoint, voice) if viewpoint else 'the'} {' '.join(scales)}"
        return (ordinal, f"from {end}") if later else ("", f"furthest to {end}")
    return later + " ".join(_SUPERLATIVES[scale] for scale in scales), _seen_by(viewpoint, voice).strip()


def _landmark(landmark: Phrase | Person, voice: Person) -> str:
    if isinstance(landmark, Person):
        return "me" if landmark is voice else "you"
    return say(landmark, voice=voice)


def _whose(person: Person, voice: Person) -> str:
    return "my" if person is voice else "your"


def _seen_by(viewpoint: Person | None, voice: Person) -> str:
    return f" from {_whose(viewpoint, voice)} point of view" if viewpoint else ""
