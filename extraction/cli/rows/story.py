"""How a row and its cells came to be, in words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.text import Text

from extraction.cli.terminal import brief, count, say, styled
from extraction.core.records import Answer, Cell, Critique, Evidence, Reading
from extraction.operations.holds.approvals import PERSON
from extraction.store import listing, rows
from extraction.store.database import Store
from extraction.store.rows import Head, Version
from extraction.store.views import Edition


def tell(store: Store, edition: Edition, head: Head, column: str | None) -> None:
    (record,) = listing.records(store, edition, [head.id])
    say(
        Text.assemble(
            styled(record["file"], "bold"), styled(f" in {edition.view.name}: "), styled(head.status, head.status)
        )
    )
    for problem in record["problems"]:
        say(f"  ! {problem['message']} ({problem['code']})", "yellow")
    history = rows.versions(store, head.duplicate_of or head.id)
    if not history:
        say("  It has not been read yet. Repeat the run to finish it.")
        return
    row = history[-1].row
    if row.readings and column is None:
        say()
        say("Is it what the view is about?", "bold")
        _tell_readings(row.readings)
    for name in [column] if column else edition.keys.readings:
        if name in row.cells:
            _tell_cell(name, row.cells[name])
            _tell_versions(name, history)
    if row.usage.calls and column is None:
        say()
        tokens = row.usage.prompt_tokens + row.usage.completion_tokens
        say(f"{count(row.usage.calls, 'model call')}, {count(tokens, 'token')}.", "dim")


def _tell_cell(name: str, cell: Cell) -> None:
    say()
    support = f", supported by {cell.support}" if cell.support else ""
    confidence = "" if cell.confidence is None else f", confidence {cell.confidence:.2f}"
    value = styled(f" = {brief(cell.value)}  ")
    say(Text.assemble(styled(name, "bold"), value, styled(cell.status, cell.status), styled(support + confidence)))
    if isinstance(cell.value, list) and any(isinstance(entry, dict) for entry in cell.value):
        for number, entry in enumerate(cell.value, 1):
            say(f"    {number}. {brief(entry)}")
    if cell.derivation:
        say(f"  Worked out: {cell.derivation.working}")
    for finding in cell.findings:
        mark = "" if finding.answered else "open: "
        say(f"  {finding.part.capitalize()}: {mark}{finding.message}", "dim" if finding.answered else "yellow")
    _tell_readings(cell.readings)
    _tell_critiques("  !", cell.problems)


def _tell_readings(readings: Sequence[Reading]) -> None:
    for (by_person, attempt), group in groupby(sorted(readings, key=_turn), key=_turn):
        answers = list(group)
        say("  Approval" if by_person else f"  Re-extraction {attempt}" if attempt else "  First reading")
        lead = "    despite" if by_person else "    because"
        _tell_critiques(lead, dict.fromkeys(why for reading in answers for why in reading.prompted_by))
        for reading in answers:
            who = f"{reading.reader} ({reading.model})" if reading.model else reading.reader
            say(f"    {who}: {_answer(reading)}{f'; {reading.note}' if reading.note else ''}")
            _tell_critiques("      set aside:", filter(None, [reading.flaw]))


def _turn(reading: Reading) -> tuple[bool, int]:
    return reading.reader == PERSON, reading.attempt


def _answer(reading: Reading) -> str:
    if reading.answer != Answer.FOUND:
        return "not in the document" if reading.answer == Answer.ABSENT else "cannot tell"
    return brief(reading.said if reading.value is None else reading.value) + _place(reading.evidence)


def _place(evidence: Evidence | None) -> str:
    if evidence is None:
        return ""
    quote = evidence.quote if len(evidence.quote) <= 80 else evidence.quote[:79] + "…"
    return f', from "{quote}" on page {evidence.page}, line {evidence.line}'


def _tell_critiques(lead: str, critiques: Iterable[Critique]) -> None:
    for critique in critiques:
        say(f"{lead} {critique.message} ({critique.code})", "yellow")


def _tell_versions(name: str, history: Sequence[Version]) -> None:
    """The versions in which this cell changed, if there is more than one."""
    states = [(version, cell) for version in history if (cell := version.row.cells.get(name))]
    changes = [next(group) for _, group in groupby(states, key=lambda state: (state[1].value, state[1].status))]
    for version, cell in changes if len(changes) > 1 else ():
        cause = version.cause
        note = f" ({cause.note})" if cause.note else ""
        when = f"v{version.number} {version.at[:16].replace('T', ' ')} UTC"
        say(f"  {when}, {cause.action} by {cause.actor}: {brief(cell.value)}, {cell.status}{note}", "dim")
