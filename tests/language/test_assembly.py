"""The grammar and the assembler against each other, with no network between them."""

import random

import pytest

from whichone.base.errors import InputError
from whichone.lab.grammar import say
from whichone.lab.grammar.sampling import Sampler
from whichone.lab.grammar.templates import Voice
from whichone.lab.train.parser_checks import on_a_table
from whichone.language.assembly import assemble
from whichone.language.concepts import Aspect, Concept
from whichone.language.nouns import plural, singular
from whichone.language.phrases import MAX_DEPTH
from whichone.language.program import Is, Phrase, Program, Related, Relation, Verb


def chain(depth):
    phrase = Phrase((Is(Concept(Aspect.NAME, "lamp")),))
    for level in range(depth):
        name = Is(Concept(Aspect.NAME, ("cup", "box", "can")[level % 3]))
        phrase = Phrase((name, Related(Relation.BEHIND, (phrase,))))
    return Program(phrase, Verb.PICK)


@pytest.mark.parametrize("plain", [True, False])
def test_true_labels_assemble_into_the_program_that_was_said(plain):
    rng = random.Random(0)
    programs = [Sampler(Voice(rng)).program() for _ in range(1500)]
    said = [assemble(say(program, rng, plain=plain).tagging) for program in programs]
    same = [on_a_table(one) == on_a_table(other) for one, other in zip(said, programs, strict=True)]
    # The rest are readings that the words do not settle, such as what "one" stands for.
    assert sum(same) / len(same) > 0.99


def test_plain_wording_is_fixed():
    texts = {say(chain(1), random.Random(seed), plain=True).text for seed in range(5)}
    assert texts == {"pick up the cup behind the lamp"}


def test_one_seed_gives_one_sentence_and_seeds_give_many():
    texts = [say(chain(1), random.Random(seed % 40)).text for seed in range(80)]
    assert texts[:40] == texts[40:]
    assert len(set(texts)) > 35


def test_each_word_has_a_label():
    tags = dict(say(chain(1), random.Random(0), plain=True).tags)
    assert (tags["pick"], tags["cup"], tags["behind"], tags["the"]) == ("verb:pick", "name", "relation:behind", "other")


def test_nesting_works_up_to_the_stated_depth_and_is_refused_past_it():
    assert assemble(say(chain(MAX_DEPTH), random.Random(0), plain=True).tagging) == chain(MAX_DEPTH)
    with pytest.raises(InputError, match=f"more than {MAX_DEPTH} landmarks"):
        assemble(say(chain(MAX_DEPTH + 1), random.Random(0), plain=True).tagging)


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("mug", "mugs"),
        ("cereal box", "cereal boxes"),
        ("glass", "glasses"),
        ("vase", "vases"),
        ("battery", "batteries"),
        ("toy", "toys"),
        ("cookie", "cookies"),
        ("kitchen knife", "kitchen knives"),
        ("can of peas", "cans of peas"),
        ("scissors", "scissors"),
    ],
)
def test_number_of_nouns(one, many):
    assert (plural(one), singular(many), singular(one)) == (many, one, one)
