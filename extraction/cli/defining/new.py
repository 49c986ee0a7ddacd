"""metaviews new"""

from pathlib import Path
from typing import Annotated

import typer


def command(
    sentence: Annotated[
        list[str] | None, typer.Argument(metavar="[SENTENCE]", help="What to extract, in words, parted by commas.")
    ] = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="VIEW", help="Copy this view; with a sentence, extend it.")
    ] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The new view's name.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it to this new file, and not to the screen.")
    ] = None,
) -> None:
    """Draft a view from a sentence, or copy a built-in one. No model is needed."""
    from extraction.cli.terminal import command_line, console, say, styled
    from extraction.core.errors import UsageError
    from extraction.schema.starter import copied, drafted

    if base and not sentence:
        text = copied(base, name)
    else:
        text = drafted(" ".join(sentence or ()), name or (out.stem if out else "My view"), base)
    if out is None:
        print(text, end="")
        console(stderr=True).print(styled("Add --out FILE.yaml to save it.", "dim"))
        return
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(f"{out}: cannot write the view: {error.strerror}. Name another file.") from None
    say(f"Wrote {out}.")
    say(f"Next: read it over, then {command_line('metaviews', 'run', str(out), 'FOLDER')}")
