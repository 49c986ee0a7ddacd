"""Tries an endpoint on a made-up document, asked about just as a run would ask, and says what works."""

from __future__ import annotations

import io
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from PIL import Image, ImageDraw

from extraction.documents.parse import parse
from extraction.models.caller import Caller
from extraction.models.dialect import Dialect, Temperature
from extraction.models.embedded.weights import OnProgress
from extraction.models.question import Fault, Question, Reply
from extraction.models.settings import Endpoint
from extraction.models.tokens import estimate_tokens
from extraction.operations.grading.grades import captions_verdict, graded_now, is_graded, reading_verdict
from extraction.readers.base import Request
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.short import read_short
from extraction.readers.model.whole import read_blind
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view

REFERENCE = "KX-4071"
_SAMPLE = f"Delivery note\nReference: {REFERENCE}\nParcels: 3\nCarried by road\n"
_VIEW = {
    "name": "doctor",
    "columns": {
        "reference": {"description": "The delivery note's reference", "type": "text"},
        "carriage": {"description": "How the goods were carried", "choices": ["road", "rail", "sea"]},
    },
}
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


def diagnose(endpoint: Endpoint, on_progress: OnProgress | None = None) -> list[Finding]:
    """Sends none of the user's documents. A run can work unless some finding's level is `error`."""
    with Caller(endpoints=[endpoint], on_progress=on_progress) as caller:
        return list(_findings(caller, endpoint))


def _findings(caller: Caller, endpoint: Endpoint) -> Iterator[Finding]:
    question = _question(endpoint)
    started = time.monotonic()
    [reply] = caller.ask([question])
    client = caller.channel(endpoint).client
    if caller.stopped or client is None:
        yield Finding("connection", "error", reply.detail)
        return
    seconds = time.monotonic() - started
    yield Finding("connection", "ok", f"{endpoint.destination} answered in {seconds:.1f} s, start-up included.")
    if reply.data is None:
        yield Finding("output", "error", _why(reply, "No usable answer", "Try another model."))
        return
    yield from _dialect(endpoint, client.dialect)
    if is_graded(endpoint):
        yield from _grading(endpoint, caller)
    elif _is_right(reply):
        yield Finding("reading", "ok", "It copied a value from the sample.")
    else:
        yield Finding("reading", "warn", "It misread the sample. Expect many cells in review, or try a larger model.")
    if not endpoint.embedded:
        if not client.counts_tokens:
            yield Finding("usage", "warn", "It reports no token counts: they are estimated, and truncation is unseen.")
        yield _context(caller, question)
    if endpoint.traits.sees_pictures and not caller.stopped:
        yield _pictures(caller, question)


def _grading(endpoint: Endpoint, caller: Caller) -> Iterator[Finding]:
    """Always afresh, since a server may have been given other weights under the same name."""
    grade = graded_now(endpoint, caller)
    if grade is None:
        yield Finding("reading", "error", f"It could not be graded. {caller.stopped or caller.postponed}")
        return
    yield Finding("reading", "ok" if grade.reads else "warn", reading_verdict(grade))
    if grade.reads:
        yield Finding("captions", "ok" if grade.judges else "warn", captions_verdict(grade))


def _question(endpoint: Endpoint) -> Question:
    view = compile_view(load_view(_VIEW)).view
    survey = Survey(view, parse(_SAMPLE.encode()))
    read = read_short if endpoint.traits.small else read_blind
    return read(Request(survey, endpoint.traits, view.columns))[0].question


def _dialect(endpoint: Endpoint, dialect: Dialect) -> Iterator[Finding]:
    if dialect.output == endpoint.output:
        yield Finding("output", "ok", _OUTPUTS[dialect.output])
    else:
        advice = f'Set output = "{dialect.output}" in the config file to save finding this out on each run.'
        yield Finding("output", "warn", f"{_OUTPUTS[dialect.output]} {advice}")
    if dialect.temperature is not Temperature.SENT:
        yield Finding("temperature", "warn", "It refuses temperature 0, so its answers may vary.")
    if dialect.cap:
        yield Finding("replies", "ok", f"It allows a reply {dialect.cap:,} tokens, and is asked for no more.")
    if dialect.thinking_tokens:
        yield Finding("reasoning", "ok", "It may reason before it answers, and is allowed more tokens for that.")


def _context(caller: Caller, question: Question) -> Finding:
    """The value comes first, which is the part that servers drop."""
    context_tokens = question.model.context_tokens
    size = min(_LONGEST_PROBE, context_tokens * 3 // 4)
    padded = question.prompt + "\n" + _FILLER * (size // estimate_tokens(_FILLER))
    [reply] = caller.ask([replace(question, prompt=padded)])
    prompt = f"a prompt of about {size:,} tokens"
    if _is_right(reply):
        return Finding("context", "ok", f"It read {prompt} (context_tokens is {context_tokens:,}).")
    return Finding("context", "warn", _why(reply, f"It failed on {prompt}", "Try a lower context_tokens."))


def _pictures(caller: Caller, question: Question) -> Finding:
    """The reference is taken out of the text, so that only the picture can give it."""
    prompt = question.prompt.replace(REFERENCE, "(see the picture)")
    [reply] = caller.ask([replace(question, prompt=prompt, pictures=(_picture(),))])
    if _is_right(reply):
        return Finding("pictures", "ok", "It read a value from a picture.")
    if reply.fault is Fault.NO_PICTURES:
        return Finding("pictures", "warn", f"It takes no pictures ({reply.detail}), so it gets scans as text only.")
    return Finding("pictures", "warn", _why(reply, "It did not read a picture", "Consider --no-pictures."))


def _picture() -> bytes:
    page = Image.new("RGB", (800, 600), "white")
    ImageDraw.Draw(page).multiline_text((60, 60), _SAMPLE, fill="black", font_size=40)
    file = io.BytesIO()
    page.save(file, "JPEG")
    return file.getvalue()


def _why(reply: Reply, what: str, advice: str) -> str:
    if reply.fault is Fault.STOPPED:  # the detail has advice of its own
        return f"{what}. {reply.detail}"
    return f"{what}: {reply.detail.rstrip('.') or 'it missed the value'}. {advice}"


def _is_right(reply: Reply) -> bool:
    return REFERENCE in json.dumps((reply.data or {}).get("reference"))
