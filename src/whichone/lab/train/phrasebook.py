"""Collects how the grammar uses each word, so that the parser can tell when a sentence leaves it."""

import random
import re
from pathlib import Path

from whichone.lab.grammar.sampling import Sampler
from whichone.lab.grammar.templates import Voice
from whichone.lab.grammar.utterances import Speaker
from whichone.language.coverage import GOAL, LEAD_IN, PHRASEBOOK, tokens_of, usages

PROGRAMS = 300_000
_UNSAFE = re.compile(
    rf"^{LEAD_IN}"
    r"|RELATION:\w+ (before|after|following|preceding)$"  # may name a time
    r"|\bif (?!you|i |not)"  # a condition
    rf"|^{GOAL}(\w+ )*from\b"  # says where it is now
    rf"|^{GOAL}PLACE:EDGE outside$"  # may be out of doors
    r"|^AMID down$"  # what follows is about the putting down
    r"|^VERB:POINT_AT tap$"  # may be to knock it against something
    r"|RELATION:\w+ facing$"  # may say how to hold it
    r"|\bby one$"  # may say where to grasp
    r"|^RANK:\w+ from$"  # may say from whom to take
)
"""The grammar says these too, but they are no grounds for acting."""


def write_phrasebook(out: Path, *, seed: int = 0, programs: int = PROGRAMS) -> None:
    """Write the usages of clean commands, answers and lessons into the folder `out`."""
    voice = Voice(random.Random(f"phrasebook {seed}"), conformity=1)
    known: set[str] = set()
    for _ in range(programs):
        program = Sampler(voice).program()
        if not (program.verb or program.before or program.taught or (program.reply and program.target is None)):
            continue
        tagging = Speaker(voice, loose=True).draft(program).tagging()
        known.update(key for key, _ in usages(tagging, tokens_of(tagging)) if not _UNSAFE.search(key))
    known |= {GOAL + key for key in known if key.startswith(("RELATION:FAR_FROM", "RELATION:TOUCHING"))}
    (out / PHRASEBOOK).write_text("".join(f"{key}\n" for key in sorted(known)), encoding="utf-8")
