"""What an endpoint accepts in a request, learned from what it refuses."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from extraction.core.records import Json
from extraction.models.failures import FORMAT, NO_ROUTE, is_about_the_cap
from extraction.models.providers import Output

_PLAINER: dict[Output, Output] = {"schema": "json", "schema+prompt": "json", "tools": "json", "json": "text"}
THINKING_TOKENS = (8192, 32_768)
"""What a model may spend on reasoning: at first, and once that has proved too little."""
SMALLEST_CAP = 512
"""No server allows less for a reply, so a smaller number in a refusal means something else."""
_NUMBER = re.compile(r"(?<![\w.-])\d+(?![\w-])")


class Temperature(Enum):
    SENT = auto()
    SUSPECTED = auto()
    """Left out to see whether it is what an unexplained refusal meant."""
    REFUSED = auto()


@dataclass(frozen=True, slots=True)
class Dialect:
    output: Output
    thinking_tokens: int = 0
    """Allowed beside the answer, for a model that reasons first."""
    temperature: Temperature = Temperature.SENT
    limit_name: str = "max_tokens"
    cap: int | None = None
    """The most tokens that the server allows a reply."""
    knows_store: bool = True
    """Azure's older API versions refuse the `store` field."""

    def limit(self, answer_tokens: int, room: int) -> int:
        """The tokens to allow a reply. `room` is what the prompt leaves of the context."""
        wanted = max(answer_tokens, min(answer_tokens + self.thinking_tokens, room))
        return min(wanted, self.cap or wanted)

    def sampling(self, limit: int) -> dict[str, Json]:
        return {self.limit_name: limit} | ({"temperature": 0} if self.temperature is Temperature.SENT else {})

    def thinking_longer(self) -> Dialect:
        more = (tokens for tokens in THINKING_TOKENS if tokens > self.thinking_tokens)
        return replace(self, thinking_tokens=next(more, self.thinking_tokens))

    def after_refusal(self, message: str, limit: int, guess: bool) -> Dialect | None:
        """What to try next. With `guess`, a refusal that names nothing is put down to the output format."""
        text = message.lower()
        if is_about_the_cap(text):
            return replace(self, cap=_cap_in(text, limit)) if limit > SMALLEST_CAP else None
        if "max_completion_tokens" in text and self.limit_name == "max_tokens":
            thinking_tokens = self.thinking_tokens or THINKING_TOKENS[0]  # only reasoning models insist on that name
            return replace(self, limit_name="max_completion_tokens", thinking_tokens=thinking_tokens)
        if "temperature" in text and self.temperature is Temperature.SENT:
            return replace(self, temperature=Temperature.REFUSED)
        if re.search(r"\bstore\b", text) and self.knows_store:
            return replace(self, knows_store=False)
        if NO_ROUTE in text and self.temperature is Temperature.SENT:  # the schema is worth more, so it goes last
            return replace(self, temperature=Temperature.SUSPECTED)
        if self.output in _PLAINER and (guess or NO_ROUTE in text or FORMAT.search(text)):
            temperature = Temperature.SENT if self.temperature is Temperature.SUSPECTED else self.temperature
            return replace(self, output=_PLAINER[self.output], temperature=temperature)
        return None


def _cap_in(refusal: str, limit: int) -> int:
    """The cap that a refusal names; failing that, half of what was refused."""
    named = [number for number in map(int, _NUMBER.findall(refusal)) if SMALLEST_CAP <= number < limit]
    # Gemini names the first number that is too high: "from 1 (inclusive) to 8193 (exclusive)".
    return max(named) - ("exclusive" in refusal) if named else limit // 2
