"""From a case's readings to its cells' statuses, and the reasons for them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from extraction.core.records import Answer, Cell, Critique, Json, Reading, Row, Status
from extraction.core.status import row_status
from extraction.loop.case import CRITIC, Case
from extraction.page.kinds import identity
from extraction.readers.model import about
from extraction.schema.view import Column, Mode
from extraction.verify.support import Proposal, objection

_HOLDS_EVERY_CELL = ("not_about", "several_documents", "gives_orders")


def doubts(case: Case, column: Column) -> list[Critique]:
    """What keeps a cell from being typed, on the page and corroborated. Rules are judged apart."""
    name, readings = column.name, case.readings[column.name]
    shown, chosen = case.shown(name), case.chosen.get(name)
    if column.mode is Mode.WRITTEN:
        return [] if shown else _flaws(readings)
    found = [*_unanswered(column, readings, chosen)]
    found += [r.flaw for r in readings if r.reader == "xml" and r.flaw and r is not shown]
    if shown and shown.value is not None:
        found += [r.flaw for r in readings if r.flaw and r.flaw.code == "not_printed" and r is not shown]
    if shown and shown.flaw:
        return [shown.flaw, *found]
    if chosen is None:
        return [*found, *(_flaws(readings) or [Critique("not_found", "no reader found a value", name)])]
    if other := objection(column, chosen, readings):
        message = f"{_who(chosen.lead)} gives {_told(chosen.value)}, but {_who(other)} gives {_told(other.value)}"
        found.append(_at(other, Critique("readers_disagree", message, name)))
    elif not chosen.corroborated:
        message = f"only {_who(chosen.lead)} gives {_told(chosen.value)}"
        found += [_at(chosen.lead, Critique("uncorroborated", message, name)), *_flaws(readings)]
    elif chosen.confidence < case.view.min_confidence:
        message = f"support of this kind ({chosen.support}) is right {chosen.confidence:.0%} of the time"
        found.append(
            _at(
                chosen.lead,
                Critique("low_confidence", f"{message}; the view asks for {case.view.min_confidence:.0%}", name),
            )
        )
    return found


def _flaws(readings: list[Reading]) -> list[Critique]:
    """What was wrong with the model's last answer."""
    return [reading.flaw for reading in [r for r in readings if r.model][-1:] if reading.flaw]


def _unanswered(column: Column, readings: list[Reading], chosen: Proposal | None) -> Iterator[Critique]:
    """A critic's doubt stands until a later reading comes to the value that is shown."""
    for at, reading in enumerate(readings):
        if reading.reader == CRITIC and reading.flaw:
            later = (r for r in readings[at:] if r.model and not r.flaw and r.answer is not Answer.CANNOT_TELL)
            if not (chosen and any(identity(column, r.value) == identity(column, chosen.value) for r in later)):
                yield reading.flaw


def _who(reading: Reading) -> str:
    return (
        "the model"
        if reading.model
        else "the embedded XML"
        if reading.reader == "xml"
        else f"the {reading.reader} reader"
    )


def _told(value: Json) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)[:120]


def _at(reading: Reading | None, critique: Critique) -> Critique:
    evidence = reading.evidence if reading else None
    return replace(critique, page=evidence.page, line=evidence.line) if evidence else critique


def breaches(case: Case, name: str) -> list[Critique]:
    """The failed rules and constraints that a cell takes part in."""
    failures = (failure for failure in case.failures if name in failure.columns)
    return [
        _at(case.shown(name), Critique(f.code, f.message, name, f.record, f.field, level=f.level)) for f in failures
    ]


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


def _cell(case: Case, column: Column, holds: list[Critique], gaps: bool) -> Cell:
    name = column.name
    if name in case.locked:
        return replace(case.locked[name], problems=tuple(breaches(case, name)))
    shown, chosen, readings = case.shown(name), case.chosen.get(name), case.readings[name]
    value = shown.value if shown else None
    problems = [*breaches(case, name), *doubts(case, column), *(replace(hold, column=name) for hold in holds)]
    if gaps and not problems and (value is None or column.shape):
        problems.append(Critique("partly_read", "the part that could not be read may hold more", name))
    if any(problem.level == "error" for problem in problems) or (case.stopped and not shown):
        status = Status.PENDING if case.stopped else Status.REVIEW
    else:
        status = Status.UNCHECKED if column.mode is Mode.WRITTEN else Status.VERIFIED
    backed = chosen if chosen and shown is chosen.lead and column.mode is not Mode.WRITTEN else None
    first = next((reading for reading in readings if reading.model), shown)
    return Cell(
        value,
        status,
        confidence=backed.confidence if backed else None,
        support=backed.support if backed else None,
        reader=shown.reader if shown else None,
        evidence=shown.evidence if shown else None,
        problems=tuple(dict.fromkeys(problems)),
        first=first.value if first else None,
        attempts=case.attempts(name),
        readings=tuple(readings),
    )
