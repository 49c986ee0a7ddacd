"""What `eval` prints."""

from __future__ import annotations

import json
from dataclasses import asdict

from extraction.cli.terminal import brief, console, count, say, styled, table
from extraction.core.records import Json, Status
from extraction.operations.quality.evaluate import Evaluation, Mistake, Score, same

_MISTAKES = 50


def show(made: Evaluation) -> None:
    _show_mistakes(made)
    scores = table(["column", "cells", "accuracy", "first", "fixed", "broken", "verified", "silent"])
    for column in scores.columns[1:]:
        column.justify = "right"
    for name, score in [*made.columns.items(), ("all", made.total)]:
        right, first, verified = (f"{n / (score.cells or 1):.1%}" for n in (score.right, score.first, score.verified))
        figures = (name, score.cells, right, first, score.fixed, score.broken, verified)
        scores.add_row(*map(styled, figures), styled(score.silent, "red" if score.silent else ""))
    console().print(scores)
    total, report = made.total, made.report
    say()
    say(f"{count(len(report.intake.row_ids), 'document')}, {report.counts.get(Status.VERIFIED, 0):,} verified whole.")
    if made.rows_silent:
        say(f"{count(made.rows_silent, 'row')} verified whole with a wrong cell.", "red")
    if total.verified:
        wrong = f"{total.silent:,} of {count(total.verified, 'verified cell')} wrong"
        say(f"Silent errors: {wrong}. With 95% confidence the rate is under {total.silent_bound:.1%}.")
    tokens = report.usage.prompt_tokens + report.usage.completion_tokens
    say(f"This run made {count(report.usage.calls, 'model call')} ({tokens:,} tokens) in {report.seconds:.1f} s.")
    if made.decided:
        say(f"Not scored: {count(made.decided, 'cell')} that a person has decided.", "yellow")
    for names, why in ((made.missing, "not among the documents"), (made.ignored, "not a column of the view")):
        if names:
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            say(f"Not scored, as {why}: {', '.join(names[:5])}{more}.", "yellow")


def _show_mistakes(made: Evaluation) -> None:
    if not made.mistakes:
        return
    listed = table(["mistake", "file", "column", "read", "expected"])
    for mistake in made.mistakes[:_MISTAKES]:
        silent = mistake.status == Status.VERIFIED
        kind = styled("silent", "red") if silent else styled(mistake.status, mistake.status)
        column, *values = _difference(made, mistake)
        listed.add_row(kind, styled(mistake.file), styled(column), *(styled(brief(value)) for value in values))
    console().print(listed)
    if len(made.mistakes) > _MISTAKES:
        say(f"... {count(len(made.mistakes) - _MISTAKES, 'more mistake')}; --json lists them all", "dim")
    say()


def _difference(made: Evaluation, mistake: Mistake) -> tuple[str, Json, Json]:
    """Of two lists of as many records, the first field in which they differ."""
    column, got, expected = made.report.edition.view.column(mistake.column), mistake.got, mistake.expected
    if column.parts and isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
        for number, (ours, theirs) in enumerate(zip(got, expected, strict=True), 1):
            for part in column.parts if isinstance(theirs, dict) else ():
                if part.name in theirs and not same(part, ours.get(part.name), theirs[part.name]):
                    return f"{column.name}[{number}].{part.name}", ours.get(part.name), theirs[part.name]
    return column.name, got, expected


def print_json(made: Evaluation) -> None:
    def figures(score: Score) -> dict[str, Json]:
        return asdict(score) | {"silent_bound": score.silent_bound}

    said = {
        "documents": len(made.report.intake.row_ids),
        "rows_verified": made.report.counts.get(Status.VERIFIED, 0),
        "rows_silent": made.rows_silent,
        "total": figures(made.total),
        "columns": {name: figures(score) for name, score in made.columns.items()},
        "mistakes": list(map(asdict, made.mistakes)),
        "not_scored": {"decided_cells": made.decided, "files": made.missing, "columns": made.ignored},
        "usage": asdict(made.report.usage),
    }
    print(json.dumps(said, indent=2))
