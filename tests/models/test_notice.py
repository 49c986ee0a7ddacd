"""Which key goes where. Nothing here sends a request."""

import pytest

from extraction.models import notice
from extraction.operations.session import Options, destination

GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai"
EUROPE = "https://eu.api.openai.com/v1"
GATEWAY = "https://llm.example.com/v1"


@pytest.fixture
def keys(monkeypatch):
    return lambda *names: [monkeypatch.setenv(name, "hunter2") for name in names]


@pytest.mark.parametrize(
    ("name", "url", "variables", "expected"),
    [
        ("openai/m", EUROPE, ["OPENAI_API_KEY"], ("m", EUROPE, "OPENAI_API_KEY")),
        ("gemini/m", None, ["OPENAI_API_KEY"], ("m", GEMINI, "GEMINI_API_KEY")),
        ("m", GEMINI + "/", ["OPENAI_API_KEY", "GEMINI_API_KEY"], ("m", GEMINI, "GEMINI_API_KEY")),
        ("m", GEMINI, ["METAVIEWS_API_KEY"], ("m", GEMINI, "METAVIEWS_API_KEY")),
        ("m", GEMINI, ["OPENAI_API_KEY"], ("m", GEMINI, "OPENAI_API_KEY")),
        ("gemini/m", GATEWAY, ["OPENAI_API_KEY", "GEMINI_API_KEY"], ("gemini/m", GATEWAY, "OPENAI_API_KEY")),
    ],
)
def test_each_address_gets_the_key_that_was_meant_for_it(keys, name, url, variables, expected):
    keys(*variables)
    [endpoint] = Options(name, url).endpoints()
    assert (endpoint.model, endpoint.base_url, endpoint.key_variable) == expected


def test_gemini_models_behind_a_gateway_stay_behind_it(keys, monkeypatch):
    keys("GEMINI_API_KEY")
    assert [endpoint.base_url for endpoint in Options("m", GATEWAY, "gemini/c").endpoints()] == [GATEWAY] * 2
    monkeypatch.setenv("OPENAI_BASE_URL", GATEWAY)
    assert Options("gemini/m").endpoints()[0].base_url == GATEWAY


def test_notice_names_each_key_and_its_host_but_never_the_key(keys):
    keys("OPENAI_API_KEY", "ANTHROPIC_API_KEY")
    endpoints = Options("openai/m", EUROPE, "anthropic/c").endpoints()
    said = destination(endpoints)
    assert "OPENAI_API_KEY goes to eu.api.openai.com" in said
    assert "ANTHROPIC_API_KEY goes to api.anthropic.com" in said
    assert ("hunter2" in said, notice.warnings(endpoints)) == (False, [])


def test_notice_says_that_pictures_are_sent_unless_they_are_forbidden():
    assert "Pictures of scanned pages are sent to llm.example.com" in destination(Options("m", GATEWAY).endpoints())
    forbidden = Options("m", GATEWAY, "c", pictures=False).endpoints()
    assert not any(endpoint.traits.sees_pictures for endpoint in forbidden)
    assert "Pictures" not in destination(forbidden) + destination(Options().endpoints())


@pytest.mark.parametrize(
    ("url", "variable", "expected"),
    [
        (GATEWAY, "OPENAI_API_KEY", ["not an address of OpenAI"]),
        ("https://api.openai.com.example.com/v1", "OPENAI_API_KEY", ["not an address of OpenAI"]),
        ("http://llm.example.com/v1", "OPENAI_API_KEY", ["not an address of OpenAI", "the documents and OPENAI_API"]),
        ("http://llm.example.com/v1", "METAVIEWS_API_KEY", ["plain HTTP"]),
        (GATEWAY, "METAVIEWS_API_KEY", []),
        ("http://localhost/v1", "METAVIEWS_API_KEY", []),
    ],
)
def test_key_that_leaves_its_provider_or_travels_in_the_clear_is_warned_of(keys, url, variable, expected):
    keys(variable)
    warnings = notice.warnings(Options("m", url).endpoints())
    assert len(warnings) == len(expected)
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))
