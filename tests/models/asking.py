"""Puts questions to a scripted endpoint through the real client."""

from dataclasses import replace
from types import SimpleNamespace

from pydantic import BaseModel, Field

from extraction.models.caller import Caller
from extraction.models.question import Question
from extraction.models.settings import resolve_models
from tests.scripted import ScriptedEndpoint

ANSWER = {"Total (€)": "119.00"}


class Total(BaseModel):
    total: str | None = Field(None, alias="Total (€)")


def endpoint_at(server, model="scripted", **settings):
    return replace(resolve_models(model, server.url, None)[0], **settings)


def question(endpoint, prompt="Total 119.00", shape=Total, max_tokens=50):
    return Question(endpoint.traits, "model", "Copy the total.", prompt, shape, max_tokens)


def in_turn(*responses):
    """A handler that gives these responses, and then the right answer."""
    remaining = list(responses)
    return lambda request: remaining.pop(0) if remaining else ANSWER


def reads_the_sample(request, reference="KX-4071"):
    """Answers doctor's question."""
    return dict.fromkeys(request.keys) | {"reference": reference}


def ask(handler, prompts=("Total 119.00",), shape=Total, settings=None, concurrency=1, max_tokens=50, **options):
    kept = []
    with ScriptedEndpoint(handler) as server:
        endpoint = endpoint_at(server, **settings or {})
        with Caller(concurrency, endpoints=[endpoint], keep=lambda _, reply: kept.append(reply), **options) as caller:
            replies = caller.ask([question(endpoint, prompt, shape, max_tokens) for prompt in prompts])
    return SimpleNamespace(reply=replies[0], replies=replies, caller=caller, requests=server.requests, kept=kept)
