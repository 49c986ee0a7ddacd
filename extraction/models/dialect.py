"""What an endpoint accepts in a request, learned from what it refuses."""

from __future__ import annotations

from dataclasses import dataclass, replace

from extraction.core.records import Json
from extraction.models.failures import FORMAT
from extraction.models.providers import Output

_PLAINER: dict[Output, Output] = {"schema": "json", "schema+prompt": "json", "tools": "json", "json": "text"}
_THINKING_TOKENS = 8192


@dataclass(frozen=True, slots=True)
class Dialect:
    output: Output
    temperature: bool = True
    limit_name: str = "max_tokens"
    thinks: bool = False
    """The model reasons before it answers, out of the same allowance of tokens."""

    def sampling(self, max_tokens: int, room: int) -> dict[str, Json]:
        """`room` is what the prompt leaves of the context."""
        limit = max(max_tokens, min(max_tokens + _THINKING_TOKENS, room)) if self.thinks else max_tokens
        return {self.limit_name: limit} | ({"temperature": 0} if self.temperature else {})

    def after_refusal(self, message: str, guess: bool) -> Dialect | None:
        """What to try next. With `guess`, a refusal that names nothing is put down to the output format."""
        text = message.lower()
        if "max_completion_tokens" in text and self.limit_name == "max_tokens":
            return replace(self, limit_name="max_completion_tokens", thinks=True)
        if "temperature" in text and self.temperature:
            return replace(self, temperature=False)
        if self.output in _PLAINER and (guess or FORMAT.search(text)):
            return replace(self, output=_PLAINER[self.output])
        if "requested parameters" in text and self.temperature:
            return replace(self, temperature=False)
        return None
