from dataclasses import replace

import pytest
from pydantic import BaseModel

from extraction.models.caller import Caller
from extraction.models.doctor import diagnose
from extraction.models.question import Fault
from extraction.models.settings import resolve_models
from tests.models.asking import ANSWER, ask, endpoint_at, in_turn, question
from tests.scripted import Raw, ScriptedEndpoint, completion, error

TWO = ["a", "b"]


def formats(run):
    return [request.body.get("response_format", {}).get("type") for request in run.requests]


def test_first_choice_is_a_strict_schema_at_temperature_zero():
    [request] = ask(in_turn(), ["{{ 1 + 1 }} \ud83d"]).requests
    assert request.body["response_format"]["json_schema"]["strict"]
    assert (request.body["temperature"], request.keys, request.prompt) == (0, ["Total (€)"], "{{ 1 + 1 }} ?")


@pytest.mark.parametrize("refusal", [error(400, "json_schema is not supported"), error(422, "Bad request")])
def test_refused_schema_falls_back_once_to_json_mode(refusal):
    run = ask(lambda request: refusal if "json_schema" in request.body["response_format"] else ANSWER, TWO)
    assert formats(run) == ["json_schema", "json_object", "json_object"]
    assert run.requests[-1].keys == ["Total (€)"]
    assert [reply.data for reply in run.replies] == [ANSWER] * 2


def test_refused_json_mode_falls_back_to_text():
    run = ask(lambda request: error(400, "unknown: response_format") if "response_format" in request.body else ANSWER)
    assert (formats(run), run.reply.data) == (["json_schema", "json_object", None], ANSWER)


@pytest.mark.parametrize("guess", ["The total is 119.00.", '{"total_amount": "119.00"}'])
def test_ignored_schema_is_spelled_out_from_then_on(guess):
    run = ask(lambda request: ANSWER if "Total (€)" in request.system else guess, TWO)
    assert [reply.data for reply in run.replies] == [ANSWER] * 2
    assert (len(run.requests), run.reply.usage.calls) == (3, 2)


def test_endpoint_that_never_answers_well_costs_one_extra_request_in_all():
    run = ask(lambda request: "No.", ["a", "b", "c"])
    assert ({reply.fault for reply in run.replies}, len(run.requests)) == ({Fault.MALFORMED}, 4)


def test_reasoning_model_gets_no_temperature_and_room_to_think():
    def handler(request):
        if "max_tokens" in request.body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return error(400, "Unsupported value: 'temperature'") if "temperature" in request.body else ANSWER

    run = ask(handler, TWO)
    assert (run.reply.data, len(run.requests), set(formats(run))) == (ANSWER, 4, {"json_schema"})
    assert run.requests[-1].body["max_completion_tokens"] > 4000


def test_model_cut_off_while_thinking_gets_more_room():
    run = ask(lambda request: ANSWER if request.body["max_tokens"] > 50 else completion("<think>Hm", "length"), TWO)
    assert (run.reply.data, len(run.requests)) == (ANSWER, 3)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ('```json\n{"Total (€)": "119.00"}\n```', "119.00"),
        ('<think>Perhaps {"Total (€)": "1"}?</think>\n{"Total (€)": "119.00"}', "119.00"),
        ('Here {it} is: {"Total (€)": "a ``` } b"} Anything else?', "a ``` } b"),
        ('{"Total (€)": "</think>"}', "</think>"),
        ('{"Total (€)": 12345678901234567890.10}', "12345678901234567890.10"),
        ('{"Total (€)": 119}', "119"),
    ],
)
@pytest.mark.parametrize("output", ["schema", "tools", "json", "text"])
def test_answer_is_understood_with_every_digit(text, total, output):
    assert ask(in_turn(text), settings={"output": output}).reply.data == {"Total (€)": total}


def test_two_different_answers_are_no_answer():
    assert ask(lambda request: '{"Total (€)": "1"} or {"Total (€)": "2"}').reply.fault is Fault.MALFORMED


def test_whole_numbers_and_booleans_keep_their_types():
    class Pick(BaseModel):
        option: int
        sure: bool

    assert ask(in_turn({"option": 2, "sure": True}), shape=Pick).reply.data == {"option": 2, "sure": True}


def as_provider(model):
    with ScriptedEndpoint(in_turn()) as server:
        endpoint = replace(resolve_models(model, None, None)[0], base_url=server.url)
        with Caller(endpoints=[endpoint]) as caller:
            assert caller.ask([question(endpoint)])[0].data == ANSWER
    return server.requests[0].body


def test_anthropic_is_asked_through_a_tool():
    body = as_provider("anthropic/some-model")
    assert (body["model"], "tools" in body, "response_format" in body) == ("some-model", True, False)


def test_openrouter_is_told_to_keep_nothing_and_drop_nothing():
    body = as_provider("openrouter/maker/some-model")
    assert (body["model"], body["transforms"]) == ("maker/some-model", [])
    assert body["provider"] == {"require_parameters": True, "data_collection": "deny"}


SAMPLE = {"reference": "KX-4071"}


def truncating(request):
    return completion(SAMPLE, usage=(min(len(request.prompt) // 4, 2048), 9))


@pytest.mark.parametrize(
    ("handler", "problems"),
    [
        (lambda request: SAMPLE, []),
        (lambda request: error(401), [("connection", "error")]),
        (lambda request: "No.", [("output", "error")]),
        (lambda request: error(400) if "response_format" in request.body else SAMPLE, [("output", "warn")]),
        (lambda request: {"reference": "3"}, [("reading", "warn"), ("context", "warn")]),
        (lambda request: Raw(200, completion(SAMPLE).body | {"usage": None}), [("usage", "warn")]),
        (truncating, [("context", "warn")]),
    ],
)
def test_doctor_says_what_does_not_work(handler, problems):
    with ScriptedEndpoint(handler) as server:
        findings = diagnose(endpoint_at(server))
    assert findings
    assert [(finding.check, finding.level) for finding in findings if finding.level != "ok"] == problems
