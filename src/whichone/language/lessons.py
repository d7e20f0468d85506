"""Which words may be taught, and whether a lesson gives a noun or an adjective."""

from whichone.base.errors import InputError
from whichone.language.concepts import Aspect, Concept
from whichone.language.parser import SentenceParser
from whichone.language.program import Is, Parse, Ranked, Scale, Toward
from whichone.language.spelling import key_of, words_of

_ANSWER_WORDS = frozenset(
    {"yes", "yeah", "yep", "ok", "okay", "no", "nope", "not", "wrong", "that", "this", "other", "one", "none", "of"}
    | {"them", "neither", "either", "any", "i", "dont", "know", "never", "mind", "cancel", "forget", "it"}
)
_COMMAND_WORDS = frozenset({"it", "that", "this", "them", "these", "those", "me", "the"})
_HALTING_WORDS = frozenset({"stop", "halt", "abort", "wait", "freeze", "avoid", "leave", "refrain", "forbidden"})


def check_not_reserved(text: str, parser: SentenceParser) -> None:
    """Raises InputError if teaching the words would change what commands and answers mean."""
    alone = parser.parse(text)[0].program
    words = set(words_of(text).split())
    # The parser alone would not do, since it makes what it can of a novel word with nothing round it.
    if (alone.prohibited and words & (_ANSWER_WORDS | _HALTING_WORDS)) or (alone.reply and words <= _ANSWER_WORDS):
        raise InputError(f"{text!r} would be taken for an answer or a prohibition; choose another name")
    # "Grab bag" and "pick axe" parse as commands too, but have none of these words.
    if (alone.verb or alone.withheld) and words & _COMMAND_WORDS:
        raise InputError(f"{text!r} would be taken for a command; choose another name, such as 'my mug'")
    if len(words) == 1 and any(part in key_of(text) for part in (*Scale, "est", "most")):
        before_noun = parser.parse(f"the {key_of(text)} mug")[0].program.target
        if before_noun and any(isinstance(one, Toward | Ranked) for one in before_noun.constraints):
            raise InputError(f"{text!r} already says where or which something is; choose another name")


def is_said_as_adjective(text: str, lesson: Parse | None, parser: SentenceParser) -> bool:
    """ "This is stripy", unlike "this is a stripy" and "this is Rex"."""
    said = [word.text for word in lesson.words] if lesson else []
    if text not in said[1:] or key_of(said[said.index(text, 1) - 1]) not in ("is", "its", "s", "thats", "looks"):
        return False
    described = parser.parse(f"the {text} one")[0].program.target
    return described is not None and Is(Concept(Aspect.ATTRIBUTE, text)) in described.constraints
