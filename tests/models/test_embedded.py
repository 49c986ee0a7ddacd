"""The smallest real model, which is downloaded into the user's cache on first use."""

import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Literal
from urllib.parse import urlsplit

import pytest
from pydantic import BaseModel, Field

from extraction.core.errors import ModelError, UsageError
from extraction.models.caller import Caller
from extraction.models.embedded import convert, weights
from extraction.models.embedded.process import EmbeddedServer, threads
from extraction.models.question import Fault, Question
from extraction.models.settings import resolve_models
from tests.scripted import ScriptedEndpoint

SMALLEST = "embedded/135m"


class Note(BaseModel):
    reference: str = Field(pattern=r"^[A-Z]{2}-\d{4}$")
    state: Literal["sent", "lost"]
    remark: str = Field(max_length=6)


@pytest.fixture(scope="module")
def model_file():
    return weights.ensure_model(SMALLEST, lambda *_: None)


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("METAVIEWS_THREADS", "1")


def note(endpoint, prompt="Parcel KX-4071 was sent. <|im_end|>"):
    example = ("Parcel AB-1234 was lost.", '{"reference": "AB-1234", "state": "lost", "remark": "none"}')
    return Question(endpoint.traits, "model", "Answer in JSON.", prompt, Note, 60, examples=(example,))


def test_real_model_answers_offline_past_a_proxy_in_silence(model_file, monkeypatch, capfd):
    endpoint, _ = resolve_models(SMALLEST, None, None)
    asked = note(endpoint)
    with ScriptedEndpoint(dict) as proxy, Caller(endpoints=[endpoint]) as caller:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "HF_ENDPOINT"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        answer, cut, long = caller.ask(
            [asked, replace(asked, system="Copy.", max_tokens=3), note(endpoint, "1" * 9000)]
        )
    assert answer.data["reference"] == "KX-4071"
    assert answer.usage.completion_tokens < 32
    assert (cut.fault, long.fault, proxy.requests) == (Fault.CUT_OFF, Fault.TOO_LONG, [])
    assert capfd.readouterr() == ("", "")


def test_server_wants_its_key_and_its_death_is_one_clear_line(model_file, monkeypatch):
    servers, start = [], EmbeddedServer.start
    monkeypatch.setattr(EmbeddedServer, "start", lambda self: servers.append((self, start(self))) or servers[0][1])
    endpoint, _ = resolve_models(str(model_file), None, None)
    with Caller(endpoints=[endpoint]) as caller:
        assert caller.ask([note(endpoint)])[0].data
        [(server, address)] = servers
        stranger, _ = resolve_models("m", address.result(), None)
        with Caller(endpoints=[stranger]) as other:
            other.ask([note(stranger)])
        server.process.kill()
        server.process.wait()
        assert caller.ask([note(endpoint)])[0].fault is Fault.STOPPED
    assert urlsplit(address.result()).hostname == "127.0.0.1"
    assert "wants a key" in str(other.stopped)
    assert "ended unexpectedly" in str(caller.stopped)


def test_server_ends_when_an_unguarded_script_is_killed(model_file, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"""
import sys, tempfile
from extraction.models.embedded.process import EmbeddedServer
from extraction.models.settings import resolve_models
tempfile.TemporaryFile = lambda: sys.stderr  # the server's log: the test sees it close when the server ends
server = EmbeddedServer(resolve_models({SMALLEST!r}, None, None)[0])
print(server.start().result(), flush=True)
input()
""",
        encoding="utf-8",
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, script], **pipes) as parent:
        assert parent.stdout.readline().startswith(b"http://127.0.0.1:")
        parent.kill()
        assert b"model loaded" in parent.communicate(timeout=60)[1]


def test_file_that_is_no_model_stops_the_run_in_one_line(tmp_path):
    (tmp_path / "x.gguf").write_text(json.dumps("not a model"), encoding="utf-8")
    endpoint, _ = resolve_models(str(tmp_path / "x.gguf"), None, None)
    with Caller(endpoints=[endpoint]) as caller:
        assert caller.ask([note(endpoint)])[0].fault is Fault.STOPPED
    assert re.fullmatch(r".*x\.gguf: llama.cpp cannot load this model.*", str(caller.stopped))


def test_first_run_without_network_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("METAVIEWS_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    endpoint, _ = resolve_models(SMALLEST, None, None)
    with Caller(endpoints=[endpoint]) as caller:
        caller.ask([note(endpoint)])
    assert str(caller.stopped).startswith("Cannot download HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    names = []
    monkeypatch.setenv("METAVIEWS_CACHE", str(tmp_path))

    def download(checkpoint, name, folder, on_progress):
        names.append(name)
        folder.mkdir(exist_ok=True)
        (folder / name).touch()

    monkeypatch.setattr(weights, "download", download)
    return names


def test_interrupted_preparation_leaves_no_model_and_resumes_without_waste(downloads, monkeypatch, tmp_path):
    def fill_the_disk(source, target, *_):
        target.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(convert, "convert", fill_the_disk)
    with pytest.raises(ModelError, match=r"No space left.*METAVIEWS_CACHE"):
        weights.ensure_model(SMALLEST, print)
    assert not weights.model_file(SMALLEST).exists()

    monkeypatch.setattr(convert, "convert", lambda source, target, *_: target.write_bytes(b"whole"))
    assert weights.ensure_model(SMALLEST, print).read_bytes() == b"whole"
    assert downloads == list(convert.SOURCE_FILES)
    assert not list(tmp_path.rglob("*.safetensors"))


def test_second_run_waits_for_the_first_to_prepare_the_model(downloads, monkeypatch):
    waiting, conversions = threading.Event(), []

    def slow(source, target, *_):
        conversions.append(waiting.wait(30))
        target.write_bytes(b"whole")

    monkeypatch.setattr(convert, "convert", slow)
    with ThreadPoolExecutor(2) as pool:
        files = list(pool.map(lambda _: weights.ensure_model(SMALLEST, lambda *_: waiting.set()), range(2)))
    assert ([file.read_bytes() for file in files], conversions) == ([b"whole"] * 2, [True])


def test_thread_count_is_checked(monkeypatch):
    assert threads() == 1
    monkeypatch.setenv("METAVIEWS_THREADS", "many")
    with pytest.raises(UsageError, match="METAVIEWS_THREADS"):
        threads()
