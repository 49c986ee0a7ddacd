"""Accuracy and silent errors on a labelled corpus, for the product and for plain extraction.

    python -m benchmarks.accuracy CORPUS --scorer score.py --views FOLDER --sets invoices --arms plain product

docs/accuracy.md describes the corpus, the arms and the sample.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import runpy
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from benchmarks import plain
from benchmarks.replies import Replies
from extraction.core.bounds import upper_bound
from extraction.core.errors import DocumentError
from extraction.core.records import Row, Status
from extraction.documents import codec
from extraction.documents.document import Document
from extraction.documents.parse import PARSER_VERSION, parse
from extraction.loop.job import Job, Models
from extraction.loop.knowledge import Knowledge
from extraction.loop.settle import settle
from extraction.models.caller import Caller
from extraction.models.question import Traits
from extraction.models.settings import resolve_models
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from extraction.schema.view import View

BUILT_IN = {"invoices": "invoices", "einvoice": "invoices", "hard": "invoices", "ndas": "contracts"}
ARMS = ("plain", "retry", "product", "no-model")


def sample(folder: Path, size: int) -> list[Path]:
    """Evenly spaced files in name order; all of them where `size` is 0."""
    files = sorted((folder / "docs").iterdir())
    return [files[at * len(files) // size] for at in range(size)] if 0 < size < len(files) else files


def read(file: Path, cache: Path) -> tuple[str, Document | None]:
    data = file.read_bytes()
    subject = hashlib.sha256(data).hexdigest()
    stored = cache / f"{subject}.{PARSER_VERSION}"
    try:
        if not stored.exists():
            stored.write_bytes(codec.dump(parse(data)))
    except DocumentError:
        return subject, None
    return subject, codec.load(stored.read_bytes())


def extract(
    arm: str, view: View, files: list[Path], cache: Path, model: Traits, replies: Replies
) -> Iterator[tuple[Row, float]]:
    """Each file's row, and its seconds less those for parsing, which every arm shares."""
    knowledge = Knowledge()
    for file in files:
        subject, document = read(file, cache)
        started = replies.clock()
        if document is None:
            row = Row(Status.FAILED)
        elif arm in ("plain", "retry"):
            row = plain.extract(view, document, model, replies.ask, retries=int(arm == "retry"))
        else:
            models = Models(replies.ask, model) if arm == "product" else None
            (outcome,) = settle(view, [Job(subject, document)], knowledge, models)
            row, knowledge = outcome.row, knowledge.taught([outcome.lesson])
        yield row, replies.clock() - started


def as_line(file: Path, row: Row) -> str:
    cells = {name: {"status": cell.status, "first": cell.first} for name, cell in row.cells.items()}
    values = {name: cell.value for name, cell in row.cells.items()}
    return json.dumps(
        {"file": file.name, "status": row.status, "values": values, "cells": cells, "usage": asdict(row.usage)}
    )


def summary(name: str, arm: str, totals: dict[str, int], seconds: float) -> str:
    n = Counter(totals)
    cells, documents = n["cells"] or 1, n["documents"] or 1
    line = (
        f"| {name} | {arm} | {n['documents']} | {n['right'] / cells:.1%} of {n['cells']} | {n['verified'] / cells:.1%}"
        f" | {n['rows_verified']} | {n['silent']} of {n['verified']} | {upper_bound(n['silent'], n['verified']):.1%}"
        f" | {(n['prompt_tokens'] + n['completion_tokens']) / documents:.0f} | {seconds / documents:.2f} |"
    )
    return line + (
        f" {n['cases_passed']} of {n['cases']} cases as expected, {n['cases_unsafe']} unsafe" if n["cases"] else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--scorer", type=Path, required=True, help="the corpus's score.py")
    parser.add_argument("--views", type=Path, required=True, help="the folder with adbuys.yaml and receipts.yaml")
    parser.add_argument("--sets", nargs="+", required=True)
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=["no-model"])
    parser.add_argument("--sample", type=int, default=0, help="documents a set; default all")
    parser.add_argument("--cache", type=Path, default=Path(".metaviews/benchmark"), help="replies, parses and grids")
    parser.add_argument("--stored-only", action="store_true", help="leave out documents that would need a new call")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    scorer = runpy.run_path(str(args.scorer))
    endpoint, _ = resolve_models(None, None, None)
    assert endpoint
    supports: dict[str, Counter[bool]] = defaultdict(Counter)
    print("| Set | Arm | Documents | Accuracy | Cells verified | Rows verified | Silent | Bound | Tokens | Seconds |")
    with ExitStack() as stack:
        caller = None if args.stored_only else stack.enter_context(Caller(endpoints=[endpoint]))
        replies = Replies(args.cache / "replies.jsonl", caller)
        for name in args.sets:
            source = BUILT_IN.get(name) or args.views / f"{'receipts' if name.startswith('receipt') else name}.yaml"
            view, files = compile_view(load_view(source)).view, sample(args.corpus / name, args.sample)
            truth = {case["file"]: case["truth"] for case in scorer["read_lines"](args.corpus / name / "truth.jsonl")}
            for arm in args.arms:
                rows = zip(files, extract(arm, view, files, args.cache, endpoint.traits, replies), strict=True)
                done = [(file, row, seconds) for file, (row, seconds) in rows if row.status is not Status.PENDING]
                grid = args.cache / f"{name}.{arm}.jsonl"
                grid.write_text("".join(as_line(file, row) + "\n" for file, row, _ in done), encoding="utf-8")
                totals = scorer["score"](args.corpus / name, grid)["totals"]
                print(summary(name, arm, totals, sum(seconds for *_, seconds in done)), flush=True)
                for file, row, _ in done if arm in ("product", "no-model") else ():
                    for column in truth[file.name].keys() & row.cells.keys():
                        cell = row.cells[column]
                        supports[cell.support or "none"][
                            scorer["same"](column, cell.value, truth[file.name][column])
                        ] += 1
    for support, counts in sorted(supports.items()):
        print(f"{support}: {counts[True]} of {counts.total()} right")


if __name__ == "__main__":
    main()
