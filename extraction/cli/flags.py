"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ViewSource = Annotated[str, Argument(metavar="VIEW", help="A YAML file, or the name of a built-in view.")]
ViewName = Annotated[str | None, Option("--view", metavar="NAME", help="The view's name, where there are several.")]
Workspace = Annotated[Path | None, Option(metavar="DIR", help="Where the work is kept.  [default: .metaviews]")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Model = Annotated[
    str | None,
    Option(metavar="M", help="NAME with --base-url, PROVIDER/NAME, FILE.gguf, or none.  [default: the embedded model]"),
]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible endpoint that serves --model.")]
CheckerModel = Annotated[str | None, Option(metavar="M", help="A second model, for second opinions.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="Saved model settings.")]
NoPictures = Annotated[bool, Option("--no-pictures", help="Send the model text only, never pictures of scanned pages.")]
Concurrency = Annotated[int | None, Option(metavar="N", help="Model calls in flight at once.")]
MaxAttempts = Annotated[int | None, Option(metavar="N", help="Re-extractions a cell may get; overrides the view.")]
BudgetTokens = Annotated[int | None, Option(metavar="N", help="Stop, leaving rows pending, at this many tokens.")]
Batch = Annotated[str | None, Option(metavar="LABEL", help="Label the rows that have no label yet.")]
OfBatch = Annotated[str | None, Option("--batch", metavar="LABEL", help="Only the rows of this batch.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Parse and verify on this Dask cluster.")]
Passwords = Annotated[
    list[str] | None, Option("--password", metavar="TEXT", help="Opens protected files; may be repeated. Never stored.")
]
