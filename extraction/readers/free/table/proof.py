"""Whether arithmetic on the page shows that a table was read whole and rightly."""

from __future__ import annotations

from decimal import Decimal

from extraction.page.kinds import kind_of
from extraction.page.sheet import Spot
from extraction.readers.candidates.candidate import LABELLED
from extraction.readers.candidates.captions import is_amount
from extraction.readers.candidates.sums import labelled_figures, leads_to_a_total
from extraction.readers.candidates.survey import Survey
from extraction.readers.candidates.vocabulary import caption_words, runs
from extraction.readers.candidates.wording import word_set
from extraction.readers.free.table.cutter import Table, multiplies, names_a_sum
from extraction.readers.free.table.rows import FIGURES
from extraction.schema.view import Column
from extraction.values.mention import Kind

_SUBTOTALS = word_set("sums.subtotals")


def equation_met(survey: Survey, column: Column, table: Table) -> str:
    """The view's rule that ties the table's sum to a labelled value, if one holds."""
    rows = {record.index for record in table.records}
    for rule in survey.view.rules:
        terms = sorted(rule.equation.terms, key=lambda term: term.field is None) if rule.equation else []
        if rule.equation and len(terms) == 2 and (terms[0].column, terms[0].field) == (column.name, table.key.name):
            for candidate in survey.candidates(survey.view.column(terms[1].column)):
                left = terms[0].coefficient * table.sum + terms[1].coefficient * Decimal(candidate.spot.value)
                met = table.sum and candidate.score >= LABELLED and abs(left) <= rule.equation.tolerance
                if met and candidate.spot.span.line not in rows and not _is_of_a_section(survey, table, candidate.spot):
                    return rule.text
    return ""


def sum_is_printed(survey: Survey, table: Table) -> bool:
    """Whether a line under the table calls its sum a sum. A further record may happen to equal that of one or two."""
    last = table.records[-1].index
    labelled = labelled_figures(survey, survey.view.columns)
    return any(
        table.sum
        and spot.span.line > last
        and Decimal(spot.value) == table.sum
        and (
            spot.span in labelled
            or names_a_sum(setting.beside)
            or not setting.beside
            or len(table.records) > 2
            or leads_to_a_total(survey, spot)
        )
        and not _is_of_a_section(survey, table, spot)
        for spot, setting in survey.captioned(Kind.NUMBER)
    )


def _is_of_a_section(survey: Survey, table: Table, total: Spot) -> bool:
    """Whether another subtotal follows this one, so that more of the table lies between them."""
    later = ((s, setting) for s, setting in survey.captioned(Kind.NUMBER) if s.span.line > total.span.line)
    subtotals = (s for s, setting in later if not _SUBTOTALS.isdisjoint(runs(caption_words(setting.beside))))
    return any(is_amount(spot) and Decimal(spot.value) != table.sum for spot in subtotals)


def has_roles(column: Column, table: Table) -> bool:
    """Whether there is evidence for every field, as a sum vouches only for the one that was added up."""
    if not all(record.texts for record in table.records) and any(kind_of(p) not in FIGURES for p in column.parts):
        return False
    if all(map(multiplies, table.records)):
        return True
    header = table.header
    if header is None or not all(heading.sure for heading in header.headings if heading.field):
        return False
    missed = len(header.fields) < len(column.parts) and len(header.headings) > len(header.fields)
    gaps = any(
        record.stray and len(record.figures) + len(record.texts) < len(header.fields) for record in table.records
    )
    filled = {name for record in table.records for name in (*record.figures, *record.texts)}
    return header.aligned and len(filled) == len(header.fields) and not missed and not gaps
