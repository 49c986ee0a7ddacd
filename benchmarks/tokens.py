"""Tokens spent on a batch, against one plain instructor call a document.

    python -m benchmarks.tokens --count 1000                                    # generated invoices
    python -m benchmarks.tokens --corpus ADBUYS --view VIEW --layout reportbuilder/contract --last 25

Both sides ask a scripted endpoint that always answers truly and counts with the embedded model's tokenizer. That
measures tokens, not accuracy: a wrong verified cell here is the fault of a free reader or a layout alone.
"""

from __future__ import annotations

import json
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks import harness, invoices, plain
from extraction.documents.parse import parse
from extraction.models.caller import Caller
from extraction.models.embedded.catalog import EMBEDDED
from extraction.models.settings import resolve_models
from tests.scripted import Raw, Request, ScriptedEndpoint, completion
from tests.truthful import Truthful, read_cases


def counted(tokenizer: Tokenizer, model: Truthful, request: Request) -> Raw:
    turns = (f"<|im_start|>{turn['role']}\n{turn['content']}<|im_end|>\n" for turn in request.body["messages"])
    sent, reply = "".join(turns) + "<|im_start|>assistant\n", json.dumps(model(request), ensure_ascii=False)
    sent += json.dumps(request.schema, separators=(",", ":"))  # endpoints charge for the schema too
    return completion(reply, usage=(len(tokenizer.encode(sent)), len(tokenizer.encode(reply)) + 1))


def compare(scratch: Path, source: str, cases: list[dict], last: int) -> None:
    checkpoint, view, model = EMBEDDED["embedded/1.7b"], harness.compiled(source), Truthful()
    tokenizer = Tokenizer.from_file(
        hf_hub_download(checkpoint.repository, "tokenizer.json", revision=checkpoint.revision)
    )
    documents = [parse((scratch / "docs" / case["file"]).read_bytes()) for case in cases]
    for case, document in zip(cases, documents, strict=True):
        model.add(document.text, case["truth"])
    with ScriptedEndpoint(partial(counted, tokenizer, model)) as endpoint:
        harness.run(
            source, scratch / "docs", scratch / "ws", "--out", scratch / "g.jsonl", *harness.scripted(endpoint.url)
        )
        extractor, _ = resolve_models("scripted", endpoint.url, None)
        with Caller(endpoints=[extractor]) as caller:
            caller.ask([plain.question(view, document, extractor.traits) for document in documents[-last:]])
    rows = harness.read_rows(scratch / "g.jsonl")[-last:]
    theirs = caller.usage.prompt_tokens + caller.usage.completion_tokens
    ours = sum(row["usage"]["prompt_tokens"] + row["usage"]["completion_tokens"] for row in rows)
    calls, wrong = [row["usage"]["calls"] for row in rows], harness.wrongly_verified(view, rows, cases)
    cells = [(name, cell) for row in rows for name, cell in row["cells"].items()]
    print(f"The last {len(rows):,} of {len(cases):,} documents")
    print(f"plain    {caller.usage.calls:6,} calls {theirs:10,} tokens")
    print(f"product  {sum(calls):6,} calls {ours:10,} tokens" + (f": {theirs / ours:.1f} times fewer" if ours else ""))
    print(f"{calls.count(0):,} documents needed no call; rows: {dict(Counter(row['status'] for row in rows))}")
    print(
        f"{sum(c['status'] == 'verified' for _, c in cells):,} of {len(cells):,} cells verified, {len(wrong)} wrongly"
    )
    print("".join(f"  {line}\n" for line in wrong[:20]), end="")


def by_sender(folder: Path, case: dict) -> dict:
    """Rename an invoice so that its sender comes first, and its number after."""
    number, sender = Path(case["file"]).stem.split("-", 1)
    return case | {"file": (folder / case["file"]).rename(folder / f"{sender}-{number}.pdf").name}


def main() -> None:
    parser = harness.parser(__doc__, count=1000, seed=2, last=0)
    parser.add_argument(
        "--corpus", type=Path, help="a folder with docs/ and truth.jsonl, instead of generated invoices"
    )
    parser.add_argument("--layout", help="only the corpus's documents of this layout")
    parser.add_argument("--by-sender", action="store_true", help="each sender's generated invoices side by side")
    parser.add_argument("--view", default="invoices")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the documents and the workspace")
    asked = parser.parse_args()
    with TemporaryDirectory() as temporary:
        scratch = asked.keep or Path(temporary)
        if asked.corpus:
            cases = [c for c in read_cases(asked.corpus / "truth.jsonl") if asked.layout in (None, c.get("layout"))]
            (scratch / "docs").mkdir(parents=True)
            for case in cases:
                shutil.copyfile(asked.corpus / "docs" / case["file"], scratch / "docs" / case["file"])
        else:
            cases = invoices.write(scratch, asked.count, asked.seed)
            cases = [by_sender(scratch / "docs", case) for case in cases] if asked.by_sender else cases
        compare(scratch, asked.view, sorted(cases, key=lambda case: case["file"]), asked.last)


if __name__ == "__main__":
    main()
