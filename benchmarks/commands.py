"""When whichone acts, and whether one request colours the next: `python benchmarks/commands.py DATA`."""

import copy
import json
import sys
from itertools import permutations
from pathlib import Path

from whichone import Frame, Grounder, Scene
from whichone.chat import Chat, Turn
from whichone.lab.evaluation.benchmark import load_benchmark
from whichone.manipulation.actions import Action

SENTENCES = Path(__file__).with_name("sentences")
NAMES = ("red_mug", "blue_mug", "mustard", "banana", "ball", "box", "bowl", "can")


def acted_on(scene: Scene, name: str) -> list[bool]:
    return [bool(scene.find(text).plan) for text in (SENTENCES / name).read_text().splitlines()]


def plans(scene: Scene) -> list[tuple[str, str]]:
    """For each line of plans.txt, the plan that it gives and the right one."""
    names = {scene.find(f"the {name.replace('_', ' ')}").object: name for name in NAMES}

    def written(step: Action) -> str:
        place = step.destination
        where = (place.relation, *(names.get(one, "?") for one in place.objects)) if place and place.relation else ()
        return " ".join((step.verb, names.get(step.object, "?"), *where))

    lines = (line.split(" => ") for line in (SENTENCES / "plans.txt").read_text().splitlines())
    return [("; ".join(map(written, scene.find(text).plan)), right) for text, right in lines]


def ends_as_alone(scene: Scene, texts: list[str]) -> list[bool]:
    """For each request said after each other one that asked nothing."""
    chats = {text: Chat(scene) for text in texts}
    alone = {text: chat.say(text) for text, chat in chats.items()}
    return [
        _outcome(copy.copy(chats[first]).say(second)) == _outcome(alone[second])
        for first, second in permutations(chats, 2)
        if not alone[first].result.question
    ]


def _outcome(turn: Turn) -> object:
    return turn.result.status, turn.result.objects, turn.result.action and turn.result.action.verb, turn.message


if __name__ == "__main__":
    grounder = Grounder()
    sample = grounder.look(Frame.sample())
    pairs = [
        same
        for scene in load_benchmark(Path(sys.argv[1], "tabletop"))
        for same in ends_as_alone(grounder.look(Frame.load(scene.folder)), [query.text for query in scene.queries])
    ]
    planned = plans(sample)
    rows = {
        "acts on what it should not": acted_on(sample, "not_to_act_on.txt"),
        "acts on a plain order": acted_on(sample, "to_act_on.txt"),
        "gives the right plan for a richer order": [given == right for given, right in planned],
        "gives a wrong plan for it": [given not in ("", right) for given, right in planned],
        "a second request ends as it does alone": pairs,
    }
    print(json.dumps({name: {"count": sum(row), "of": len(row)} for name, row in rows.items()}))
