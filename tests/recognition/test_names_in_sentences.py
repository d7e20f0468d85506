import pytest
from helpers.sample_truth import BOXES

from whichone import Frame, Grounder, InputError


@pytest.fixture(scope="module")
def pupil():
    return Grounder()


@pytest.fixture
def scene(pupil):
    yield pupil.look(Frame.sample(), boxes=[BOXES[name] for name in ("banana", "soup_can", "bowl_green")])
    for word in pupil.memory.words():
        pupil.memory.forget(word.text)


@pytest.mark.parametrize(
    "names", [("sample A+", "sample A-", "sample A"), ("कील", "केला", "मेरी नीली चाय की प्याली"), ("C#", "C++", "#1")]
)
@pytest.mark.parametrize("sentence", ["{}", "pick up {}, please", "point at the {}."])
def test_names_that_differ_by_a_sign_or_a_mark_find_their_own_objects(pupil, scene, names, sentence):
    for thing, name in zip(scene.objects, names, strict=True):
        pupil.teach(thing, name)
    assert [scene.find(sentence.format(name)).object for name in names] == list(scene.objects)


@pytest.mark.parametrize(("taught", "said"), [("sample B", "sample B+"), ("sample B+", "sample B-"), ("dax", "#dax")])
def test_a_sign_that_was_not_taught_picks_nothing(pupil, scene, taught, said):
    pupil.teach(scene.objects[0], taught)
    assert scene.find(f"pick up {said}").action is None


def test_synonyms_are_followed_to_their_end_and_never_form_a_circle(pupil, scene):
    pupil.teach_synonym("wug", means="dax")
    pupil.teach_synonym("dax", means="blicket")
    with pytest.raises(InputError, match="itself"):
        pupil.teach_synonym("blicket", means="wug")
    pupil.teach_synonym("blicket", means="banana")
    assert scene.find("the wug").object is scene.objects[0]
    pupil.teach_synonym("wug", means="bowl")
    assert scene.find("the wug").object is scene.objects[2]
