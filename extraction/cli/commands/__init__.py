"""One module a command, found by its name. Each has `command`: a function, or a `typer.Typer` for a group.

All of them are loaded for `metaviews --help`, so they import the rest of the package inside their functions.
"""
