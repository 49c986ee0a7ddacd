"""Requests reworded for the embedded servers, where every token costs time, and their replies to a form."""

import json
import math
from typing import Any

from openai.types.chat import ChatCompletion

from extraction.models.embedded.form import Fields, grammar

_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def reworded(request: dict[str, Any], form: Fields | None) -> dict[str, Any]:
    # Otherwise a document that prints <|im_end|> would end its own turn.
    messages = [turn | {"content": turn["content"].replace("<|", "< |")} for turn in request["messages"]]
    # llama.cpp's own grammar lets the model spend half its output on fences and indents, and skips many patterns.
    schema = request["response_format"]["json_schema"]["schema"] | {"x-guidance": _COMPACT}
    body = {
        "grammar": grammar(form) if form else f"%llguidance {{}}\nstart: %json {json.dumps(schema)}",
        "chat_template_kwargs": {"enable_thinking": False},
    }
    kept = {name: value for name, value in request.items() if name != "response_format"}
    return kept | {"messages": messages, "extra_body": body}


def add_probability(completion: ChatCompletion) -> None:
    """Gives a reply to a form the shape of `Filled`. llama.cpp tells no probability, so its answers pass as sure."""
    choice = completion.choices[0]
    tokens = (choice.logprobs.content if choice.logprobs else None) or []
    text = choice.message.content or ""
    probabilities, line = [1.0] * (text.count("\n") + 1), 0
    for token in tokens:
        probabilities[line] *= math.exp(token.logprob)
        line += token.token.count("\n")
    choice.message.content = json.dumps({"text": text, "probabilities": [round(p, 4) for p in probabilities]})
