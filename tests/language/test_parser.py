from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whichone.base.errors import InputError
from whichone.lab.grammar.outline import outline
from whichone.lab.train.parser_checks import accuracy, free_sentences, generated
from whichone.language import Parser
from whichone.language.parser import MAX_CHARACTERS, MAX_READINGS, MAX_WORDS
from whichone.language.program import Program

VOCABULARY = (
    "the a mug red blue one it of left behind and not between two row closest you , . ? pick is that on other or"
    " what which everything all but 40 mugs _"
)


@pytest.fixture(scope="module")
def parser(models):
    return Parser(models)


def readings(parser, text):
    return [outline(parse.program) for parse in parser.parse(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the mug behind the red box", "[behind([+red, box]), mug]"),
        ("where is the mug behind the box?", "where? [behind([box]), mug]"),
        ("the second farthest from you", "[rank:far(robot)#2]"),
        ("third green one from the left", "[+green, rank:left#3]"),
        ("grab the cup on my right", "pick [at:right@speaker, cup]"),
        ("the cube in the top left corner", "[at:top-left-corner, cube]"),
        ("the ball next to the two blue blocks", "[ball, next_to(2[+blue, block])]"),
        ("the middle of the row of three", "[at:middle, of(3row[])]"),
        ("fetch the bigger of the two kettles", "pick [kettle, of(2[kettle]), rank:big]"),
        ("grab the wallet I left on the radiator", "pick [on([radiator]), wallet]"),
        ("get the sprocket from tote five", "pick [at([tote five]), sprocket]"),
        ("put the glass in front of me", "place [glass] -> in_front_of(speaker)"),
        ("the jar in the bottom of the cupboard", "[at:bottom, inside([cupboard]), jar]"),
        ("the third jar in the row", "[jar, of(allrow[]), rank:#3]"),
        ("the nearer of the two jars", "[jar, of(2[jar]), rank:near]"),
        ("the bowl with a lemon in it", "[bowl, contains(a[lemon])]"),
        ("the red peg all by itself", "[+red, alone!, peg]"),
        ("it is behind the jar", "[behind([jar])]"),
        ("the book the mug stands on", "[book, under([mug])]"),
        ("the bottle with a blue cap", "[bottle, with blue cap]"),
        ("the box that says Domino", "[box, says domino]"),
        ("something to drink from", "a[use to drink from]"),
        ("Find the lamp. Take the pen in front of it.", "pick [in_front_of([lamp]), pen]"),
        ("get the red, no, the blue mug", "pick [+blue, mug]"),
        ("the jar in front of the other one", "[in_front_of([jar]), jar]"),
        ("a cup but not the red one", "a[cup, not +red]"),
        ("all the red cups", "all[+red, cup]"),
        ("put it left of the bowl", "place [] -> left_of([bowl])"),
        ("how many mugs are left of the box?", "count? all[left_of([box]), mug]"),
        ("is the mug red?", "whether? [mug] is +red"),
        ("the blue one", "[+blue]"),
        ("on the left", "[at:left]"),
        ("it's round and yellow", "[+round, +yellow]"),
        ("no, I meant the bowl", "no [bowl]"),
        ("the other one", "other"),
        ("I don't know", "dont_know"),
        ("this is my travel mug", "named my travel mug"),
        ("that's a dax", "named dax"),
        ("bring me the dax", "pick [dax] for speaker"),
        ("what the box is standing on", "[under([box])]"),
        ("what is the mug behind?", "what? [in_front_of([mug])]"),
        ("which box is the mug behind", "what? [box, in_front_of([mug])]"),
        ("pick up everything but the knife", "pick all[other_than(a[knife])]"),
        ("take all but the knife", "pick all[other_than(a[knife])]"),
        ("grab everything apart from the knife", "pick all[other_than(a[knife])]"),
        ("take anything but that knife", "pick a[other_than([knife])]"),
        ("get all the mugs but the blue one", "pick all[mug, other_than(a[+blue, mug])]"),
        ("get a mug of any colour but red", "pick a[mug, not +red]"),
        ("everything but the leftmost mug", "all[other_than([mug, rank:left])]"),
        ("get nothing but the knife", "pick [knife]"),
        ("not the blue mug", "[other_than([+blue, mug])]"),
        ("the mug with the handle, the red one", "[+red, mug, with handle]"),
        ("999999 mugs", "999999[mug]"),
        ("fifteen red mugs", "15[+red, mug]"),
        ("the thirteenth mug", "[mug, rank:#13]"),
        ("the 500 ml bottle", "[500 ml bottle]"),
        ("pick_up the soup_can", "pick [soup can]"),
        ("take the remote from the couch", "pick [at([couch]), remote]"),
        ("move laptop from bed to desk", "place [at([bed]), laptop] -> at([desk])"),
        ("bring me the fork", "pick [fork] for speaker"),
        ("go to the pantry", "go_to [pantry]"),
        ("the black bowl on the stove", "[+black, bowl, on([stove])]"),
        ("grab the pan by its handle", "pick [pan] by handle"),
        ("take the lid of the jar", "pick [jar] by lid"),
        ("set the cup two inches left of the plate", "place [cup] -> 0.0508m left_of([plate])"),
        ("push the cup a bit closer to me", "place [cup] -> slightly move:near(speaker)"),
        ("put the egg anywhere but in the pot", "place [egg] -> not inside([pot])"),
        ("put the fork and the cup in the sink", "place [fork] -> inside([sink]); place [cup] -> inside([sink])"),
        ("go to the desk and bring me the pen on it", "go_to [desk]; pick [on([desk]), pen] for speaker"),
        (
            "if there is a red cup, take it, otherwise the blue one",
            "if a[+red, cup]: pick a[+red, cup] else pick [+blue, cup]",
        ),
        ("pick up the pen by the phone", "pick [next_to([phone]), pen]"),
        ("grab the lid on the counter", "pick [lid, on([counter])]"),
        ("move the jar on the shelf to the desk", "place [jar, on([shelf])] -> at([desk])"),
        ("take a cup. take the one behind the jar", "pick [behind([jar]), cup]"),
        ("lift the box when I say now", "on now: pick [box]"),
        ("the \uff4d\uff55\uff47", "[mug]"),
    ],
)
def test_constructions(parser, text, expected):
    assert readings(parser, text)[0] == expected


