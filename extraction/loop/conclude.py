"""From a case's verdicts to its row."""

from __future__ import annotations

from dataclasses import replace

from extraction.core.records import Answer, Cell, Critique, Reading, Row, Status, Witness
from extraction.core.status import has_error, row_status
from extraction.loop.case import Case
from extraction.readers.model import about
from extraction.readers.model.grounding import is_unusable
from extraction.readers.registry import named
from extraction.schema.view import Column, Mode

_HOLDS_EVERY_CELL = ("not_about", "several_documents", "gives_orders")


def row_problems(case: Case) -> list[Critique]:
    survey, wanted = case.survey, case.view.about
    found = [Critique("partly_read", gap) for gap in survey.sheet.document.gaps]
    for line in survey.sheet.orders[:1]:
        message = f'the document gives orders to its reader: "{line.text[:100]}"'
        found.append(Critique("gives_orders", message, page=line.page, line=line.number))
    if not survey.sheet.lines:
        found.append(Critique("no_text", "no text could be read in the document"))
    elif wanted:
        found += filter(None, [about.several(survey, wanted), _about_problem(case, wanted.description)])
    return found


def _about_problem(case: Case, description: str) -> Critique | None:
    if title := case.survey.title:
        line = case.survey.sheet.lines[title.phrase.span.line]
        message = f'it is headed "{title.phrase.text[:60]}", and the view is about {description}'
        return None if title.fits else Critique("not_about", message, page=line.page, line=line.number)
    answers = [reading.value for reading in case.about if reading.answer is Answer.FOUND and not reading.weak]
    if answers:
        return None if answers[-1] else Critique("not_about", f"the model finds that this is not {description}")
    return Critique("about_unknown", f"no heading shows that this is {description}; `about` can list `titles`")


def conclude(case: Case) -> Row:
    problems = row_problems(case)
    holds = [problem for problem in problems if problem.code in _HOLDS_EVERY_CELL]
    cells = {column.name: _cell(case, column, holds, gaps=bool(case.job.document.gaps)) for column in case.view.columns}
    blocking = [column.name for column in case.view.columns if column.blocking]
    status = row_status(case.job.prior.status, cells, blocking, problems, unfinished=case.stopped)
    return Row(status, cells, tuple(problems), case.usage, tuple(case.about))


def _seems_blank(case: Case) -> bool:
    """A form that lost its entries, or a scan too faint to read, shows no cell to be truly empty."""
    required = [column.name for column in case.view.columns if column.required]
    missing = [name for name in required if any(breach.code == "required" for breach in case.breaches(name))]
    return len(missing) > max(len(required) / 2, 1)


def _cell(case: Case, column: Column, holds: list[Critique], gaps: bool) -> Cell:
    name = column.name
    if name in case.locked:
        return replace(case.locked[name], problems=tuple(case.breaches(name)))
    verdict, readings = case.verdicts[name], case.readings[name]
    shown = verdict.shown or Reading("", Answer.CANNOT_TELL)
    problems = [*case.breaches(name), *verdict.doubts, *(replace(hold, column=name) for hold in holds)]
    is_empty = shown.value is None or (name in case.chosen and case.chosen[name].is_empty)
    if gaps and not problems and (is_empty or column.shape):
        problems.append(Critique("partly_read", "the part that could not be read may hold more", name))
    if is_empty and not problems and _seems_blank(case):
        problems.append(Critique("not_found", "most required values were not found either", name))
    if has_error(problems):
        status = Status.PENDING if case.stopped else Status.REVIEW
    else:
        status = Status.UNCHECKED if column.mode is Mode.WRITTEN else Status.VERIFIED
    by_models = (r for r in readings if Witness.MODEL in named(r.reader).witnesses and not is_unusable(r))
    return Cell(
        shown.value,
        status,
        confidence=verdict.confidence,
        support=verdict.support,
        reader=shown.reader or None,
        evidence=shown.evidence,
        problems=tuple(dict.fromkeys(problems)),
        first=next(by_models, shown).value,
        attempts=case.attempts(name),
        readings=tuple(readings),
        findings=verdict.findings,
        derivation=shown.derivation,
        other=verdict.other,
    )
