"""Accuracy and silent errors on a labelled corpus, scored by the product's own `eval`.

    python -m benchmarks.accuracy CORPUS --sets invoices scanned --half unseen --arms product no-model

A set is a folder with `docs/` and `truth.jsonl`. A line of truth may name its own `view`; otherwise the view is
`--view`, the set's `view.yaml` or `invoices`. docs/accuracy.md describes the corpus, the halves and the arms.
"""

from __future__ import annotations

import argparse
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks import plain
from benchmarks.replies import Replies
from extraction.core.errors import UsageError
from extraction.core.records import Status, Usage
from extraction.documents.parse import parse
from extraction.models.caller import Caller
from extraction.operations.files import sources
from extraction.operations.progress import Progress
from extraction.operations.quality.evaluate import Evaluation, Score, evaluate, same
from extraction.operations.quality.truth import read_truth
from extraction.operations.session import Options
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from extraction.store import rows
from extraction.store.database import Store
from tests.truthful import read_cases

ARMS = ("product", "no-model", "control", "plain", "retry")
_MODELS = {"no-model": "none", "control": "embedded/135m"}
"""The control is a model too small to read. It must get nothing verified that no model would not."""
_HEAD = (
    "| Set | Arm | Documents | Cells | Right | Verified | Wrong among verified | 95% bound | Fixed / broke "
    "| Rows verified (with a wrong cell) | Calls a document | Tokens a document |"
)


@dataclass
class Tally:
    score: Score = field(default_factory=Score)
    documents: int = 0
    rows_verified: int = 0
    rows_silent: int = 0
    usage: Usage = field(default_factory=Usage)
    supports: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """Verified cells by their kind of support, and whether they were right."""

    def line(self, name: str, arm: str) -> str:
        score, cells, documents = self.score, self.score.cells or 1, self.documents or 1
        return (
            f"| {name} | {arm} | {self.documents} | {score.cells} | {score.right / cells:.1%} "
            f"| {score.verified / cells:.1%} | {score.silent} of {score.verified} | {score.silent_bound:.1%} "
            f"| {score.fixed} / {score.broken} | {self.rows_verified} ({self.rows_silent}) "
            f"| {self.usage.calls / documents:.1f} "
            f"| {(self.usage.prompt_tokens + self.usage.completion_tokens) / documents:.0f} |"
        )


def half_of(file: str) -> str:
    """A scan falls in the same half as the document that it was made from."""
    stem = Path(file).stem.removeprefix("scan-")
    return "unseen" if hashlib.sha256(stem.encode()).digest()[0] % 2 else "tuned"


