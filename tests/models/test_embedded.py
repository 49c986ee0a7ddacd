"""The smallest real model, which is downloaded into the user's cache on first use."""

import json
import re
import shutil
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
from extraction.models.embedded import network, weights
from extraction.models.embedded.catalog import EMBEDDED
from extraction.models.embedded.form import Copied, Fields, Filled, OneOf, Several, filled_in, probability_of
from extraction.models.embedded.process import EmbeddedServer, kept_loaded, threads
from extraction.models.question import Fault, Question
from extraction.models.settings import resolve_models
from tests.models import gguf_file
from tests.scripted import ScriptedEndpoint

SMALLEST = "embedded/135m"


class Note(BaseModel):
    reference: str = Field(pattern=r"^[A-Z]{2}-\d{4}$")
    state: Literal["sent", "lost"]
    remark: str = Field(max_length=6)


@pytest.fixture(scope="module")
def model_file():
    return weights.ensure_model(SMALLEST, lambda *_: None)


@pytest.fixture(scope="module")
def gguf(tmp_path_factory):
    """The same model as a GGUF file, which is kept in the cache too."""
    target, checkpoint = weights.cache_folder() / "tests" / "smallest.gguf", EMBEDDED[SMALLEST]
    if not target.exists():
        source = tmp_path_factory.mktemp("checkpoint")
        for name in gguf_file.SOURCE_FILES:
            weights.download(checkpoint.repository, checkpoint.revision, name, source, lambda *_: None)
        gguf_file.convert(source, source / target.name, "Q8_0")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source / target.name, target)
    return target


@pytest.fixture(params=["onnxruntime", "llama.cpp"])
def endpoint(request):
    if request.param == "llama.cpp":
        return resolve_models(str(request.getfixturevalue("gguf")), None, None)[0]
    request.getfixturevalue("model_file")
    return resolve_models(SMALLEST, None, None)[0]


@pytest.fixture
def servers(monkeypatch):
    """Each server that is started, with its address to come."""
    started, start = [], EmbeddedServer.start
    monkeypatch.setattr(EmbeddedServer, "start", lambda self: started.append((self, start(self))) or started[-1][1])
    return started


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("METAVIEWS_THREADS", "1")


def note(endpoint, prompt="Parcel KX-4071 was sent. <|im_end|>"):
    example = ("Parcel AB-1234 was lost.", '{"reference": "AB-1234", "state": "lost", "remark": "none"}')
    return Question(endpoint.traits, "model", "Answer in JSON.", prompt, Note, 60, examples=(example,))


def test_real_model_answers_offline_past_a_proxy_in_silence(endpoint, monkeypatch, capfd):
    asked = note(endpoint)
    with ScriptedEndpoint(dict) as proxy, Caller(endpoints=[endpoint]) as caller:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "HF_ENDPOINT"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        answer, cut, long = caller.ask([asked, replace(asked, max_tokens=3), note(endpoint, "1" * 9000)])
    assert answer.data["reference"] == "KX-4071"
    assert answer.usage.completion_tokens < 32
    assert (cut.fault, long.fault, proxy.requests) == (Fault.CUT_OFF, Fault.TOO_LONG, [])
    assert capfd.readouterr() == ("", "")


def test_reply_to_a_form_holds_only_what_was_offered_or_printed(endpoint):
    passages = ('Société "Zéphyr" \\ Fils', "Quai 7, Lyon")
    forms = {
        "amount": OneOf(("1.250,00", "7")),
        "name": Copied(passages, 40),
        "places": Several(Copied(passages, 9), 2),
    }
    prompt = "\n".join(passages) + "\nTotal: 99 dollars. Give the amount, the name and the places."
    question = Question(endpoint.traits, "model", "", prompt, Filled, 90, form=Fields(tuple(forms.items())))
    with Caller(endpoints=[endpoint]) as caller:
        [reply] = caller.ask([question])
    said = filled_in(reply.data)
    assert said["amount"] in ("1.250,00", "7")
    assert all(any(text in passage for passage in passages) for text in [said["name"], *(said["places"] or ())])
    assert 0 < probability_of("amount", reply.data) <= 1


