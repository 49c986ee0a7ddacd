import json

import pytest

from extraction.operations.doctor import diagnose
from tests.models.asking import endpoint_at, reads_the_sample
from tests.scripted import Raw, ScriptedEndpoint, completion, error


def truncating(request):
    read = len(request.prompt) // 4 + 300 * len(request.pictures)
    return completion(reads_the_sample(request), usage=(min(read, 2048), 9))


def refusing(unwanted):
    return lambda request: error(400) if unwanted(request) else reads_the_sample(request)


@pytest.mark.parametrize(
    ("handler", "problems"),
    [
        (reads_the_sample, {}),
        (lambda request: error(401), {"connection": "error"}),
        (lambda request: "No.", {"output": "error"}),
        (lambda request: completion("{", "length"), {"output": "error"}),
        (refusing(lambda request: "response_format" in request.body), {"output": "warn"}),
        (refusing(lambda request: request.pictures), {"pictures": "warn"}),
        (lambda request: reads_the_sample(request, "3"), {"reading": "warn", "context": "warn", "pictures": "warn"}),
        (lambda request: Raw(200, completion(reads_the_sample(request)).body | {"usage": None}), {"usage": "warn"}),
        (truncating, {"context": "warn"}),
    ],
)
def test_doctor_says_what_does_not_work(handler, problems):
    with ScriptedEndpoint(handler) as server:
        findings = diagnose(endpoint_at(server))
    assert {finding.check: finding.level for finding in findings if finding.level != "ok"} == problems


def test_doctor_sends_a_schema_like_a_runs_and_no_picture_where_they_are_forbidden():
    with ScriptedEndpoint(reads_the_sample) as server:
        diagnose(endpoint_at(server, pictures=False))
    assert "maxLength" not in json.dumps(server.requests[0].schema)
    assert "rail" in json.dumps(server.requests[0].body)
    assert not any(request.pictures for request in server.requests)
