"""Trying again, unasked, the files that a model's outage has left unread."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass

FIRST_WAIT = 5.0
"""Seconds. Each later wait is twice the last."""
LONGEST_WAIT = 300.0
"""Seconds. Every try is a run in the log, and a message to the webhooks."""
_COMMAND_LINE_ADVICE = ", then run the same command again"


@dataclass(frozen=True, slots=True)
class Outage:
    view: str
    cause: str
    locations: frozenset[str]
    """Of the files that the failed runs were given. No other file is sent anywhere on this account."""
    wait: float


class Outages:
    """One for each view at most, until its files have been read. `retry` is called from a timer's thread."""

    def __init__(self, retry: Callable[[Outage], None]) -> None:
        self._retry = retry
        self._guard = threading.Lock()
        self._standing: dict[str, Outage] = {}
        self._timers: dict[str, threading.Timer] = {}
        self._closed = False

    def standing(self) -> list[Outage]:
        with self._guard:
            return list(self._standing.values())

    def failed(self, view: str, locations: Collection[str], cause: str) -> None:
        with self._guard:
            before = self._standing.get(view)
            wait = min(2 * before.wait, LONGEST_WAIT) if before else FIRST_WAIT
            owed = frozenset(locations) | (before.locations if before else frozenset())
            self._schedule(Outage(view, cause.replace(_COMMAND_LINE_ADVICE, ""), owed, wait))

    def ended(self, view: str, locations: Collection[str]) -> None:
        """These files are owed no other try. If others are, theirs comes soon, as the model may be back."""
        with self._guard:
            before = self._standing.pop(view, None)
            if before and (owed := before.locations - frozenset(locations)):
                self._schedule(Outage(view, before.cause, owed, FIRST_WAIT))
            elif timer := self._timers.pop(view, None):
                timer.cancel()

    def close(self) -> None:
        with self._guard:
            self._closed = True
            for timer in self._timers.values():
                timer.cancel()

    def _schedule(self, outage: Outage) -> None:
        self._standing[outage.view] = outage
        if earlier := self._timers.pop(outage.view, None):
            earlier.cancel()
        if not self._closed:
            timer = self._timers[outage.view] = threading.Timer(outage.wait, self._retry, [outage])
            timer.daemon = True
            timer.start()
