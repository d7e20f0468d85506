"""Learning from sentences that people wrote. They label only the action and the nouns of target and destination."""

from pathlib import Path

import torch
from torch import Tensor

from whichone.lab.evaluation.commands import Command, load_commands, stems
from whichone.language.program import Verb
from whichone.language.tagger import OUTPUTS
from whichone.language.tags import ACTS, CLASSES, TAGS, WORD, Role, Tag, Use

CORPORA = {"alfred_goals": (400, 2), "alfred_steps": (400, 1), "huric": (80, 4)}
"""For each, the rows that are kept for measuring, and how often each other row is drawn."""
_WRONG_LABELS = 0.1
"""Below this probability, a label is taken to be wrong and teaches little."""
_LONGEST_NAME = 4
_RELATIONS = [index for index, tag in enumerate(TAGS) if tag.role is Role.RELATION]
_VERBS = [TAGS.index(Tag(Role.VERB, act)) if isinstance(act, Verb) else 0 for act in ACTS]


def training_commands(folder: Path) -> list[Command]:
    return [
        command
        for name, (kept, times) in CORPORA.items()
        for command in load_commands(folder / f"{name}.jsonl")[kept:] * times
        if not _is_doubtful(command)
    ]


def _is_doubtful(command: Command) -> bool:
    """ALFRED counts "look up" and "move the sink" as going. HuRIC labels "take the mug near the sink" by its scene."""
    words = WORD.findall(command.text.lower())
    if command.action == Verb.PLACE and "take" in words:
        return {"to", "put", "place", "it", "them"}.isdisjoint(words)
    return command.action == Verb.GO_TO and ("look" in words or words[1:2] == ["the"])


def partial_labels(command: Command) -> list[list[int]]:
    """A row for the start mark, each word and the end mark.

    Its columns: whether it is a noun of the target; that, or a pronoun; a noun of the destination; and the action.
    """
    act = ACTS.index(command.action) if command.action in list(Verb) else 0
    target, destination = (stems(" ".join(nouns or ())) for nouns in (command.target, command.destination))
    rows = [
        [is_target := stems(word) <= target, is_target or word in ("it", "them"), stems(word) <= destination, act]
        if word.isalpha()
        else [0, 0, 0, act]
        for word in WORD.findall(command.text.lower())
    ]
    return [[0, 0, 0, act], *(list(map(int, row)) for row in rows), [0, 0, 0, act]]


def partial_loss(outputs: list[Tensor], labels: Tensor) -> Tensor:
    """Of the labels being borne out: a verb has that object, and a goal that landmark."""
    read = ("tag", "joins", "use", "act", "owner", "argument")
    tag, joins, use, act, owner, argument = (outputs[OUTPUTS.index(name)].float().softmax(2) for name in read)
    nouns = labels[..., :3].clamp(min=0).float()
    # A labelled noun may be any word of a name, and pointers go to its last: "APPLE slice".
    for _ in range(_LONGEST_NAME - 1):
        nouns = torch.maximum(nouns, nouns.roll(1, dims=1) * joins[..., 1:].detach())
    target, target_or_pronoun, destination = nouns.unbind(2)
    action, is_word = labels[:, 0, 3], (labels[..., 3] >= 0) & (torch.arange(labels.shape[1]) > 0)
    is_name, sentences = tag[..., TAGS.index(Tag(Role.NAME))], torch.arange(len(labels))

    def one_word(is_it: Tensor, points_at: Tensor) -> Tensor:
        """The likeliest alone. A sum over the words would reward the network for calling each of them a goal."""
        return (is_word * is_it * (argument @ points_at[..., None])[..., 0]).amax(dim=1)

    is_goal = tag[..., _RELATIONS].sum(dim=2) * use[..., CLASSES["use"].index(Use.DESTINATION)]
    is_goal = is_goal * (owner @ target_or_pronoun[..., None])[..., 0]
    agreements = (
        ((argument[:, 0] * target * is_name).sum(dim=1), target.any(dim=1)),
        (act[sentences, 0, action], action > 0),
        (one_word(tag[sentences, :, torch.tensor(_VERBS)[action]], target_or_pronoun), action > 0),
        (one_word(is_goal, destination * is_name), destination.any(dim=1)),
    )
    return -torch.stack([(agrees + _WRONG_LABELS).log() * applies for agrees, applies in agreements]).sum()
