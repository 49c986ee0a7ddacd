"""Whether arithmetic on the page shows that a table was read whole and rightly."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

from extraction.page.kinds import kind_of
from extraction.page.sheet import Spot
from extraction.readers.candidates.candidate import LABELLED
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.sums import labelled_figures, leads_to_a_total
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words, runs
from extraction.readers.candidates.wording import in_english, word_set
from extraction.readers.free.table.cutter import ROUNDING, names_a_sum
from extraction.readers.free.table.rows import TableLine
from extraction.readers.free.table.table import Table
from extraction.schema.view import Column
from extraction.values.mention import Kind

_SUBTOTALS = word_set("sums.subtotals")


class _Target(NamedTuple):
    """A rule that ties the sum of one field to another column."""

    rule: str
    field: str
    tolerance: Decimal
    figures: list[tuple[Decimal, Spot]]
    """That column's labelled figures, each with the sum that would meet the rule, in the order of those."""
    likeliest: Decimal | None
    """The sum that would meet it with the best labelled of them."""


class Sums:
    """The printed figures that a list's amounts may add up to."""

    def __init__(self, survey: Survey, column: Column) -> None:
        self._survey, self._column = survey, column

    def may_meet_a_rule(self, key: Column, total: Decimal) -> bool:
        return bool(total) and any(True for _ in self._equal_to(key, total))

    def rule_met(self, table: Table) -> str:
        """The view's rule that ties the table's sum to a labelled value, if one holds."""
        rows = {record.index for record in table.records}
        for rule, figure in self._equal_to(table.key, table.sum) if table.sum else ():
            if figure.span.line not in rows and not self._is_of_a_section(table, figure):
                return rule
        return ""

    def is_printed(self, table: Table) -> bool:
        """Whether a line under the table calls its sum a sum. A further record may equal that of one or two."""
        survey, last = self._survey, table.records[-1].index
        labelled = labelled_figures(survey, survey.view.columns)
        for spot, setting in survey.captioned(Kind.NUMBER) if table.sum else ():
            if spot.span.line <= last or Decimal(spot.value) != table.sum or self._is_of_a_section(table, spot):
                continue
            named = spot.span in labelled or names_a_sum(setting.beside) or not setting.beside
            if named or len(table.records) > 2 or leads_to_a_total(survey, spot):
                return True
        return False

    def bear_out(self, table: Table) -> bool:
        """Whether arithmetic shows that each figure is in its field. A column of taxes adds up to a printed sum too."""
        targets = [target for target in self._targets if target.field == table.key.name]
        if self._targets and not targets:
            return False
        is_the_value = not targets or any(abs(t.likeliest - table.sum) <= t.tolerance for t in targets if t.likeliest)
        meets_a_rule = is_the_value or bool(self.rule_met(table))
        return all(
            self._works_out(table, record, with_discounts=meets_a_rule)
            if len(_numbers(self._column, record)) > 2
            else is_the_value or (meets_a_rule and not record.stray)
            for record in table.records
        )

    def _works_out(self, table: Table, record: TableLine, with_discounts: bool) -> bool:
        """Whether two of a record's figures multiply to its amount, less a discount or plus another field."""
        factors = _numbers(self._column, record)
        if (amount := factors.pop(table.key.name, None)) is None:
            return False
        printed = self._survey.sheet.spots_in(Kind.NUMBER, record.index) if with_discounts else []
        for one, other in combinations(factors, 2):
            product, used = factors[one] * factors[other], [record.figures[n] for n in (one, other, table.key.name)]
            others = [abs(Decimal(spot.value)) for spot in printed if spot not in used]
            results = [product, *(product - off for off in others), *(product * (1 - off / 100) for off in others)]
            results += [product + more for more in factors.values()] if len(factors) > 2 else []
            if any(abs(result - amount) <= ROUNDING for result in results):
                return True
        return False

    def _equal_to(self, key: Column, total: Decimal) -> Iterator[tuple[str, Spot]]:
        for rule, field, tolerance, figures, _ in self._targets:
            start = bisect_left(figures, total - tolerance, key=lambda figure: figure[0])
            for wanted, spot in islice(figures, start, None) if field == key.name else ():
                if wanted > total + tolerance:
                    break
                yield rule, spot

    @cached_property
    def _targets(self) -> list[_Target]:
        targets = []
        for rule in self._survey.view.rules:
            terms = sorted(rule.equation.terms, key=lambda term: term.field is None) if rule.equation else []
            if rule.equation and len(terms) == 2 and terms[0].column == self._column.name and terms[0].field:
                added, other = terms
                candidates = self._survey.candidates(self._survey.view.column(other.column))
                ratio = -other.coefficient / added.coefficient
                figures = [(ratio * Decimal(c.spot.value), c.spot) for c in candidates if c.score >= LABELLED]
                tolerance = rule.equation.tolerance / abs(added.coefficient)
                likeliest = figures[0][0] if figures else None
                figures.sort(key=lambda figure: figure[0])
                targets.append(_Target(rule.text, terms[0].field, tolerance, figures, likeliest))
        return targets

    def _is_of_a_section(self, table: Table, total: Spot) -> bool:
        """Whether another subtotal follows this one, so that more of the table lies between them."""
        return any(line > total.span.line and value != table.sum for value, line in self._last_subtotals)

    @cached_property
    def _last_subtotals(self) -> list[tuple[Decimal, int]]:
        """The last two that differ, with their lines: one of them is unlike any given sum."""
        lines = {
            Decimal(spot.value): spot.span.line
            for spot, setting in self._survey.captioned(Kind.NUMBER)
            if is_amount(spot) and not _SUBTOTALS.isdisjoint(runs(in_english(caption_words(setting.beside))))
        }
        return sorted(lines.items(), key=lambda subtotal: subtotal[1])[-2:]


def _numbers(column: Column, record: TableLine) -> dict[str, Decimal]:
    """A record's numbers without their signs, which a credit prints on some of them only."""
    names = (part.name for part in column.parts if kind_of(part) is Kind.NUMBER and part.name in record.figures)
    return {name: abs(Decimal(record.figures[name].value)) for name in names}
