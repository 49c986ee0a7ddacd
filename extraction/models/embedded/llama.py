"""Requests reworded for the embedded server, where every token costs seconds."""

import json
from typing import Any

_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


class LlamaRequests:
    def __init__(self) -> None:
        self._prefix: list[dict[str, str]] = []

    def requests(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        """What to send, in order; the last one brings the answer."""
        # Otherwise a document that prints <|im_end|> would end its own turn.
        messages = [turn | {"content": turn["content"].replace("<|", "< |")} for turn in request["messages"]]
        # The server's own grammar lets the model spend half its output on fences and indents, and skips many patterns.
        schema = request["response_format"]["json_schema"]["schema"] | {"x-guidance": _COMPACT}
        grammar = f"%llguidance {{}}\nstart: %json {json.dumps(schema)}"
        asking = request | {"messages": messages, "extra_body": {"grammar": grammar}}
        del asking["response_format"]
        previous, self._prefix = self._prefix, messages[:-1]
        if not previous or previous == self._prefix:
            return [asking]
        # The server sets its last prompt aside when another kind arrives, but takes it back only if a quarter of it
        # is of use. So first cut it down to the instructions and examples, without the document.
        bare = [*previous, {"role": "user", "content": ""}]
        return [{"model": request["model"], "messages": bare, "max_tokens": 1, "extra_body": {"id_slot": 0}}, asking]
