"""A quick start for a command that reads documents. Loading libraries is most of a run on one file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ready_to_read() -> Iterator[None]:
    """Start a parser while the libraries load. Only for a process that is all ours, since it sets their threads."""
    from extraction.documents.pool import head_start

    for pool in ("OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"):  # a run's frames are too small to share among threads
        os.environ.setdefault(pool, "1")
    with head_start():
        yield
