"""Local servers that refuse and count as each provider does, in its own words."""

from dataclasses import asdict

import pytest

from extraction.models.settings import resolve_models
from tests.models.asking import ANSWER, ask, in_turn
from tests.scripted import Raw, completion, error

TWO = ["a", "b"]
NO_ROUTE = error(404, "No endpoints found that can handle the requested parameters.")


def ask_as(model, handler, prompts=TWO, **options):
    """With that provider's habits, but at the local server."""
    habits = asdict(resolve_models(model, "https://r.example.com" if "azure" in model else None, None)[0])
    names = ("model", "output", "thinks", "body", "context_tokens")
    return ask(handler, prompts, settings={name: habits[name] for name in names}, **options)


def answers(run):
    return [reply.data for reply in run.replies]


def limits(run):
    return [request.body["max_tokens"] for request in run.requests]


def kind_of_format(request):
    return request.body.get("response_format", {}).get("type")


def thinking_unseen(tokens):
    """Its reasoning shows only in total_tokens, and comes out of max_tokens."""

    def handler(request):
        thought = min(tokens, request.body["max_tokens"])
        reply = completion(ANSWER) if thought == tokens else completion(None, "length")
        written = 10 if thought == tokens else 0
        usage = {"prompt_tokens": 50, "completion_tokens": written, "total_tokens": 50 + written + thought}
        return Raw(200, reply.body | {"usage": usage})

    return handler


def gemini(request):
    if "store" in request.body:
        return Raw(400, '[{"error": {"code": 400, "message": "Invalid JSON payload received. Unknown name store"}}]')
    return thinking_unseen(2700)(request)


def test_gemini_answers_on_the_first_try_and_its_reasoning_is_counted():
    run = ask_as("gemini/some-model", gemini)
    assert (answers(run), len(run.requests), run.requests[0].body["model"]) == ([ANSWER] * 2, 2, "some-model")
    assert run.reply.usage.completion_tokens == 2710


def test_geminis_error_is_shown_without_its_wrapping():
    refusal = Raw(400, '[{"error": {"code": 400, "message": "Please pass a valid API key"}}]')
    assert "wants a key (HTTP 400: Please pass a valid API key)" in str(
        ask_as("gemini/m", in_turn(refusal)).caller.stopped
    )


@pytest.mark.parametrize(("tokens", "tried"), [(2700, [50, 8342, 8242]), (20_000, [50, 8342, 32_918, 32_818])])
def test_hidden_reasoning_on_any_server_raises_the_limit_for_the_run(tokens, tried):
    run = ask(thinking_unseen(tokens), TWO, settings={"context_tokens": 128_000})
    assert (answers(run), limits(run)) == ([ANSWER] * 2, tried)


def test_hidden_reasoning_counts_against_the_budget_while_calls_are_in_flight():
    run = ask_as("gemini/m", gemini, map(str, range(20)), concurrency=8, budget_tokens=6000)
    assert (len(run.requests), "budget" in str(run.caller.stopped)) == (3, True)


def test_long_answer_gets_more_room_once():
    run = ask(lambda request: completion('{"Total (€)": "1111', "length"))
    assert limits(run) == [50, 150]


def test_reply_tokens_is_the_limit_of_every_request():
    assert limits(ask(thinking_unseen(2700), TWO, settings={"reply_tokens": 5000})) == [5000] * 2


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large: 12000. This model supports at most 8192 completion tokens.",
        "max_tokens: 12000 > 8192, which is the maximum allowed number of output tokens for claude-3-5-haiku-20241022",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]",
        "`max_tokens` must be less than or equal to `8192`, the maximum value is less than the `context_window`",
        "It has a maxOutputTokens value of 12000 but the supported range is from 1 (inclusive) to 8193 (exclusive)",
        "max_tokens: Input should be less than or equal to 8192",
    ],
)
def test_cap_on_replies_is_learned_once_and_costs_no_schema(words):
    run = ask(lambda r: error(400, words) if r.body["max_tokens"] > 8192 else ANSWER, TWO, max_tokens=12_000)
    assert (answers(run), limits(run)) == ([ANSWER] * 2, [12_000, 8192, 8192])
    assert set(map(kind_of_format, run.requests)) == {"json_schema"}


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "This model's maximum context length is 8192 tokens (5000 in the messages, 4000 in the completion)"),
        error(429, "Request too large for m on tokens per min (TPM). The input or output tokens must be reduced."),
    ],
)
def test_prompt_that_fits_beside_a_shorter_reply_is_answered(refusal):
    run = ask(lambda request: refusal if request.body["max_tokens"] > 3000 else ANSWER, max_tokens=4000)
    assert (run.reply.data, limits(run)) == (ANSWER, [4000, 2000])


@pytest.mark.parametrize("holds_to_schema", [True, False])
def test_anthropic_answers_on_the_first_try_whether_or_not_it_heeds_the_schema(holds_to_schema):
    def anthropic(request):
        if "tool_choice" in request.body:
            return error(400, 'tool_choice: type "tool" and "any" are not supported for this model.')
        if kind_of_format(request) == "json_object":
            return error(400, "response_format.type: Input should be 'json_schema'")
        shown = kind_of_format(request) == "json_schema" if holds_to_schema else "Total (€)" in request.system
        return thinking_unseen(900)(request) if shown else "The total is 119.00."

    run = ask_as("anthropic/m", anthropic)
    assert (answers(run), len(run.requests)) == ([ANSWER] * 2, 2)


def test_openrouter_is_told_to_keep_nothing_and_drop_nothing():
    body = ask_as("openrouter/maker/some-model", in_turn()).requests[0].body
    assert (body["model"], body["plugins"]) == ("maker/some-model", [{"id": "context-compression", "enabled": False}])
    assert body["provider"] == {"require_parameters": True, "data_collection": "deny"}


@pytest.mark.parametrize(("takes_temperature", "takes_schema"), [(False, True), (True, False), (False, False)], ids=str)
def test_openrouter_loses_only_what_its_providers_do_not_take(takes_temperature, takes_schema):
    def sent(request):
        return "temperature" in request.body, kind_of_format(request) == "json_schema"

    def openrouter(request):
        temperature, schema = sent(request)
        return NO_ROUTE if (temperature and not takes_temperature) or (schema and not takes_schema) else ANSWER

    run = ask_as("openrouter/maker/m", openrouter)
    assert answers(run) == [ANSWER] * 2
    assert [sent(request) for request in run.requests if request.prompt == "b"] == [(takes_temperature, takes_schema)]


@pytest.mark.parametrize("model", ["openai/m", "azure/m"])
def test_openai_is_told_not_to_store_documents(model):
    assert ask_as(model, in_turn()).requests[0].body["store"] is False


def test_older_azure_that_does_not_know_store_is_asked_without_it():
    refusal = error(400, "Unrecognized request argument supplied: store")
    run = ask_as("azure/m", lambda request: refusal if "store" in request.body else ANSWER)
    assert (answers(run), list(map(kind_of_format, run.requests))) == ([ANSWER] * 2, ["json_schema"] * 3)
