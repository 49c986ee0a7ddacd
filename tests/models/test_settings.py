import pickle
import subprocess
import sys

import pytest

from extraction.core.errors import UsageError
from extraction.models.settings import resolve_models
from tests.models.asking import ask, in_turn
from tests.scripted import Raw, ScriptedEndpoint, error

URL = "https://llm.example.com/v1"
SAVED = f"""
[extractor]
model = "big"
base_url = "{URL}"
key_variable = "TEAM_KEY"
headers = {{ X-Team = "accounts" }}
context_tokens = 9000
prices = {{ input = 0.15, output = 0.60 }}

[checker]
model = "anthropic/other"
"""


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "models.toml"
    path.write_text(SAVED, encoding="utf-8-sig")
    return path


def test_default_is_embedded_whatever_is_in_the_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    extractor, checker = resolve_models(None, None, None)
    assert (extractor.embedded, extractor.traits.small, extractor.context_tokens, checker) == (True, True, 8192, None)


@pytest.mark.parametrize(
    ("name", "url", "expected"),
    [
        ("openai/m", None, ("m", "https://api.openai.com/v1", "OPENAI_API_KEY")),
        ("m", "https://api.openai.com/v1/", ("m", "https://api.openai.com/v1", "OPENAI_API_KEY")),
        ("ollama/m:8b", None, ("m:8b", "http://localhost:11434/v1", None)),
        ("ollama/m", "http://gpu.example.com:11434", ("m", "http://gpu.example.com:11434/v1", None)),
        ("azure/m", "https://r.example.com", ("m", "https://r.example.com/openai/v1", "AZURE_OPENAI_API_KEY")),
        ("m", URL + "/chat/completions", ("m", URL, "METAVIEWS_API_KEY")),
        ("openai/m", URL, ("openai/m", URL, "METAVIEWS_API_KEY")),
        ("m.gguf", URL, ("m.gguf", URL, "METAVIEWS_API_KEY")),
        (
            "openai/m",
            "https://openrouter.ai/api/v1",
            ("openai/m", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
        ),
    ],
)
def test_name_and_url_give_the_model_the_address_and_the_key(name, url, expected):
    endpoint, _ = resolve_models(name, url, None)
    assert (endpoint.model, endpoint.base_url, endpoint.key_variable) == expected


@pytest.mark.parametrize("name", ["m", "openai/m"])
def test_openai_variables_work_as_a_pair(monkeypatch, name):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    endpoint, _ = resolve_models(name, None, None)
    assert (endpoint.model, endpoint.base_url, endpoint.key_variable) == ("m", URL, "OPENAI_API_KEY")


@pytest.mark.parametrize(
    ("name", "url", "words"),
    [
        ("some-model", None, "does not say where"),
        (None, URL, "add --model"),
        ("m", "llm.example.com", "not an http"),
        ("m", "https://me:hunter2@llm.example.com", "holds a password"),
        ("azure/m", None, "AZURE_OPENAI_ENDPOINT"),
        ("missing.gguf", None, "no such model file"),
        ("embedded/9b", None, "embedded/135m"),
        ("", None, "empty"),
    ],
)
def test_wrong_arguments_are_refused_with_the_next_step(name, url, words):
    with pytest.raises(UsageError, match=words):
        resolve_models(name, url, None)


def test_checker_shares_the_server_unless_it_names_a_provider():
    assert resolve_models("m", URL, "c")[1].base_url == URL
    assert resolve_models("embedded", URL, "c")[1].base_url == URL
    assert resolve_models("m", URL, "ollama/c")[1].base_url == "http://localhost:11434/v1"


def test_config_holds_separate_settings_for_extractor_and_checker(config):
    extractor, checker = pickle.loads(pickle.dumps(resolve_models(None, None, None, config)))
    assert (extractor.key_variable, extractor.context_tokens, str(extractor.prices.input)) == ("TEAM_KEY", 9000, "0.15")
    assert (checker.key_variable, checker.headers, checker.prices) == ("ANTHROPIC_API_KEY", {}, None)
    assert resolve_models("none", None, None, config) == (None, None)


def test_saved_key_stays_with_its_server_and_saved_prices_with_their_model(config):
    sibling, _ = resolve_models("small", None, None, config)
    assert (sibling.base_url, sibling.key_variable, sibling.prices) == (URL, "TEAM_KEY", None)
    for model, url in [(None, "https://other.example.com/v1"), ("openai/m", None), ("embedded", None)]:
        endpoint, _ = resolve_models(model, url, None, config)
        assert endpoint.key_variable != "TEAM_KEY"
        assert endpoint.base_url != URL
        assert not endpoint.headers


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('api_key = "hunter2"', "keys are never saved"),
        ('key_variable = "hunter2"', "not the key"),
        ('headers = { Authorization = "hunter2" }', "in the environment"),
        ("context_token = 4096", 'Did you mean "context_tokens"'),
        ("context_tokens = 0", "extractor.context_tokens"),
        ("model = ", "line 2"),
    ],
)
def test_wrong_config_is_refused_without_repeating_a_key(config, line, words):
    config.write_text(f"[extractor]\n{line}\n", encoding="utf-8")
    with pytest.raises(UsageError, match=words) as refusal:
        resolve_models(None, None, None, config)
    assert "hunter2" not in str(refusal.value)


def test_bare_name_with_a_base_url_falls_back_to_the_openai_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    assert ask(in_turn()).requests[0].headers["authorization"] == "Bearer hunter2"
    for name in ("ollama/m", "vllm/m", "openai/m"):
        assert resolve_models(name, URL, None)[0].key_variable != "OPENAI_API_KEY"


def test_openai_credentials_stay_at_home_where_the_server_has_a_key_of_its_own(monkeypatch):
    monkeypatch.setenv("METAVIEWS_API_KEY", "sesame")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "hunter2")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer hunter2\nX-Gateway: hunter2")
    assert "hunter2" not in str(ask(in_turn()).requests[0].headers)


def test_key_and_headers_are_sent_but_never_shown(monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("METAVIEWS_API_KEY", "hunter2\n")
    monkeypatch.setenv("GATE", "sesame")
    run = ask(in_turn(error(401, "hunter2 and sesame\n\x1b[2J are wrong")), settings={"headers": {"X-Key": "${GATE}"}})
    assert (run.requests[0].headers["authorization"], run.requests[0].headers["x-key"]) == ("Bearer hunter2", "sesame")
    assert "refused the key" in str(run.caller.stopped)
    assert str(run.caller.stopped).isprintable()
    assert not any(secret in f"{run.caller.stopped}{run.reply}{caplog.text}" for secret in ("hunter2", "sesame"))


def test_documents_follow_neither_a_redirect_nor_a_proxy_away_from_this_machine(monkeypatch):
    with ScriptedEndpoint(in_turn()) as elsewhere:
        monkeypatch.setenv("HTTP_PROXY", elsewhere.url.removesuffix("/v1"))
        monkeypatch.setenv("NO_PROXY", "")
        run = ask(in_turn(Raw(307, "", {"Location": elsewhere.url + "/chat/completions"})))
    assert (len(run.requests), elsewhere.requests) == (1, [])
    assert "HTTP 307" in str(run.caller.stopped)


def test_run_with_nothing_to_ask_loads_no_client_and_starts_no_server():
    program = """
import sys
from extraction.models.caller import Caller
from extraction.models.settings import resolve_models
with Caller(endpoints=resolve_models(None, None, None)[:1]) as caller:
    caller.ask([])
print({"openai", "instructor", "extraction.models.embedded.process"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
