"""Tries an endpoint on made-up samples, and says what works."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from extraction.models.caller import Caller
from extraction.models.dialect import Dialect
from extraction.models.embedded.weights import OnProgress
from extraction.models.question import Fault, Question, Reply
from extraction.models.settings import Endpoint
from extraction.models.tokens import estimate_tokens

_SYSTEM = "Copy the values that are asked for from the text, exactly as printed. Answer in JSON."
_SAMPLE = "Delivery note\nReference: KX-4071\nParcels: 3\n"
_FILLER = "The goods were packed with care and left the warehouse in the morning.\n"
_LONGEST_PROBE = 16_000
_OUTPUTS = {
    "schema": "A JSON schema is accepted, and the reply followed it.",
    "tools": "Answers come as tool calls.",
    "schema+prompt": "JSON schemas are ignored, so the shape is also spelled out in the prompt.",
    "json": "JSON mode is used, with the shape spelled out in the prompt.",
    "text": "Plain text is used, with the shape spelled out in the prompt.",
}


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    level: Literal["ok", "warn", "error"]
    message: str


class Sample(BaseModel):
    reference: str | None = Field(description="The reference", max_length=20)


def diagnose(endpoint: Endpoint, on_progress: OnProgress | None = None) -> list[Finding]:
    """Sends none of the user's documents. A run can work unless some finding's level is `error`."""
    with Caller(endpoints=[endpoint], on_progress=on_progress) as caller:
        return list(_findings(caller, endpoint))


def _findings(caller: Caller, endpoint: Endpoint) -> Iterator[Finding]:
    started = time.monotonic()
    reply = _ask(caller, endpoint, _SAMPLE)
    client = caller.channel(endpoint).client
    if reply.fault is Fault.STOPPED or client is None:
        yield Finding("connection", "error", reply.detail)
        return
    seconds = time.monotonic() - started
    yield Finding("connection", "ok", f"{endpoint.destination} answered in {seconds:.1f} s, start-up included.")
    if reply.data is None:
        yield Finding("output", "error", f"No usable answer: {reply.detail}. Try another model.")
        return
    yield from _dialect(endpoint, client.dialect)
    if _is_right(reply):
        yield Finding("reading", "ok", "It copied a value from the sample.")
    else:
        yield Finding("reading", "warn", "It misread the sample. Expect many cells in review, or try a larger model.")
    if not endpoint.embedded:
        if not client.counts_tokens:
            yield Finding("usage", "warn", "It reports no token counts: they are estimated, and truncation is unseen.")
        yield _context(caller, endpoint)


def _dialect(endpoint: Endpoint, dialect: Dialect) -> Iterator[Finding]:
    if dialect.output == endpoint.output:
        yield Finding("output", "ok", _OUTPUTS[dialect.output])
    else:
        advice = f'Set output = "{dialect.output}" in the config file to save finding this out on each run.'
        yield Finding("output", "warn", f"{_OUTPUTS[dialect.output]} {advice}")
    if not dialect.temperature:
        yield Finding("temperature", "warn", "It refuses temperature 0, so its answers may vary.")
    if dialect.thinks:
        yield Finding("reasoning", "ok", "It may reason before it answers, and is allowed more tokens for that.")


def _context(caller: Caller, endpoint: Endpoint) -> Finding:
    """The value comes first, which is the part that servers drop."""
    size = min(_LONGEST_PROBE, endpoint.context_tokens * 3 // 4)
    reply = _ask(caller, endpoint, _SAMPLE + _FILLER * (size // estimate_tokens(_FILLER)))
    prompt = f"a prompt of about {size:,} tokens"
    if _is_right(reply):
        return Finding("context", "ok", f"It read {prompt} (context_tokens is {endpoint.context_tokens:,}).")
    if reply.fault is Fault.TOO_LONG:
        advice = "Set context_tokens in the config file to what the server allows."
        return Finding("context", "warn", f"It cannot take {prompt}: {reply.detail}. {advice}")
    reason = reply.detail.rstrip(".") or "it missed a value at the start"
    return Finding("context", "warn", f"It failed on {prompt}: {reason}. Try a lower context_tokens.")


def _ask(caller: Caller, endpoint: Endpoint, text: str) -> Reply:
    question = Question(endpoint.traits, "doctor", _SYSTEM, f"{text}\nWhat is the reference?", Sample, max_tokens=100)
    return caller.ask([question])[0]


def _is_right(reply: Reply) -> bool:
    return reply.data == {"reference": "KX-4071"}
