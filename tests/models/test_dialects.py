from functools import partial

import instructor
import pytest
from instructor import patch
from instructor.core.hooks import Hooks
from pydantic import BaseModel

from extraction.models.question import Fault
from tests.models.asking import ANSWER, ask, in_turn
from tests.scripted import completion, error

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
    call = {"id": "1", "type": "function", "function": {"name": "Total", "arguments": text}}
    reply = completion(None, "tool_calls", tool_calls=[call]) if output == "tools" else text
    assert ask(lambda request: reply, settings={"output": output}).reply.data == {"Total (€)": total}


def test_two_different_answers_are_no_answer():
    assert ask(lambda request: '{"Total (€)": "1"} or {"Total (€)": "2"}').reply.fault is Fault.MALFORMED


def test_record_inside_a_broken_answer_does_not_pass_for_the_answer():
    assert ask(lambda request: '{"Total (€)": "1", "lines": [{"net": "2"}').reply.fault is Fault.MALFORMED


def test_instructor_validates_the_completion_that_the_endpoint_sent(monkeypatch):
    seen = []
    monkeypatch.setattr(Hooks, "emit_completion_response", lambda self, response: seen.append(response))
    monkeypatch.setattr(instructor, "patch", lambda **given: partial(patch(**given), hooks=Hooks()))
    fenced = '```json\n{"Total (€)": 119.00}\n```'
    assert ask(in_turn(fenced)).reply.data == ANSWER
    assert [(sent.id, sent.choices[0].message.content) for sent in seen] == [("scripted", fenced)]


def test_whole_numbers_and_booleans_keep_their_types():
    class Pick(BaseModel):
        option: int
        sure: bool

    assert ask(in_turn({"option": 2, "sure": True}), shape=Pick).reply.data == {"option": 2, "sure": True}
