"""What the commands that change one row share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.text import Text

from extraction.cli.terminal import brief, count, say, styled
from extraction.core.errors import UsageError
from extraction.core.records import Row, Status
from extraction.operations.addressing import path_of, row_of
from extraction.operations.review.decide import NoteNeeded
from extraction.store import feed, listing, rows
from extraction.store.database import Store
from extraction.store.rows import Head

_NAMED = 5


@contextmanager
def changing(workspace: Path | None, file: str, view: str | None) -> Iterator[tuple[Store, Head]]:
    """Find the row; afterwards, say what changed, what still holds it, and which other rows followed."""
    with Store(workspace) as store:
        _, head = row_of(store, file, view)
        before, cursor = rows.load(store, head), feed.newest_entry(store)
        try:
            yield store, head
        except NoteNeeded as error:
            raise UsageError(f'{error.args[0].removesuffix(".")}: --note "..."') from None
        now = rows.head(store, head.id) or head
        _show(path_of(store, head.id), now, before, rows.load(store, now))
        _show_others(store, head, cursor)


def _show(path: str, head: Head, before: Row, row: Row) -> None:
    say(
        Text.assemble(
            styled(f"{path}: "), styled(head.status, head.status), styled(f" (version {head.version})", "dim")
        )
    )
    for name, cell in row.cells.items():
        old = before.cells.get(name)
        moved = old is not None and old.value != cell.value
        if moved or (old and old.status != cell.status and row.status != Status.APPROVED):
            was = f"{brief(old.value)} -> " if old and moved else ""
            say(Text.assemble(styled(f"  {name}: {was}{brief(cell.value)}  "), styled(cell.status, cell.status)))
    if row.status == Status.REVIEW:
        reasons = {problem.message: [""] for problem in row.problems}
        for name, cell in row.cells.items():
            held = [problem.message for problem in cell.problems] if cell.status == Status.REVIEW else []
            for message in ["it was rejected"] if cell.status == Status.REJECTED else held:
                reasons.setdefault(message, []).append(name)
        for message, names in reasons.items():
            say(f"  ! {', '.join(names)}: {message}" if all(names) else f"  ! {message}", "yellow")


def _show_others(store: Store, head: Head, cursor: int) -> None:
    for action, why in (("row.offered", "of the same layout followed"), ("row.rechecked", "had a hold judged again")):
        found = [row_id for row_id in feed.rows_since(store, cursor, action) if row_id != head.id]
        if found:
            named = ", ".join(path_of(store, row_id) for row_id in found[:_NAMED])
            say(f"{count(len(found), 'other row')} {why}: {named}{', ...' if found[_NAMED:] else '.'}")
            if held := sum(other.status == Status.REVIEW for row_id in found if (other := rows.head(store, row_id))):
                say(f"  In review now: {held} of them.", "yellow")


def show_parts(store: Store, row_ids: list[int]) -> None:
    """A file's rows, after it has been split or joined."""
    for head in filter(None, (rows.head(store, row_id) for row_id in row_ids)):
        pages = f" ({listing.pages_told(head)})" if head.pages else ""
        say(Text.assemble(styled(f"{path_of(store, head.id)}{pages}: "), styled(head.status, head.status)))
    say("The rows that changed were read with no model. Run the file again to have a model read what is left.", "dim")
