"""Scores the parser on sentences alone, which are labelled with an action and the nouns of target and destination."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from whichone.base.errors import InputError
from whichone.lab.evaluation.reading import read_json_lines
from whichone.language.concepts import Aspect
from whichone.language.parser import SentenceParser
from whichone.language.program import AnyOf, Arrangement, Is, MemberOf, Phrase, Program, Related, Verb
from whichone.reasoning.tree import unparsed_in

_ANY_THING = "object item thing what whatever"
_STACK = "stack tower pile column"


class Command(BaseModel):
    text: str
    target: list[str]
    action: str | None = None
    """A verb, or "find"."""
    colours: list[str] = []
    destination: list[str] | None = None
    destination_colours: list[str] = []


def is_set_of_commands(folder: Path) -> bool:
    return any(folder.glob("*.jsonl")) and not (folder / "queries.jsonl").exists()


def load_commands(path: Path) -> list[Command]:
    if not path.is_file():
        raise InputError(f"there is no {path}; give the folder that holds the corpora of commands")
    return read_json_lines(Command, path)


def stems(text: str) -> set[str]:
    """Singular and plural share one."""
    return {re.sub(r"(ve|fe?|ie|y|e)$", "", word.rstrip("s")) for word in re.findall(r"[a-z0-9]+", text.lower())}


def verdicts(command: Command, program: Program) -> dict[str, bool]:
    """The main step is scored. A key is missing where the command has no label for it."""
    text, action, goal = command.text.lower(), command.action, program.destination
    right = {"target": _fits(program.target, text, command.target, command.colours)}
    if action:
        right["action"] = program.verb in ((None, Verb.POINT_AT) if action == "find" else (action,))
    if command.destination is not None:
        landmarks = [one for one in goal.landmarks if isinstance(one, Phrase)] if isinstance(goal, Related) else []
        right["destination"] = any(
            _fits(one, text, command.destination, command.destination_colours) for one in landmarks
        )
    lacks_verb = action not in (None, "find") and program.verb is None
    lacks_place = command.destination is not None and program.verb is Verb.PLACE and goal is None
    doubted = program.prohibited or unparsed_in(program.target) or unparsed_in(goal)
    understood = program.target is not None and not (doubted or lacks_verb or lacks_place)
    return {
        "understood": understood,
        **right,
        "all_right": understood and all(right.values()),
        "silently_wrong": understood and not all(right.values()),
    }


def measured(commands: Sequence[Command]) -> Sequence[Command]:
    """The rows of a corpus that are scored. The rest may be trained on."""
    return commands[: 80 if len(commands) < 200 else 400]


def score_commands(parser: SentenceParser, folder: Path) -> dict[str, dict[str, float]]:
    """For each corpus in the folder, percentages."""
    figures = {}
    for path in sorted(folder.glob("*.jsonl")):
        rows = [verdicts(one, parser.parse(one.text)[0].program) for one in measured(load_commands(path))]
        columns = {name: [row[name] for row in rows if name in row] for row in rows for name in row}
        figures[path.stem] = {"sentences": len(rows)} | {
            name: 100 * sum(one) / len(one) for name, one in columns.items()
        }
    return figures


def _fits(phrase: Phrase | None, text: str, nouns: list[str], colours: list[str]) -> bool:
    """Each of the phrase's names must hold a labelled noun, unless together they are one compound of the text."""
    if phrase is None:
        return False
    claims, labelled = list(_claims(phrase)), stems(" ".join(nouns))
    looks = " ".join(one.concept.words for options in claims for one in options)
    said = (" ".join(one.concept.words for one in options if one.concept.aspect is Aspect.NAME) for options in claims)
    names = list(filter(None, said)) or [_STACK] * (phrase.arrangement is Arrangement.STACK)
    if not names:
        names = [f"{looks} {_ANY_THING}"]
    elif " ".join(names) in text:
        names = [" ".join(names)]
    return all(labelled & stems(name) for name in names) and stems(" ".join(colours)) <= stems(looks)


def _claims(phrase: Phrase) -> Iterator[list[Is]]:
    """About the looks of the phrase and of its group; alternatives stay together."""
    for whole in (phrase, *(one.group for one in phrase.constraints if isinstance(one, MemberOf))):
        for constraint in whole.constraints:
            options = constraint.constraints if isinstance(constraint, AnyOf) else (constraint,)
            yield [one for one in options if isinstance(one, Is)]
