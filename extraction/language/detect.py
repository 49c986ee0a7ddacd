"""Which languages a document is written in, as far as that decides how its dates and numbers are read."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, NamedTuple

from extraction.language import languages

_SAMPLE = 20_000
"""The opening characters are enough to tell."""
_ENOUGH = 3
"""Fewer different words than this may be a name or a product."""
_SHARE = 0.4
"""Neighbouring languages share words, so one counts only with this share of the leading language's."""


class Written(NamedTuple):
    codes: frozenset[str] = frozenset()
    date_order: str = ""
    """`dmy` or `ymd`, where the languages leave no doubt."""
    decimal_mark: str | None = None


def written_in(text: str, stated: str = "") -> Written:
    """`stated` is the language of the view's locale, which counts whatever the text shows."""
    text = text[:_SAMPLE].lower()
    words = set(re.findall(r"[^\W\d_]+", text))
    facts = _facts()
    hits = {code: len(words & telling) for code, telling in _telling().items()}
    enough = max(_ENOUGH, _SHARE * max(hits.values()))
    by_words = {code for code, count in hits.items() if count >= enough}
    scripts = {} if text.isascii() else {code: own["script"] for code, own in facts.items() if own.get("script")}
    by_script = {code for code, script in scripts.items() if len(set(re.findall(script, text))) >= _ENOUGH}
    # English beside Thai or Arabic is a translation for the reader abroad; the dates stay the country's.
    local = {code for code in by_script if facts[code].get("date_order") == "dmy"}
    orders = {facts[code].get("date_order", "") for code in local or by_words | by_script}
    marks = {facts[code].get("decimal_mark") for code in by_script} | {None for code in by_words if code != "en"}
    codes = frozenset(by_words | by_script | ({stated} & facts.keys()))
    return Written(codes, _only(orders) or "", _only(marks))


@cache
def _facts() -> dict[str, dict[str, Any]]:
    return {code: file.get("language", {}) for code, file in languages().items()}


@cache
def _telling() -> dict[str, frozenset[str]]:
    return {code: frozenset(own.get("telling", "").split()) for code, own in _facts().items()}


def _only(options: set[Any]) -> str | None:
    return next(iter(options)) if len(options) == 1 else None
