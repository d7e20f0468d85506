"""What a reply in words does to the search for one object."""

from dataclasses import replace

import numpy as np

from whichone.dialogue.ambiguity import just
from whichone.dialogue.inquiry import Inquiry
from whichone.dialogue.question import Question, Topic
from whichone.language import questions
from whichone.language.program import Is, Phrase, Program, Ranked, Reply, Scale, Toward, names_in
from whichone.reasoning import Status
from whichone.reasoning.tree import understood, unparsed_in

_FITS = 0.15


def option_named(text: str, question: Question | None) -> int | None:
    """The option that the text repeats, or gives the place of: "2", "the latter"."""
    return questions.option_named(text, question.options) if question and question.topic is not Topic.CONFIRM else None


def description_in(program: Program, novel_noun: str | None = None) -> Phrase | None:
    """None for "it", "that one" and words that were not understood, of which the novel noun is one."""
    said = understood(program.target.constraints) if program.target else []
    constraints = [one for one in said if not (isinstance(one, Is) and one.concept.words == novel_noun)]
    return just(*constraints) if constraints else None


def names_something_else(inquiry: Inquiry, program: Program) -> bool:
    """Whether the reply drops the search for a new one: "no, I meant the bowl"."""
    if not (names := names_in(description_in(program, inquiry.novel_noun))):
        return False
    if inquiry.status is not Status.AMBIGUOUS:
        # The bare noun again corrects nothing: it asks afresh.
        return names != names_in(inquiry.said) or (program.reply is None and description_in(program) == just(*names))
    context, contending = inquiry.context, inquiry.ambiguity.contending
    fits = np.prod([context.evidence.probability(name.concept, np.ones_like(contending)) for name in names], axis=0)
    if fits[contending].max() >= _FITS:
        return False
    # A noun that fits nothing at all may only be the person's word for a contender that the robot misjudges.
    return program.reply in (Reply.NO, Reply.NEITHER) or bool(fits.max() > 0.5)


def after_reply(inquiry: Inquiry, program: Program) -> Inquiry:
    """The program holds a kind of reply, a description, or both."""
    description = description_in(program, inquiry.novel_noun)
    if description is None:
        return _after_bare_reply(inquiry, program.reply)
    in_part = bool(unparsed_in(program.target))
    if not in_part and (option := _option_meant(description, inquiry.question)) is not None:
        return inquiry.chosen(option)
    shown = list(inquiry.pointed_out)
    if shown and program.reply is Reply.YES and inquiry.context.likelihood(description)[shown].min() > _FITS:
        return inquiry.accepted()
    if shown and program.reply in (Reply.NO, Reply.OTHER):
        inquiry = inquiry.rejected(for_another=True).mid_turn()
    elif inquiry.status is not Status.AMBIGUOUS:
        inquiry = inquiry.reopened()
    return inquiry.described(description, in_part=in_part)


def _after_bare_reply(inquiry: Inquiry, reply: Reply | None) -> Inquiry:
    match reply:
        case Reply.YES:
            return inquiry.accepted()
        case Reply.NO:
            return inquiry.rejected()
        case Reply.OTHER:
            return inquiry.rejected(for_another=True)
        case Reply.NEITHER:
            return inquiry.none_of_them()
        case Reply.EITHER:
            return inquiry.indifferent()
    return inquiry.unanswered()


def _option_meant(description: Phrase, question: Question | None) -> int | None:
    if question is None or len(question.meanings) < 2:
        return None
    count, meanings = len(question.meanings), question.meanings
    is_whole_row = question.group is None or np.count_nonzero(question.group.weights > 0.5) == count
    match description.constraints:
        case (Ranked(scales=(), place=place),) if 1 <= place <= count and is_whole_row:
            return place - 1
        case (Toward((Scale.MIDDLE,)) | Ranked((Scale.MIDDLE,)),) if (
            question.topic is Topic.LOCATION and count % 2 and is_whole_row
        ):
            return count // 2
        case (Toward(scales, None) | Ranked(scales, _, None, None) as said,) if question.group:
            # Asked to count, people say "the left one" for the leftmost, and keep the question's point of view.
            rank = said if isinstance(said, Ranked) else Ranked(scales)
            description = just(replace(rank, viewpoint=getattr(meanings[0].constraints[0], "viewpoint", None)))
    return meanings.index(description) if description in meanings else None
