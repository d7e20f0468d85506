import pytest
import yaml

from whichone import Gripper, InputError, SuctionCup
from whichone.apps.ros.protocol import Request, Settings


@pytest.mark.parametrize(
    ("data", "id_", "text"),
    [("the mug", "auto", "the mug"), ('{"id": 7, "text": "a"}', "7", "a"), (' {"text": "{"}', "auto", "{")],
)
def test_requests(data, id_, text):
    request = Request.parse(data, default_id="auto")
    assert (request.id, request.text) == (id_, text)


@pytest.mark.parametrize("data", ['{"id": 1}', '{"text": "the mug"', '{"txt": "the mug"}', '{"text":' * 5000])
def test_bad_requests_show_the_right_form(data):
    with pytest.raises(InputError, match="send plain text"):
        Request.parse(data, default_id="auto")


@pytest.mark.parametrize(("name", "value"), [("max_age_s", -1), ("color_topic", "")])
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(InputError, match=name):
        Settings.from_parameters({name: value})


def test_the_documented_parameter_file_states_the_defaults(request):
    text = (request.config.rootpath / "docs" / "whichone.yaml").read_text()
    parameters = yaml.safe_load(text)["/**"]["ros__parameters"]
    assert Gripper(**parameters.pop("gripper")) == Gripper()
    assert SuctionCup(**parameters.pop("cup")) == SuctionCup()
    assert parameters == Settings().model_dump(exclude={"gripper", "cup"})
