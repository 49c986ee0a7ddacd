"""What a run leaves on the screen: a compact table, why rows are held, the totals, and what to type next."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from rich.text import Text

from extraction.cli.terminal import brief, command_line, console, count, safe, say, styled, table
from extraction.core.records import Json, Status
from extraction.operations.run.batch import Report
from extraction.schema.view import Column, ColumnType, View
from extraction.store import listing
from extraction.store.database import Store
from extraction.store.listing import Selection

_ROWS = 20
_REASONS = 8
_CELL_WIDTH = 22
_FILE_WIDTH = 28


def show_run(store: Store, report: Report, out: Path | None, workspace: Path | None) -> None:
    if report.stopped and set(report.counts) == {Status.PENDING}:
        return  # nothing was settled, and the cause that follows is all there is to say
    shown, held = _first(store, report, _ROWS), _held(store, report)
    say()
    show_rows(report.edition.view, shown, len(report.intake.row_ids))
    _show_reasons(held, report.counts.get(Status.FAILED, 0) + report.counts.get(Status.REVIEW, 0))
    say()
    _show_totals(report)
    if out:
        say(f"Wrote {out}.")
    if report.counts.get(Status.PENDING):
        say("Next: repeat the same command to finish the pending rows.")
    elif shown:
        row = next((row for row in held if row["status"] == Status.REVIEW), (held or shown)[0])
        file = f"./{row['file']}" if row["file"].startswith("-") else row["file"]
        where = ["--workspace", str(workspace)] if workspace else []
        say(f"Next: {command_line('metaviews', 'explain', file, *where)}")


def show_round(store: Store, report: Report) -> None:
    """What `watch` says each time that some files have landed."""
    say()
    say(f"{datetime.now():%Y-%m-%d %H:%M:%S}", "dim")
    if report.worked:
        show_rows(report.edition.view, _first(store, report, _ROWS), len(report.intake.row_ids))
        _show_reasons(_held(store, report), sum(report.counts.get(s, 0) for s in (Status.FAILED, Status.REVIEW)))
    _show_totals(report)


def _first(store: Store, report: Report, limit: int, *statuses: Status) -> list[dict[str, Json]]:
    selection = Selection(report.intake.row_ids, statuses or None)
    chosen = listing.select(store, report.edition.view_id, selection, limit=limit)
    return list(listing.records(store, report.edition, chosen))


def _held(store: Store, report: Report) -> list[dict[str, Json]]:
    return [row for status in (Status.FAILED, Status.REVIEW) for row in _first(store, report, _REASONS, status)][
        :_REASONS
    ]


def show_rows(view: View, records: Sequence[dict[str, Json]], total: int) -> None:
    """As many columns as fit: required ones, amounts, the rest, and empty ones last. `?` marks review."""
    files = [_tail(safe(Path(row["file"]).name)) for row in records]
    texts = {column.name: [_cell(row, column) for row in records] for column in view.columns}
    room = console().width - max(map(len, ["file", *files])) - len("  duplicate")
    fitting = set()
    filled = {name for row in records for name, value in row["values"].items() if value is not None}
    for column in sorted(
        view.columns, key=lambda c: (not c.required, c.name not in filled, c.type != ColumnType.DECIMAL)
    ):
        width = 2 + max(text.cell_len for text in [styled(column.name), *texts[column.name]])
        if width <= room:
            room -= width
            fitting.add(column.name)
    columns = [column for column in view.columns if column.name in fitting]
    grid = table(["file", "status", *(column.name for column in columns)])
    for heading, column in zip(grid.columns[2:], columns, strict=True):
        heading.justify = "right" if column.type in (ColumnType.DECIMAL, ColumnType.INTEGER) else "left"
    for index, row in enumerate(records):
        grid.add_row(
            styled(files[index]), styled(row["status"], row["status"]), *(texts[c.name][index] for c in columns)
        )
    console().print(grid)
    left_out = ((total - len(records), "more row"), (len(view.columns) - len(columns), "more column"))
    if rest := " and ".join(count(number, noun) for number, noun in left_out if number):
        say(f"... {rest}", "dim")


def _tail(name: str) -> str:
    return name if len(name) <= _FILE_WIDTH else "…" + name[1 - _FILE_WIDTH :]


def _cell(row: dict[str, Json], column: Column) -> Text:
    status = row["cells"].get(column.name, {}).get("status", Status.PENDING)
    text = styled(brief(row["values"][column.name]), "" if status == Status.VERIFIED else status)
    text.truncate(_CELL_WIDTH, overflow="ellipsis")
    unsettled = status == Status.REVIEW or (status == Status.PENDING and row["values"][column.name] is not None)
    return text.append("?") if unsettled else text


def _show_reasons(held: Sequence[dict[str, Json]], total: int) -> None:
    if held:
        say()
    for row in held:
        reasons = _reasons(row)
        more = f" (+{len(reasons) - 1} more)" if len(reasons) > 1 else ""
        say(
            styled(row["status"].ljust(8), row["status"])
            + styled(f"{row['file']}: {''.join(reasons[:1])}{more}", "default")
        )
    if total > len(held):
        say(f"... {count(total - len(held), 'more row')} failed or in review", "dim")


def _reasons(row: dict[str, Json]) -> list[str]:
    """Each one once, however many cells it holds. A formula that waits for its operands is no further reason."""
    said = {problem["message"]: problem["message"] for problem in row["problems"]}
    for name, cell in row["cells"].items():
        if cell["status"] == Status.REVIEW and cell["problems"]:
            first = cell["problems"][0]
            if first["code"] != "operand_in_doubt" or not said:
                said.setdefault(first["message"], f"{name}: {first['message']}")
    return list(said.values())


def _show_totals(report: Report) -> None:
    intake, usage = report.intake, report.usage
    statuses = Text(", ").join(styled(f"{number:,} {status}", status) for status, number in report.counts.items())
    say(
        Text.assemble(
            f"{count(len(intake.row_ids), 'row')}: ", statuses, f". {count(report.repaired, 'cell')} repaired."
        )
    )
    cost = "" if report.cost is None else f", cost {report.cost:.4f}"
    took = f"{report.seconds:.1f} s" if report.seconds < 60 else timedelta(seconds=round(report.seconds))
    cached = f" ({usage.cached_tokens:,} cached)" if usage.cached_tokens else ""
    tokens = f"{usage.prompt_tokens:,} prompt{cached} and {usage.completion_tokens:,} completion tokens"
    say(f"{count(usage.calls, 'model call')}, {tokens}{cost}, in {took}.")
    if intake.moved:
        old, new = intake.moved[0]
        say(f"{count(len(intake.moved), 'file')} recognised as moved or renamed, such as {old} to {new}.")
    if intake.changed:
        say(f"{count(len(intake.changed), 'file')} changed and got a new version, such as {intake.changed[0]}.")
    if report.rejudged and not report.upgrade.rows:
        say(f"The view has changed: {count(report.rejudged, 'row')} of other files judged again, without a model.")
    for line in intake.warnings():
        say(line, "yellow")