@pytest.mark.parametrize(
    "text", ["mug", "the mug", "Mug.", "  MUG ", "the\tmug\n", "The\u00a0mug!", '"mug"', "\ufeffmug"]
)
def test_case_spaces_and_article_change_nothing(parser, text):
    assert readings(parser, text)[0] == "[mug]"


def test_an_attachment_that_can_go_two_ways_keeps_both(parser):
    found = readings(parser, "the cup next to the plate on the left")
    assert {"[cup, next_to([at:left, plate])]", "[at:left, cup, next_to([plate])]"} <= set(found)


def test_a_plural_that_may_be_one_packet_keeps_that_reading(parser):
    assert "pick [cookies]" in readings(parser, "pass the cookies")
    assert readings(parser, "pass the scissors")[0] == "pick [scissors]"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("the mug that I bought yesterday", "bought"),
        ("the mug athwart the box", "athwart"),
        ("the mug blorping the box", "blorping"),
        ("the darkest mug", "darkest"),
        ("the frumious mug", "frumious"),
        ("take the cup whose owner emigrated", "emigrated"),
    ],
)
def test_an_unknown_word_is_not_dropped(parser, text, word):
    programs = [parse.program for parse in parser.parse(text)]
    assert word in outline(programs[0])
    assert all(word in " ".join((outline(program), *program.unexplained)) for program in programs)


@pytest.mark.parametrize(
    "text", ["dame la taza azul", "nimm bitte den Apfel vom Tisch", "дай чашку", "prends le bol vert"]
)
def test_another_language_is_known_as_such(parser, text):
    assert parser.parse(text)[0].program == Program(None, foreign=True)


@pytest.mark.parametrize(
    "text", ["", "   ", "?!", "🙂🙂", "42", "把杯子给我", "дай чашку", "hello", "thank you", "\x00"]
)
def test_text_that_describes_nothing_has_no_target(parser, text):
    program = parser.parse(text)[0].program
    assert (program.target, program.verb) == (None, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x" * (MAX_CHARACTERS + 1), "characters"),
        ("a " * (MAX_WORDS + 1), "words"),
        ("mug\udcff", "UTF-8"),
        (b"mug", "str"),
    ],
)
def test_text_past_the_limits_is_refused(parser, text, cause):
    with pytest.raises(InputError, match=cause):
        parser.parse(text)


def test_the_longest_allowed_text_fits_the_encoder(parser):
    assert len(parser.parse("qzxjv " * MAX_WORDS)[0].words) == MAX_WORDS


@settings(max_examples=400)
@given(st.text(max_size=80) | st.lists(st.sampled_from(VOCABULARY.split()), max_size=40).map(" ".join))
def test_any_text_gives_ranked_readings_that_quote_it(parser, text):
    parses = parser.parse(text)
    probabilities = [parse.probability for parse in parses]
    assert 1 <= len({parse.program for parse in parses}) == len(parses) <= MAX_READINGS
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1)
    assert all(text[word.start : word.end] == word.text for parse in parses for word in parse.words)


def test_threads_get_the_same_readings(parser):
    texts = [text for text, _ in free_sentences()[:40]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser.parse, texts)) == [parser.parse(text) for text in texts]


def test_shipped_weights_fit_the_grammar_and_carry_over_to_free_sentences(parser):
    assert accuracy(parser, generated(300, seed=1)) > 0.80
    assert accuracy(parser, free_sentences()) > 0.88
