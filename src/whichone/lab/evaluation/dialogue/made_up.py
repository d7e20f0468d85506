"""An object is asked for by a made-up noun, settled by talk, and then asked for by that noun in other scenes."""

from dataclasses import dataclass, replace

import numpy as np
from spellchecker import SpellChecker
from tqdm import trange

from whichone.grounder import Grounder
from whichone.lab.evaluation.dialogue.conversing import converse, is_among
from whichone.lab.evaluation.dialogue.stages import bystanders, look_at, shot_showing
from whichone.lab.evaluation.dialogue.truth import Truth
from whichone.lab.evaluation.dialogue.user import SimulatedUser
from whichone.lab.evaluation.metrics import Figures, percent
from whichone.lab.sim import Catalogue, Item
from whichone.lab.sim.chance import Rng, pick
from whichone.scene.result import Result

_ONSETS = ("b", "bl", "d", "dr", "f", "fl", "g", "gl", "k", "m", "n", "pl", "sn", "t", "v", "w", "z")
_CODAS = ("b", "f", "g", "k", "lp", "m", "nt", "p", "rg", "sk", "v", "x", "z")
_ENDINGS = ("", "a", "et", "ick", "in", "le", "o", "ub")
_BYSTANDERS = 5
_ENGLISH = SpellChecker(language="en")


@dataclass(frozen=True)
class Trial:
    questions: int
    resolved: bool
    found_again: bool | None = None
    """None unless it was resolved, and so learned."""
    look_alike_refused: bool | None = None
    found_where_absent: bool | None = None


def try_made_up_nouns(grounder: Grounder, catalogue: Catalogue, *, trials: int, seed: int, given: bool) -> list[Trial]:
    """`grounder` should have no memory file: each noun is taught to it and forgotten again."""
    return [
        _trial(grounder, catalogue, np.random.default_rng((seed, number)), given)
        for number in trange(trials, unit="noun", disable=None)
    ]


def figures_of_trials(trials: list[Trial]) -> Figures:
    refusals = [trial.look_alike_refused for trial in trials if trial.look_alike_refused is not None]
    row = {
        "nouns": len(trials),
        "resolved": percent([trial.resolved for trial in trials]),
        "mean_questions": round(float(np.mean([trial.questions for trial in trials])), 2),
        "found_in_new_scene": percent([bool(trial.found_again) for trial in trials if trial.resolved]),
        "found_where_absent": percent([bool(trial.found_where_absent) for trial in trials if trial.resolved]),
        "look_alike_refused": percent(refusals),
    }
    return {"made-up nouns, words only": row}


def made_up_noun(rng: Rng) -> str:
    """Never a real word, which the syllables would give one time in twenty: "plum", "tub"."""
    noun = "".join(pick(rng, parts) for parts in (_ONSETS, tuple("aeiou"), _CODAS, _ENDINGS))
    return made_up_noun(rng) if noun in _ENGLISH else noun


def _trial(grounder: Grounder, catalogue: Catalogue, rng: Rng, given: bool) -> Trial:
    noun, kind = made_up_noun(rng), pick(rng, list(catalogue.by_category().values()))
    item = pick(rng, kind)

    def ask_for(shown: Item) -> tuple[Result, Truth]:
        shot, _ = shot_showing([shown, *bystanders(catalogue, rng, _BYSTANDERS, unlike=item)], rng)
        scene, truth = look_at(grounder, shot, given=given).with_pointing(False), Truth.of_shot(shot)
        # The user has no other name for it.
        renamed = truth.objects[0].model_copy(update={"name": noun})
        return scene.find(f"pick up the {noun}"), replace(truth, objects=[renamed, *truth.objects[1:]])

    first, truth = ask_for(item)
    result, lines = converse(first, SimulatedUser(truth, truth.objects[0].id, [thing.id for thing in truth.objects]))
    questions = len(lines) // 2
    if not is_among(result.object, truth.objects[:1]):
        result.answer("no")
        return Trial(questions, resolved=False)
    result.answer("yes")
    again, truth = ask_for(item)
    others = [other for other in kind if other is not item]
    refused = ask_for(pick(rng, others))[0].object is None if others else None
    found_where_absent = ask_for(bystanders(catalogue, rng, 1, unlike=item)[0])[0].object is not None
    for word in grounder.memory.words():
        grounder.memory.forget(word.text)
    return Trial(questions, True, is_among(again.object, truth.objects[:1]), refused, found_where_absent)
