"""A quick start for a command that reads documents. Loading libraries is most of a run on one file."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

_NOT_FOR_POLARS = ("hypothesis", "pandas")
"""pandera loads each of these that is installed, and validates a polars frame with neither."""


@contextmanager
def ready_to_read() -> Iterator[None]:
    """Only for a process that is all ours: in a user's own, pandera must keep what other libraries add to it."""
    from extraction.documents.pool import head_start

    for pool in ("OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):  # a run's frames are too small to share among threads
        os.environ.setdefault(pool, "1")
    with head_start():
        _load_pandera()
        yield


def _load_pandera() -> None:
    import_module("polars")  # first, as it notes what is installed
    sys.meta_path.insert(0, hiding := _Hiding())
    try:
        import_module("pandera.polars")
        import_module("pandera.backends.polars.builtin_checks")
    finally:
        sys.meta_path.remove(hiding)


class _Hiding:
    def find_spec(self, name: str, path: object, target: object = None, /) -> None:
        if name in _NOT_FOR_POLARS:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
