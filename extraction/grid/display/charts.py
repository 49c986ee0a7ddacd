"""A tally as bar charts, ready to draw or to print."""

from __future__ import annotations

from typing import NamedTuple

from extraction.core.records import Status
from extraction.grid.display.palette import PALETTE
from extraction.grid.display.tally import Tally
from extraction.grid.wording import count

_MAX_FAILURES = 15
_GREEN, _AMBER = PALETTE[Status.VERIFIED].ink, PALETTE[Status.REVIEW].ink
_QUESTIONS = {
    "model": "first reading",
    "second": "second opinion",
    "about": "kind of document",
    "focus": "focused re-reading",
    "wide": "wider re-reading",
    "record": "one record re-read",
    "choice": "choice among candidates",
}


class Bar(NamedTuple):
    label: str
    parts: tuple[int, ...]
    """One number for each of the chart's series."""
    text: str


class Chart(NamedTuple):
    title: str
    remark: str
    series: dict[str, str]
    """Each series' colour, by its name."""
    bars: list[Bar]

    @property
    def longest(self) -> int:
        return max([1, *(sum(bar.parts) for bar in self.bars)])

    def __str__(self) -> str:
        return "\n".join([f"{self.title}: {self.remark}", *(f"  {bar.label}: {bar.text}" for bar in self.bars)])


def charts(tally: Tally) -> list[Chart]:
    return [_passing(tally), _failures(tally), _tokens(tally)]


def _passing(tally: Tally) -> Chart:
    total = tally.cells.total()
    bars = [
        Bar(
            f"re-extraction {attempt}" if attempt else "first reading",
            (passing, total - passing),
            f"{passing:,} ({100 * passing // total}%)",  # rounded down, so that 100% means all
        )
        for attempt, passing in enumerate(tally.passing if total else ())
    ]
    statuses = ", ".join(f"{tally.cells[status]:,} {status}" for status in Status if tally.cells[status])
    remark = f"{count(total, 'cell')}: {statuses}." if total else "No cell has been read."
    return Chart("Cells passing by attempt", remark, {"verified": _GREEN, "not verified": "#d5d9de"}, bars)


def _failures(tally: Tally) -> Chart:
    met = sorted((tally.standing + tally.cleared).items(), key=lambda found: (-found[1], found[0]))
    bars = [_failure(" · ".join(key), tally.cleared[key], tally.standing[key]) for key, _ in met[:_MAX_FAILURES]]
    remark = f"{tally.cleared.total():,} cleared, {tally.standing.total():,} standing." if met else "None."
    if len(met) > len(bars):
        remark += f" The {len(bars)} commonest of {len(met)} kinds are shown."
    return Chart("Failures by column and code", remark, {"cleared": "#8fbfa0", "standing": _AMBER}, bars)


def _failure(label: str, cleared: int, standing: int) -> Bar:
    numbers = (f"{number:,} {word}" for number, word in ((cleared, "cleared"), (standing, "standing")) if number)
    return Bar(label, (cleared, standing), ", ".join(numbers))


def _tokens(tally: Tally) -> Chart:
    bars = [
        Bar(
            _QUESTIONS.get(purpose, purpose),
            (usage.prompt_tokens, usage.completion_tokens),
            f"{usage.prompt_tokens + usage.completion_tokens:,} in {count(usage.calls, 'call')}",
        )
        for purpose, usage in tally.tokens.items()
    ]
    all_told = tally.usage
    remark = f"{all_told.prompt_tokens:,} prompt and {all_told.completion_tokens:,} completion."
    return Chart(
        "Tokens", remark if bars else "No model was asked.", {"prompt": "#93b4e8", "completion": "#1d4ed8"}, bars
    )
