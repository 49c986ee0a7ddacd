import threading
from email.utils import formatdate

import pytest

from extraction.core.errors import ModelError
from extraction.models.caller import Caller
from extraction.models.failures import retry_after
from extraction.models.question import Fault
from extraction.models.throttle import Throttle
from tests.models.asking import ANSWER, ask, endpoint_at, in_turn, question
from tests.scripted import DROP, Raw, ScriptedEndpoint, completion, error

PASSING = {
    "429": error(429),
    "500": error(500),
    "503 from a proxy": Raw(503, "<html>Service unavailable</html>"),
    "overloaded": error(529),
    "dropped": DROP,
    "half a body": Raw(200, '{"choices": [', {"Content-Length": 500, "Connection": "close"}),
    "broken body": Raw(200, '{"choices": ['),
    "no choices": Raw(200, {"choices": []}),
    "error under 200": Raw(200, {"error": {"code": 502, "message": "provider failed"}}),
}


@pytest.mark.parametrize("fault", PASSING)
def test_passing_fault_is_tried_again(fault):
    run = ask(in_turn(PASSING[fault], PASSING[fault]))
    assert (run.reply.data, len(run.requests), run.caller.usage.calls, run.caller.stopped) == (ANSWER, 3, 1, None)


@pytest.mark.parametrize("fault", PASSING)
def test_outage_stops_the_run_and_stores_nothing(fault):
    run = ask(lambda request: PASSING[fault], ["a", "b"])
    assert [reply.fault for reply in run.replies] == [Fault.STOPPED] * 2
    assert isinstance(run.caller.stopped, ModelError)
    assert "bug" not in str(run.caller.stopped)
    assert not run.kept


def test_retry_after_pauses_every_call(monkeypatch):
    pauses = []
    monkeypatch.setattr(Throttle, "push_back", lambda self, seconds: pauses.append(seconds))
    assert ask(in_turn(error(429, headers={"Retry-After": "0.05"}))).reply.data == ANSWER
    assert pauses == [0.05]


def test_retry_after_is_read_in_each_form():
    assert retry_after({"retry-after-ms": "250"}) == 0.25
    assert retry_after({"retry-after": formatdate(0, usegmt=True)}) == 0
    assert retry_after({"retry-after": "soon"}) is None


def test_wait_of_hours_stops_the_run_instead():
    run = ask(in_turn(error(429, headers={"Retry-After": "7200"})))
    assert "Wait 7200 s" in str(run.caller.stopped)


def test_endpoint_with_a_low_limit_gets_every_question_answered():
    room = threading.Semaphore(2)

    def handler(request):
        if not room.acquire(blocking=False):
            return error(429)
        threading.Event().wait(0.005)
        room.release()
        return ANSWER

    run = ask(handler, map(str, range(40)), concurrency=16)
    assert [reply.data for reply in run.replies] == [ANSWER] * 40


def test_time_out_is_tried_again_and_then_stops_the_run():
    release = threading.Event()
    run = ask(lambda request: release.wait(30) and ANSWER, settings={"timeout": 0.2})
    release.set()
    assert (run.reply.fault, len(run.requests)) == (Fault.STOPPED, 3)
    assert "timing out" in str(run.caller.stopped)


def test_endpoint_that_is_down_stops_the_run_in_one_line(monkeypatch, capfd):
    monkeypatch.setattr("extraction.models.channel.FIRST_WAIT", 1000)  # a retry would hang
    with ScriptedEndpoint(in_turn()) as server:
        endpoint = endpoint_at(server)
    with Caller(endpoints=[endpoint]) as caller:
        assert caller.ask([question(endpoint)])[0].fault is Fault.STOPPED
    assert f"{server.url} cannot be reached" in str(caller.stopped)
    assert "\n" not in str(caller.stopped)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (error(401), "Set METAVIEWS_API_KEY"),
        (error(429, "You exceeded your quota", "insufficient_quota"), "out of credit"),
        (error(400, "Your credit balance is too low"), "out of credit"),
        (error(404, "model not found"), "Check the model's name"),
    ],
)
def test_fault_that_no_retry_can_mend_stops_the_run_at_once(response, words):
    run = ask(lambda request: response, ["a", "b", "c"])
    assert len(run.requests) == 1
    assert words in str(run.caller.stopped)


@pytest.mark.parametrize(
    ("response", "fault"),
    [
        (completion('{"Total (€)": '), Fault.MALFORMED),
        (completion({"Total (€)": ["119.00"]}), Fault.MALFORMED),
        (completion({"sum": "119.00"}), Fault.MALFORMED),
        (completion(None), Fault.MALFORMED),
        (completion(None, refusal="I cannot help"), Fault.REFUSED),
        (completion(None, "content_filter"), Fault.FILTERED),
        (error(400, "The prompt was filtered", "content_filter"), Fault.FILTERED),
        (completion(None, "content_filter: RECITATION"), Fault.FILTERED),
    ],
)
def test_unusable_reply_concerns_its_question_alone_and_is_not_asked_again(response, fault):
    run = ask(in_turn(ANSWER, response), ["a", "b", "c"])
    assert [reply.fault for reply in run.replies] == [None, fault, None]
    assert (len(run.requests), len(run.kept), run.caller.stopped) == (3, 3, None)
    assert run.replies[1].detail


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (completion('{"Total (€)": "11', "length"), "Raise reply_tokens"),
        (error(400, "This model's maximum context length is 8192 tokens"), "lower context_tokens"),
        (error(400, "prompt is too long: 210000 tokens"), "lower context_tokens"),
        (Raw(413, "too large"), "lower context_tokens"),
    ],
)
def test_curable_fault_postpones_its_question_alone_and_says_what_to_change(response, words):
    run = ask(lambda request: response if request.prompt == "b" else ANSWER, ["a", "b", "c"])
    assert ([reply.fault for reply in run.replies], run.caller.stopped) == ([None, Fault.STOPPED, None], None)
    assert words in str(run.caller.postponed)


@pytest.mark.parametrize(("words", "counted"), [(6000, 2000), (4000, 4096)])
def test_prompt_truncated_in_silence_gives_no_answer(words, counted):
    run = ask(in_turn(completion(ANSWER, usage=(counted, 9))), ["Total 19 " * (words // 2)])
    assert (run.reply.fault, run.reply.data) == (Fault.STOPPED, None)
    assert "lower context_tokens" in str(run.caller.postponed)


def test_frugal_tokenizer_is_not_taken_for_truncation():
    prompt = ("Description" + " " * 60 + "-" * 4 + "\n") * 300
    assert ask(in_turn(completion(ANSWER, usage=(900, 9))), [prompt]).reply.data == ANSWER


def test_request_that_the_endpoint_rejects_does_not_hold_up_the_others():
    run = ask(lambda request: error(400, "cannot process") if request.prompt == "b" else ANSWER, ["a", "b", "c"])
    assert [reply.fault for reply in run.replies] == [None, Fault.STOPPED, None]
    assert (run.caller.stopped, len(run.kept)) == (None, 2)
    assert "cannot process" in str(run.caller.postponed)
