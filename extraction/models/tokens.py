"""Token counts without a tokenizer."""

import re

from extraction.models.question import Question

# Small models spend a token on each digit, sign and line break, and on most letters outside ASCII.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}| (?=\d)| {2,}|([-_=.*])\1{1,7}|[^ ]")
_PER_MESSAGE = 5
PICTURE_TOKENS = 1600
"""Providers scale a page down to between 250 and 1,600 tokens. Budgets take the top of that range."""
_FEWEST_PICTURE_TOKENS = 64


def estimate_tokens(text: str) -> int:
    """About what the embedded model would count. Hosted models, with larger vocabularies, count fewer."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return round(1.1 * len(_PIECE.findall(text))) + extra_bytes // 2


def prompt_tokens(question: Question) -> int:
    """An estimate for everything that is sent with a question."""
    written = sum(estimate_tokens(text) + _PER_MESSAGE for text in _texts(question))
    return written + PICTURE_TOKENS * len(question.pictures)


def was_truncated(question: Question, counted: int) -> bool:
    """Whether an endpoint that says it read `counted` tokens must have dropped part of the prompt."""
    if counted < 256:  # no context is this small: the endpoint does not really count
        return False
    fills_a_usual_context = any(abs(counted - 2**power) <= 2 for power in range(11, 18))
    return counted < _fewest_tokens(question) or (fills_a_usual_context and prompt_tokens(question) > 1.2 * counted)


def pictures_were_dropped(question: Question, counted: int) -> bool:
    """Whether the count leaves no room for the pictures: some gateways strip them for a model that reads only text."""
    return bool(question.pictures) and 0 < counted < _fewest_tokens(question)


def _fewest_tokens(question: Question) -> float:
    """What the most frugal tokenizer would count."""
    words = [word for text in _texts(question) for word in text.split()]
    written = min(1.25 * len(words), sum(len(word) + 1 for word in words) / 4) * 0.75
    return written + _FEWEST_PICTURE_TOKENS * len(question.pictures)


def _texts(question: Question) -> list[str]:
    return [question.system, *(text for example in question.examples for text in example), question.prompt]
