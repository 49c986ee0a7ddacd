"""What an endpoint's error means: whom it concerns, and whether to try again."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from enum import Enum, auto


class Cause(Enum):
    UNREACHABLE = auto()
    PASSING = auto()
    """A 5xx or a dropped connection."""
    TIMEOUT = auto()
    BUSY = auto()
    KEY = auto()
    QUOTA = auto()
    NOT_FOUND = auto()
    TOO_LONG = auto()
    FILTERED = auto()
    REJECTED = auto()
    """The endpoint does not like something in the request."""


class CallError(Exception):
    """A request brought no completion."""

    def __init__(self, cause: Cause, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after


_QUOTA = re.compile(r"insufficient_quota|credit balance|insufficient (credits|funds|balance)|billing_hard_limit")
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|maximum model length|(prompt|input) is too long|too many (input )?tokens"
    r"|string_above_max_length|input token count|request too large"
)
_FILTERED = re.compile(r"content_filter|content[_ ](management )?policy|responsibleai|moderation|was flagged")
_BAD_KEY = re.compile(r"(invalid|incorrect)[_ ]api[_ ]key|api key not valid|pass a valid api key")
_LIMIT_NAME = re.compile(r"max_?(completion_?|output_?|new_?)?tokens")
_TOO_HIGH = re.compile(r"at most|less than|range|maximum|too (large|high|big)|exceed|limited|greater than|<=")
NO_ROUTE = "requested parameters"
"""In OpenRouter's 404 when no provider takes everything in the request. It does not say what is amiss."""
PICTURES = re.compile(r"image|multi-?modal|vision")
FORMAT = re.compile(r"response_format|json_schema|json_object|schema|grammar|structured output|tool_choice|\btools?\b")


def cause_of(status: int, body: str) -> Cause:
    text = body.lower()
    if status == 402 or _QUOTA.search(text):
        return Cause.QUOTA
    if status == 429 and "request too large" in text:  # larger than a whole minute's allowance
        return Cause.TOO_LONG
    if status in (429, 529):
        return Cause.BUSY
    if status != 413 and is_about_the_cap(text):
        return Cause.REJECTED
    if status == 413 or _TOO_LONG.search(text):
        return Cause.TOO_LONG
    if status in (400, 403, 422) and _FILTERED.search(text):
        return Cause.FILTERED
    if status in (401, 403, 407) or _BAD_KEY.search(text):
        return Cause.KEY
    if status == 404 and NO_ROUTE in text:
        return Cause.REJECTED
    if status in (404, 405, 410) or status < 400 or "model_not_found" in text:
        return Cause.NOT_FOUND
    if status in (408, 409) or (status >= 500 and not FORMAT.search(text)):
        return Cause.PASSING
    return Cause.REJECTED


def is_about_the_cap(text: str) -> bool:
    """Whether an error, in lower case, says that no reply may be as long as was allowed, whatever the prompt."""
    with_the_prompt = re.search(r"context length|input|prompt", text.replace("input should be", ""))
    return bool(_LIMIT_NAME.search(text) and _TOO_HIGH.search(text) and not with_the_prompt)


def counts_the_reply(error: CallError) -> bool:
    """Whether a request was too long with the room for its reply counted in."""
    return error.cause is Cause.TOO_LONG and bool(re.search(r"completion|output|max_(new_)?tokens", str(error)))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait, from any of the three ways in which endpoints say it."""
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        value = headers.get("retry-after", "")
        seconds = float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return None
    return max(0.0, seconds)
