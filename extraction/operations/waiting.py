"""Waiting in a way that Ctrl-C can end."""

from __future__ import annotations

from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def result_of(future: Future[T]) -> T:
    """An untimed wait sleeps through signals on Windows, and everywhere once polars has set its own handler."""
    while True:
        try:
            return future.result(0.1)
        except TimeoutError:
            if future.done():
                return future.result()
