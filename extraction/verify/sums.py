"""What a view's equations show of a row's chosen values, beyond whether they hold."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.core.records import Critique, Json, Witness
from extraction.page.kinds import identity, kind_of
from extraction.schema.view import Column, Equation, Rule, Shape, Term, View
from extraction.values.mention import Kind
from extraction.verify.proposals import Proposal


@dataclass(slots=True)
class Shown:
    """By column."""

    witnesses: dict[str, set[Witness]] = field(default_factory=dict)
    doubts: dict[str, list[Critique]] = field(default_factory=dict)


def shown_by_sums(
    view: View, values: Mapping[str, Json], chosen: Mapping[str, Proposal], proposed: Mapping[str, Sequence[Proposal]]
) -> Shown:
    """A chosen value need not be its cell's first proposal: a repair may have put another in its place."""
    shown = Shown()
    for rule in view.rules:
        if not rule.equation:
            continue
        amounts = [_amount(term, values.get(term.column)) for term in rule.equation.terms]
        doubts = [*_missing(rule, rule.equation, amounts), *_circular(rule, chosen)]
        for doubt in doubts:
            shown.doubts.setdefault(doubt.column or "", []).append(doubt)
        if not doubts and all(amounts):
            for name, witness in _vouched(rule.equation, amounts, chosen):
                if _fields_are_sure(view.column(name), chosen[name], proposed[name]):
                    shown.witnesses.setdefault(name, set()).add(witness)
    return shown


def _fields_are_sure(column: Column, chosen: Proposal, found: Sequence[Proposal]) -> bool:
    """A sum cannot tell a list's quantities from its prices. A reader of the page must have put each in its place."""
    parts = [part for part in column.parts if kind_of(part) is Kind.NUMBER]
    if column.shape is not Shape.RECORDS or len(parts) < 2:
        return True

    def figures(proposal: Proposal) -> list[list[Hashable]]:
        return [[identity(part, entry[part.name]) for part in parts] for entry in proposal.value or ()]

    by_the_page = (proposal for proposal in found if any(reading.said is None for reading in proposal.readings))
    return figures(chosen) in map(figures, by_the_page)


def _amount(term: Term, value: Json) -> Decimal | None:
    if value is None:
        return None
    figures = [entry.get(term.field) for entry in value] if isinstance(value, list) else [value]
    if isinstance(value, dict):
        figures = [value.get(term.field or "")]
    return term.coefficient * sum((Decimal(figure) for figure in figures if figure is not None), Decimal(0))


def _gap(amounts: list[Decimal | None]) -> Decimal:
    return sum((amount for amount in amounts if amount), Decimal(0))


def _missing(rule: Rule, equation: Equation, amounts: list[Decimal | None]) -> Iterator[Critique]:
    """A rule skips a row with an empty operand. But the others may show that it cannot be empty."""
    empty = [term for term, amount in zip(equation.terms, amounts, strict=True) if amount is None]
    if rule.level == "error" and len(empty) == 1 and len(amounts) > 2 and abs(_gap(amounts)) > equation.tolerance:
        others = " and ".join(term.column for term in equation.terms if term is not empty[0])
        message = f"it is empty, but {others} leave {abs(_gap(amounts))} unaccounted for"
        yield Critique("missing_operand", message, empty[0].column)


def _circular(rule: Rule, chosen: Mapping[str, Proposal]) -> Iterator[Critique]:
    """A value that is worked out from the rule's other operands would pass it whatever the document says."""
    for name in rule.operands:
        if name not in chosen or not all(r.derivation and not isinstance(r.value, list) for r in chosen[name].readings):
            continue
        for other in rule.operands:
            theirs = {span for r in chosen[other].readings for span in r.spans} if other in chosen else set()
            if other != name and any(mine.overlaps(span) for mine in chosen[name].lead.spans for span in theirs):
                message = f"it is not printed, and was worked out from {other}, which a rule checks it against"
                yield Critique("not_printed", message, name)
                break


def _vouched(
    equation: Equation, amounts: list[Decimal | None], chosen: Mapping[str, Proposal]
) -> Iterator[tuple[str, Witness]]:
    gap = abs(_gap(amounts))
    places = [chosen[term.column].lead.spans for term in equation.terms if term.column in chosen]
    if len(set(places)) < len(equation.terms):  # one print, or a person's value, checks nothing
        return
    for term in equation.terms:
        if term.field and gap <= equation.tolerance:
            yield term.column, Witness.EQUATION
        elif not gap and len(equation.terms) > 2 and not _holds_otherwise(equation, chosen):
            yield term.column, Witness.EXACT_SUM  # of three or more, since two equal figures could be misread alike


def _holds_otherwise(equation: Equation, chosen: Mapping[str, Proposal]) -> bool:
    """Whether a second transcription's figures add up too, so that the sum does not choose between the two."""
    leads = [(term, chosen[term.column].lead) for term in equation.terms]
    theirs = [_amount(term, lead.other or lead.value) for term, lead in leads]
    return any(lead.other for _, lead in leads) and not _gap(theirs)