def chosen(folder: Path, half: str, size: int) -> list[dict]:
    """The labels of one half's files, or of `size` of those, evenly spaced in name order."""
    cases = [case for case in read_cases(folder / "truth.jsonl") if half in ("both", half_of(case["file"]))]
    files = sorted({case["file"] for case in cases})
    kept = {files[at * len(files) // size] for at in range(size)} if 0 < size < len(files) else set(files)
    return [case for case in cases if case["file"] in kept]


def by_view(folder: Path, cases: list[dict], view: str | None) -> dict[str, list[dict]]:
    own = folder / "view.yaml"
    usual = view or (str(own) if own.exists() else "invoices")
    grouped = defaultdict(list)
    for case in cases:
        grouped[str(folder / case["view"]) if "view" in case else usual].append(case)
    return grouped


def runs(grouped: dict[str, list[dict]], apart: bool) -> Iterator[tuple[str, str, list[dict]]]:
    """Each workspace's title, view and labels."""
    for view, cases in grouped.items():
        if not apart:
            yield Path(view).stem, view, cases
            continue
        for number, file in enumerate(sorted({case["file"] for case in cases})):
            yield f"{Path(view).stem}-{number}", view, [case for case in cases if case["file"] == file]


def write_labels(labels: Path, source: str, cases: list[dict]) -> None:
    """A label that is not of its column's type, such as "08/02" for a date, is named and left out."""
    view = compile_view(load_view(source)).view

    names = {column.name for column in view.columns}

    def is_typed(file: str, name: str, value: object) -> bool:
        labels.write_text(json.dumps({"file": file, "truth": {name: value}}), encoding="utf-8")
        try:
            read_truth(labels, view)
        except UsageError:
            print(f"  not scored: {file} {name}")
            return False
        return True

    kept = [
        c | {"truth": {n: v for n, v in c["truth"].items() if n in names and is_typed(c["file"], n, v)}} for c in cases
    ]
    labels.write_text("".join(json.dumps(case) + "\n" for case in kept), encoding="utf-8")


def run_product(tally: Tally, view: str, files: list[Path], labels: Path, options: Options) -> Evaluation:
    with Store(labels.with_suffix(""), create=True) as store:
        made = evaluate(
            store, load_view(view), sources.gather(store, list(map(str, files))), labels, options, Progress()
        )
        if made.report.stopped:
            raise SystemExit(str(made.report.stopped))
        for row_id in made.report.intake.row_ids:
            tally.usage += rows.load(store, rows.head(store, row_id)).usage
    tally.supports += made.supports
    tally.score += made.total
    tally.documents += len(made.report.intake.row_ids)
    tally.rows_verified += made.report.counts.get(Status.VERIFIED, 0)
    tally.rows_silent += made.rows_silent
    return made


def run_plain(tally: Tally, source: str, folder: Path, labels: Path, options: Options, retries: int) -> None:
    view, (endpoint, *_) = compile_view(load_view(source)).view, options.endpoints()
    with Caller(endpoints=[endpoint]) as caller:
        replies = Replies(labels.with_suffix(".replies"), caller)
        for label in read_truth(labels, view).labels:
            document = parse((folder / label.file.partition("#")[0]).read_bytes())
            row = plain.extract(view, document, endpoint.traits, replies.ask, retries)
            right = [same(view.column(name), row.cells[name].value, value) for name, value in label.values.items()]
            vouched = row.status is Status.VERIFIED
            tally.score += Score(
                len(right), sum(right), sum(right), 0, 0, vouched * len(right), vouched * right.count(False)
            )
            tally.documents += 1
            tally.rows_verified += vouched
            tally.rows_silent += vouched and not all(right)
            tally.usage += row.usage


def measure(asked: argparse.Namespace, name: str, arm: str) -> Tally:
    folder, tally = asked.corpus / name, Tally()
    options = Options(asked.model, config=asked.config)
    options = replace(options, model=_MODELS[arm], config=None) if arm in _MODELS else options
    for title, view, cases in runs(by_view(folder, chosen(folder, asked.half, asked.sample), asked.view), asked.apart):
        labels = asked.cache / f"{name}-{asked.half}-{arm}-{title}.jsonl"
        write_labels(labels, view, cases)
        if arm in ("plain", "retry"):
            run_plain(tally, view, folder / "docs", labels, options, retries=int(arm == "retry"))
            continue
        files = sorted({folder / "docs" / case["file"] for case in cases})
        made = run_product(tally, view, files, labels, options)
        for mistake in made.mistakes if asked.mistakes else ():
            print(f"  {mistake.status} {mistake.file} {mistake.column}: {mistake.got!r}, not {mistake.expected!r}")
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sets", nargs="+", required=True)
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=["no-model"])
    parser.add_argument("--half", choices=("tuned", "unseen", "both"), default="tuned")
    parser.add_argument("--sample", type=int, default=0, help="documents a set; default all")
    parser.add_argument("--view", help="for the lines of truth that name none")
    parser.add_argument("--model", help="as for `metaviews run`")
    parser.add_argument("--config", type=Path, help="as for `metaviews run`")
    parser.add_argument("--cache", type=Path, default=Path(".metaviews/benchmark"), help="workspaces; one a model")
    parser.add_argument("--apart", action="store_true", help="a workspace for each file, so that none teaches another")
    parser.add_argument("--mistakes", action="store_true", help="list each wrong cell")
    asked = parser.parse_args()
    asked.cache.mkdir(parents=True, exist_ok=True)
    supports: Counter[tuple[str, bool]] = Counter()
    print(_HEAD)
    for name in asked.sets:
        for arm in asked.arms:
            tally = measure(asked, name, arm)
            supports += tally.supports
            print(tally.line(name, arm), flush=True)
    for support in sorted({support for support, _ in supports}):
        print(f"{support}: {supports[support, False]} wrong of {supports[support, True] + supports[support, False]}")


if __name__ == "__main__":
    main()
