"""metaviews new"""

from pathlib import Path
from typing import Annotated

import typer

from extraction.cli import flags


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
    sample: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Propose columns from a few of these documents.")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="MODEL", help="With --sample: ask this model for the columns.")
    ] = None,
    base_url: flags.BaseUrl = None,
    config: flags.Config = None,
) -> None:
    """Draft a view from a sentence or from sample documents, or copy a built-in one. No model is needed."""
    from extraction.cli.terminal import command_line, console, say, styled
    from extraction.core.errors import UsageError
    from extraction.schema.describing.starter import copied, drafted, proposed

    title = name or (out.stem if out else "My view")
    if sample and (sentence or base):
        raise UsageError("--sample proposes the columns itself. Drop it, or drop the sentence and --from.")
    if (model or base_url) and not sample:
        raise UsageError("A model is asked only about samples. Add --sample PATH, or drop --model and --base-url.")
    if sample:
        from extraction.operations.sampling.propose import propose
        from extraction.operations.session import Options

        options = Options(model or (None if base_url else "none"), base_url, config=config)
        about, columns = propose(sample, options, lambda note: console(stderr=True).print(styled(note, "dim")))
        text = proposed(columns, title, about)
    elif base and not sentence:
        text = copied(base, name)
    else:
        text = drafted(" ".join(sentence or ()), title, base)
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