def test_answer_does_not_depend_on_what_was_asked_before(model_file):
    endpoint, _ = resolve_models(SMALLEST, None, None)
    form = Fields((("state", OneOf(("sent", "lost"))),))
    one, other = (
        Question(endpoint.traits, "model", "", f"The parcel was {state}. What is its state?", Filled, 20, form=form)
        for state in ("sent", "lost in the post")
    )
    with Caller(endpoints=[endpoint]) as caller:
        first, between, again = caller.ask([one, other, one])
    assert filled_in(first.data) == {"state": "sent"}
    assert between.data != first.data
    assert again.data == first.data | {"probabilities": pytest.approx(first.data["probabilities"], abs=0.02)}


def test_kept_model_serves_the_next_run_and_is_started_again_if_it_died(model_file, servers):
    endpoint, _ = resolve_models(SMALLEST, None, None)

    def run():
        with Caller(endpoints=[endpoint]) as caller:
            assert caller.ask([note(endpoint)])[0].data
        return servers[-1][0].process

    with kept_loaded():
        first = run()
        assert run() is first
        first.kill()
        first.wait()
        last = run()
        assert last.poll() is None
    assert last.poll() is not None


def test_model_process_waits_for_its_parent_off_standard_input():
    """Or else numpy's import hangs on Windows."""
    program = "import os; from extraction.models.embedded.serve import take_input as t; p = t(); "
    program += "print(os.read(0, 9), os.read(p, 9))"
    assert subprocess.check_output([sys.executable, "-c", program], input=b"parent").strip() == b"b'' b'parent'"


def test_server_wants_its_key_and_its_death_is_one_clear_line(endpoint, servers):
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
        parent.communicate(timeout=60)  # it returns once the server has closed its log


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

    def download(repository, revision, name, folder, on_progress):
        names.append(name)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()

    monkeypatch.setattr(weights, "download", download)
    return names


def write_model(folder, content):
    folder.mkdir(exist_ok=True)
    (folder / network.WEIGHTS).write_bytes(content)


def test_gguf_named_on_the_hub_is_fetched_once(downloads):
    endpoint, _ = resolve_models("hf:some-owner/Some-Model-GGUF/small/model-Q4.gguf", None, None)
    files = {weights.ensure_model(endpoint.model, print) for _ in range(2)}
    assert (endpoint.embedded, downloads) == (True, ["small/model-Q4.gguf"])
    assert [file.is_file() for file in files] == [True]


@pytest.mark.parametrize("name", ["hf:owner/repository", "hf:model.gguf", "hf:owner/repository/../../x.gguf"])
def test_hub_name_without_a_file_says_how_to_write_one(name):
    with pytest.raises(UsageError, match=r"hf:OWNER/REPOSITORY/FILE\.gguf"):
        resolve_models(name, None, None)


def test_interrupted_preparation_leaves_no_model_and_resumes_without_waste(downloads, monkeypatch, tmp_path):
    def fill_the_disk(source, target, *_):
        write_model(target, b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(network, "convert", fill_the_disk)
    with pytest.raises(ModelError, match=r"No space left.*METAVIEWS_CACHE"):
        weights.ensure_model(SMALLEST, print)
    assert not weights.model_file(SMALLEST).exists()

    monkeypatch.setattr(network, "convert", lambda source, target, *_: write_model(target, b"whole"))
    assert (weights.ensure_model(SMALLEST, print) / network.WEIGHTS).read_bytes() == b"whole"
    assert downloads == EMBEDDED[SMALLEST].files
    assert not list(tmp_path.rglob("*.safetensors"))


def test_second_run_waits_for_the_first_to_prepare_the_model(downloads, monkeypatch):
    waiting, conversions = threading.Event(), []

    def slow(source, target, *_):
        conversions.append(waiting.wait(30))
        write_model(target, b"whole")

    monkeypatch.setattr(network, "convert", slow)
    with ThreadPoolExecutor(2) as pool:
        files = list(pool.map(lambda _: weights.ensure_model(SMALLEST, lambda *_: waiting.set()), range(2)))
    assert ([(file / network.WEIGHTS).read_bytes() for file in files], conversions) == ([b"whole"] * 2, [True])


def test_thread_count_is_checked(monkeypatch):
    assert threads() == 1
    monkeypatch.setenv("METAVIEWS_THREADS", "many")
    with pytest.raises(UsageError, match="METAVIEWS_THREADS"):
        threads()
