"""How many calls may be in flight, and how many tokens may still be spent. For use in one event loop."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from extraction.core.errors import MetaviewsError


class Throttle:
    """Halves the calls in flight when the endpoint pushes back, and lets them grow again as it answers."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._in_flight = 0
        self._resume_at = 0.0
        self._queue = asyncio.Lock()  # first come, first served
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self._queue:
            while (pause := self._resume_at - time.monotonic()) > 0 or self._in_flight >= int(self._limit):
                self._freed.clear()
                await (asyncio.sleep(pause) if pause > 0 else self._freed.wait())
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            self._freed.set()

    def push_back(self, seconds: float) -> None:
        now = time.monotonic()
        if now >= self._resume_at:  # a burst of refusals is one signal
            self._limit = max(1.0, self._limit / 2)
        self._resume_at = max(self._resume_at, now + seconds)

    def ease(self) -> None:
        self._limit = min(self._most, self._limit + 1 / self._limit**0.5)


class BudgetError(MetaviewsError):
    """The run has spent the tokens that it was allowed."""


class Budget:
    """Calls in flight count at their worst, so the limit is passed by one reply at most."""

    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        self.spent = 0
        self._held = 0
        self._released = asyncio.Event()

    @asynccontextmanager
    async def hold(self, prompt_tokens: int, reply_tokens: int) -> AsyncIterator[None]:
        while self.limit is not None and self.spent + self._held + prompt_tokens > self.limit:
            if not self._held:
                raise BudgetError(
                    f"The budget of {self.limit:,} tokens allows no more calls ({self.spent:,} spent, and the next "
                    f"needs about {prompt_tokens:,}). Run again to go on, or raise --budget-tokens."
                )
            self._released.clear()
            await self._released.wait()
        self._held += prompt_tokens + reply_tokens
        try:
            yield
        finally:
            self._held -= prompt_tokens + reply_tokens
            self._released.set()
