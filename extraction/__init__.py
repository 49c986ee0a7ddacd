"""Turn a folder of documents into a typed table that can be trusted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from extraction._facade import Grid, MetaviewsError, View, Workspace, run

__all__ = ["Grid", "MetaviewsError", "View", "Workspace", "run"]


def __getattr__(name: str) -> Any:
    # Late, because `metaviews --help` and every parser process import this package too.
    if name in __all__:
        return getattr(import_module("extraction._facade"), name)
    raise AttributeError(f"module 'extraction' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
