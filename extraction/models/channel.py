"""The calls to one endpoint: opened on first use, throttled, and tried again where that can help."""

from __future__ import annotations

import asyncio
import random
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from extraction.core.errors import ModelError
from extraction.core.records import Usage
from extraction.models.dialect import THINKING_TOKENS
from extraction.models.failures import CallError, Cause
from extraction.models.question import Fault, Question, Reply
from extraction.models.settings import Endpoint
from extraction.models.throttle import Budget, Throttle
from extraction.models.tokens import prompt_tokens

if TYPE_CHECKING:
    from extraction.models.client import Client
    from extraction.models.embedded.process import EmbeddedServer
    from extraction.models.embedded.weights import OnProgress

FIRST_WAIT = 0.5
LONGEST_WAIT = 120
_TRIES = {Cause.PASSING: 5, Cause.UNREACHABLE: 5, Cause.TIMEOUT: 3, Cause.BUSY: 8}


class PostponedError(ModelError):
    """One request keeps failing while the endpoint answers others."""


class Channel:
    def __init__(self, endpoint: Endpoint, concurrency: int, budget: Budget, on_progress: OnProgress | None) -> None:
        self.endpoint = endpoint
        self.usage = Usage()
        self.client: Client | None = None
        self._throttle = Throttle(concurrency)
        self._budget = budget
        self._on_progress = on_progress
        self._server: EmbeddedServer | None = None
        self._opening: asyncio.Task[Client] | None = None
        self._last_good = 0.0
        """When the latest request that got a reply was sent."""
        self._rejections = 0

    async def ask(self, question: Question, check: Callable[[], None]) -> Reply:
        """`check` raises if the run has stopped; it is called before each request."""
        size = prompt_tokens(question) if self._budget.limit is not None else 0
        failed_at, tries, failures = time.monotonic(), 0, 0
        while True:
            try:
                async with self._throttle.slot(), self._budget.hold(size, self._longest_reply(question)):
                    check()
                    return await self._request(question)
            except CallError as error:
                failures += 1
                others_pass = failures > 1 and self._last_good > failed_at
                # An endpoint that is busy but serving is worth waiting for.
                tries = 1 if error.cause is Cause.BUSY and others_pass and failures < 50 else tries + 1
                wait = self._wait(error, tries, others_pass)
                if error.cause is Cause.BUSY or error.retry_after is not None:
                    self._throttle.push_back(wait)
                failed_at = time.monotonic()
                await asyncio.sleep(wait)

    def _longest_reply(self, question: Question) -> int:
        if self._budget.limit is None or self.endpoint.embedded:
            return question.max_tokens
        if self.client and self.client.answered:
            return self.client.limit(question, self.client.dialect)
        return question.max_tokens + THINKING_TOKENS[0]  # until it has answered, any model may be one that reasons

    async def _request(self, question: Question) -> Reply:
        self._opening = self._opening or asyncio.create_task(self._open())
        client = await asyncio.shield(self._opening)
        sent = time.monotonic()
        reply = await client.ask(question)
        self._last_good, self._rejections = max(self._last_good, sent), 0
        self._throttle.ease()
        return reply

    def _wait(self, error: CallError, tries: int, others_pass: bool) -> float:
        """Seconds until the next try. Raises where there is to be none."""
        answered = self.client is not None and self.client.answered
        if self._server and (death := self._server.death()):
            raise death
        if error.cause is Cause.REJECTED:
            self._rejections += 1
            others_pass = answered and self._rejections < 5
        never_up = error.cause is Cause.UNREACHABLE and not answered
        if never_up or tries >= _TRIES.get(error.cause, 1) or (error.retry_after or 0) > LONGEST_WAIT:
            alone = others_pass and error.cause in (Cause.PASSING, Cause.TIMEOUT, Cause.REJECTED)
            raise (PostponedError if alone else ModelError)(self._explain(error))
        return max(error.retry_after or 0, FIRST_WAIT * 2.0 ** (tries - 1) * random.uniform(0.75, 1.25))

    def cure_for(self, reply: Reply) -> str:
        """What to change, for a reply that was cut off or a prompt that did not fit."""
        cap = self.client.dialect.cap if self.client else None
        context = f"context_tokens in the config file (now {self.endpoint.context_tokens:,})"
        if reply.fault is Fault.CUT_OFF:
            what = "did not finish a reply"
            more = f"Raise the server's cap of {cap:,} tokens" if cap else "Raise reply_tokens in the config file"
            advice = f"{more}, or name another model"
        elif "request too large" in reply.detail.lower():
            what, advice = "allows this account too few tokens a minute", f"Have that limit raised, or lower {context}"
        else:
            what, advice = "could not take a whole prompt", f"Enlarge the server's context, or lower {context}"
        return self._sentence(what, reply.detail, advice)

    def _sentence(self, what: str, cause: str, advice: str) -> str:
        return f"The model {self.endpoint.destination} {what} ({cause}). {advice}, then run the same command again."

    def _explain(self, error: CallError) -> str:
        variable = self.endpoint.key_variable
        what, advice = {
            Cause.UNREACHABLE: ("cannot be reached", "Check the address and that the server is up"),
            Cause.PASSING: ("keeps failing", "Check that the server is well"),
            Cause.TIMEOUT: ("keeps timing out", "Lower --concurrency or raise timeout in the config file"),
            Cause.BUSY: ("is over its rate limit", f"Wait {error.retry_after or 60:.0f} s or lower --concurrency"),
            Cause.QUOTA: ("is out of credit", "Check the account's billing"),
            Cause.NOT_FOUND: ("was not found", "Check the model's name and the base URL (most end in /v1)"),
            Cause.REJECTED: ("rejected a request", "Try `metaviews doctor`"),
            Cause.KEY: ("refused the key", f"Check {variable}")
            if self.endpoint.key()
            else ("wants a key", f"Set {variable or 'key_variable in the config file'}"),
        }[error.cause]
        return self._sentence(what, str(error), advice)

    async def _open(self) -> Client:
        url, key = self.endpoint.base_url, self.endpoint.key()
        starting = None
        if url is None:
            from extraction.models.embedded.process import server_for

            self._server = server_for(self.endpoint, self._on_progress)
            starting, key = asyncio.wrap_future(self._server.start()), self._server.key
        from extraction.models.client import Client  # takes seconds, in which the model loads

        self.client = Client(self.endpoint, await starting if starting else str(url), key, self._spend)
        return self.client

    def _spend(self, usage: Usage) -> None:
        self.usage += usage
        self._budget.spent += usage.prompt_tokens + usage.completion_tokens

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.gather(self._opening, return_exceptions=True)
        if self._server:
            self._server.release()
        if self.client:
            await self.client.close()
