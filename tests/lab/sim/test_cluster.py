import os
import socket
from itertools import count, islice

import pytest

from whichone.base.errors import InputError, SetupError
from whichone.lab.cluster import ordered_map
from whichone.lab.sim import Catalogue


@pytest.fixture(params=["inline", "processes", "ray"])
def where(request):
    if request.param == "ray":
        return {"ray_address": request.getfixturevalue("ray_address")}
    return {"workers": 2 if request.param == "processes" else 1}


def test_answers_come_in_order_and_jobs_are_drawn_lazily(where):
    answers = ordered_map(str, count(), **where)
    assert list(islice(answers, 20)) == [str(number) for number in range(20)]
    answers.close()


def test_a_workers_error_arrives_as_itself(where):
    with pytest.raises(InputError, match=r"^nowhere.catalogue\.csv is missing"):
        list(ordered_map(Catalogue.from_folder, ["nowhere"], **where))


def test_a_dead_worker_is_reported():
    with pytest.raises(SetupError, match="worker process died"):
        list(ordered_map(os._exit, [1], workers=2))


@pytest.mark.usefixtures("ray_address")  # Ray reads its settings when it is first imported
def test_an_address_where_no_cluster_listens_is_refused():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{ours.getsockname()[1]}", "no-port"):
            with pytest.raises(SetupError, match="cannot join a Ray cluster"):
                list(ordered_map(str, [1], ray_address=address))
