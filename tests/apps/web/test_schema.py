"""Schemathesis sends what the OpenAPI schema allows, and what it does not."""

from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = 12
COSTLY = {"/api/sample": 1, "/api/simulate": 2, "/api/live": 1}


def aim_at(case, scene):
    """A made-up id would never get past the look-up. Deleting keeps its own, so that the scene stays."""
    if "scene_id" in (case.path_parameters or {}) and case.method != "DELETE":
        case.path_parameters["scene_id"] = scene["id"]
    for fields in (case.path_parameters, case.body):
        if isinstance(fields, dict) and isinstance(fields.get("object_id"), int):
            fields["object_id"] %= 2


@pytest.mark.parametrize("mode", GenerationMode, ids=lambda mode: mode.value)
def test_no_request_gives_a_server_error_or_an_undocumented_reply(server, remote, mode, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    scene = remote.post("/api/sample").json()
    remote.post(f"/api/scenes/{scene['id']}/find", json={"text": "the mug"})
    statuses = Counter()

    def send(case):
        aim_at(case, scene)
        statuses[case.call_and_validate(checks=CHECKS, timeout=120).status_code] += 1

    for found in schemathesis.openapi.from_url(f"{server.url}/openapi.json").get_all_operations():
        operation = found.ok()
        if mode is GenerationMode.POSITIVE or operation.body or operation.query:
            count = COSTLY.get(operation.path, EXAMPLES)
            quick = settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            quick(given(operation.as_strategy(mode))(send))()
    assert statuses[200 if mode is GenerationMode.POSITIVE else 422] > 3 * EXAMPLES
