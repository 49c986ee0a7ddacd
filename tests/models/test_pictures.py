from dataclasses import replace

import pytest

from extraction.models.caller import Caller
from extraction.models.question import Fault
from extraction.models.settings import resolve_models
from tests.models.asking import ANSWER, endpoint_at, question
from tests.scripted import Raw, ScriptedEndpoint, completion, error

PAGES = (b"\xff\xd8first", b"\xff\xd8second")


def show(handler, *pictures, output="schema", **options):
    """Asks one question for each tuple of pictures, in turn."""
    kept = []
    with ScriptedEndpoint(handler) as server:
        endpoint = endpoint_at(server, output=output)
        with Caller(1, endpoints=[endpoint], keep=lambda _, reply: kept.append(reply), **options) as caller:
            replies = [caller.ask([replace(question(endpoint), pictures=each)])[0] for each in pictures]
    return replies, server.requests, kept


@pytest.mark.parametrize("output", ["schema", "tools", "json", "text"])
def test_pictures_follow_the_prompt(output):
    [reply], [request], _ = show(lambda request: ANSWER, PAGES, output=output)
    assert (reply.data, request.pictures) == (ANSWER, list(PAGES))
    assert request.prompt.startswith("Total 119.00")


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "Invalid content type. image_url is only supported by certain models."),
        error(404, "No endpoints found that support image input"),
        error(500, "image input is not supported - hint: you may need to provide the mmproj"),
        error(422, "messages.1.content: Input should be a valid string"),
        completion(ANSWER, usage=(14, 9)),
    ],
    ids=["OpenAI", "OpenRouter", "llama.cpp", "unexplained", "dropped in silence"],
)
def test_refused_pictures_are_not_sent_again_and_text_is_still_answered(refusal):
    replies, requests, kept = show(lambda request: refusal if request.pictures else ANSWER, PAGES, PAGES, PAGES, ())
    assert [reply.fault for reply in replies] == [Fault.NO_PICTURES] * 3 + [None]
    assert (len(requests), kept) == (2, replies[-1:])
    assert "json_schema" in requests[-1].body["response_format"]


@pytest.mark.parametrize("refusal", [Raw(413, "too large"), error(400, "Could not process image")])
def test_one_refused_picture_does_not_keep_back_the_others(refusal):
    first, second = PAGES
    replies, _, _ = show(lambda r: refusal if second in r.pictures else ANSWER, (first,), (second,), (first,))
    assert [reply.fault for reply in replies] == [None, Fault.NO_PICTURES, None]


def test_pictures_count_against_the_budget():
    replies, requests, _ = show(lambda request: ANSWER, (), PAGES, budget_tokens=1000)
    assert ([reply.fault for reply in replies], len(requests)) == ([None, Fault.STOPPED], 1)


def test_only_endpoints_are_sent_pictures():
    hosted, embedded = resolve_models("openai/some-model", None, "embedded")
    assert (hosted.traits.sees_pictures, embedded.traits.sees_pictures) == (True, False)


def test_ban_in_the_config_file_holds_for_models_named_by_flags(tmp_path):
    config = tmp_path / "models.toml"
    config.write_text('[extractor]\nmodel = "openai/a"\npictures = false\n')
    endpoints = resolve_models("anthropic/b", None, "openai/c", config)
    assert [endpoint.traits.sees_pictures for endpoint in endpoints] == [False, False]
