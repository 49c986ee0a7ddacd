"""How often a description alone gives the right type.

    python benchmarks/descriptions.py FILE... [--model M] [--base-url URL] [--mistakes]

A file is JSON lines with `column`, `description` and `type`, or lines of `type | column | description`.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from extraction.models.question import Ask, Traits
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view


def read_cases(path: Path) -> Iterator[tuple[str, str, str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("{"):
            case = json.loads(line)
            yield case["type"], case["column"], case["description"]
        elif line.strip() and not line.startswith("#"):
            wanted, column, description = map(str.strip, line.split("|", 2))
            yield wanted, column, description


@contextmanager
def asking(model: str | None, base_url: str | None) -> Iterator[tuple[Ask | None, Traits | None]]:
    if model == "none":
        yield None, None
        return
    from extraction.models.caller import Caller
    from extraction.models.settings import resolve_models

    endpoint, _ = resolve_models(model, base_url, None)
    assert endpoint
    with Caller(endpoints=[endpoint], lookup=lambda _: None, keep=lambda *_: None) as caller:
        yield caller.ask, endpoint.traits
        if caller.stopped:
            raise SystemExit(str(caller.stopped))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", help="the embedded model if not given; `none` for cues alone")
    parser.add_argument("--base-url")
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()
    with asking(arguments.model, arguments.base_url) as (ask, traits):
        for path in arguments.files:
            cases, right = list(read_cases(path)), 0
            for wanted, name, description in cases:
                compiled = compile_view(load_view({"columns": {name: description}}), ask=ask, model=traits)
                found, reason = compiled.view.columns[0].type, compiled.reasons[name]["type"]
                right += found == wanted
                if found != wanted and arguments.mistakes:
                    print(f"  {name}: {description} -> {found}, not {wanted} ({reason})")
            print(f"{path.name}: {right} of {len(cases)} right ({right / len(cases):.0%})")


if __name__ == "__main__":
    main()
