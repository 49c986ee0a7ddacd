"""Arguments and options of the commands that deal with one row."""

from typing import Annotated

from typer import Argument, Option

File = Annotated[
    str, Argument(metavar="FILE", help="The file's path, or the end of it; with #2 for its second document.")
]
Column = Annotated[str, Argument(metavar="COLUMN", help="The column's name.")]
ColumnOrRow = Annotated[str | None, Argument(metavar="[COLUMN]", help="One cell; the whole row by default.")]
Note = Annotated[str, Option(metavar="TEXT", help="Why; kept in the row's history.")]
