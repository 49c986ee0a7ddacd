"""Judges what the loop never sees: the limits of formula columns, and the rules that read a formula or a lookup.

These are the same tests that the view's pandera schema is made of. They run here without it, because rows are
committed one at a time, and pandera takes as long over one row as over many thousands.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache

from extraction.core.records import Json
from extraction.schema.computed.working import OVERFLOWS, frame_of
from extraction.schema.frames import shown
from extraction.schema.rules.expressions import Expressions
from extraction.schema.view import Column, Rule, View
from extraction.verify.checks import Test, tests_of
from extraction.verify.messages import Explainer
from extraction.verify.validate import Failure


def failures_of(view: View, scope: tuple[Column, ...], values: Mapping[str, Json]) -> Iterator[Failure]:
    """`scope` is the view's columns, and a record for each named lookup."""
    rules = tuple(rule for rule in view.rules if not view.computed.keys().isdisjoint(rule.operands))
    for test, explainer in _tests(scope, rules, date.today()):
        if message := _complaint(test, explainer, scope, values):
            yield Failure(test.code, message, test.columns, test.rule.level if test.rule else "error", rule=test.rule)


@lru_cache(maxsize=32)
def _tests(scope: tuple[Column, ...], rules: tuple[Rule, ...], today: date) -> list[tuple[Test, Explainer | None]]:
    expressions = Expressions(scope, today)
    tests = tests_of([column for column in scope if column.formula], rules, expressions)
    return [(test, Explainer(test.rule, expressions) if test.rule else None) for test in tests]


def _complaint(
    test: Test, explainer: Explainer | None, scope: tuple[Column, ...], values: Mapping[str, Json]
) -> str | None:
    frame = frame_of([column for column in scope if column.name in test.columns], [values])
    try:
        if frame.select(test.passes).item() is not False:
            return None
        if explainer:
            return explainer.messages(frame)[0]
    except OVERFLOWS:
        return f"{test.title} cannot be worked out, because its numbers are too large"
    name = test.columns[0]
    if test.code == "required":
        return f"{name} is required, but is empty"
    return f"{name} is {shown(values[name])}, {test.complaint}"
