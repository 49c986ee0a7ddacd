"""One question to one endpoint. Instructor words the request, and parses and validates the reply. Slow to import."""

from __future__ import annotations

import base64
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import instructor
from instructor.core import IncompleteOutputException, InstructorRetryException
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from extraction.core.records import Json, Usage
from extraction.models.answers import response_model, why_invalid
from extraction.models.dialect import SMALLEST_CAP, THINKING_TOKENS, Dialect
from extraction.models.embedded.requests import add_probability, reworded
from extraction.models.failures import PICTURES, CallError, Cause, counts_the_reply
from extraction.models.providers import Output
from extraction.models.question import Fault, Question, Reply, schema_of
from extraction.models.settings import Endpoint
from extraction.models.tokens import estimate_tokens, pictures_were_dropped, prompt_tokens, was_truncated
from extraction.models.transport import Transport

# Instructor logs each failed call as an error, which Python prints where logging is not set up.
logging.getLogger("instructor").addHandler(logging.NullHandler())

_MODES: dict[Output, instructor.Mode] = {
    "schema": instructor.Mode.JSON_SCHEMA,
    "schema+prompt": instructor.Mode.JSON_SCHEMA,
    "tools": instructor.Mode.TOOLS,
    "json": instructor.Mode.JSON,
    "text": instructor.Mode.MD_JSON,
}
_STRETCH = 3
"""A cut-off answer is asked for once more, with this many times the room. A model that repeats itself fills any."""
_FRAMING_TOKENS = 40
"""What an endpoint may count for the wrapping of a reply or a tool call."""


@dataclass(slots=True)
class _Exchange:
    """One request, and what is seen of its completion on the way from openai to instructor."""

    question: Question
    limit: int
    usage: Usage = field(default_factory=Usage)
    thought: bool = False
    wrote_json: bool = False


class _FaultError(Exception):
    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(detail)
        self.fault = fault


class Client:
    def __init__(self, endpoint: Endpoint, url: str, key: str | None, spent: Callable[[Usage], None]) -> None:
        self.endpoint = endpoint
        self.dialect = Dialect(endpoint.output, THINKING_TOKENS[0] if endpoint.thinks else 0)
        self.answered = False
        """A completion has come back, so the address, the key and the model's name are right."""
        self.counts_tokens = False
        self._shape_obeyed = endpoint.embedded
        self._took_pictures = False
        self._picture_refusal: str | None = None
        self._spent = spent
        self._transport = Transport(endpoint, url, key)
        self._create = {mode: instructor.patch(create=self._complete, mode=mode) for mode in set(_MODES.values())}

    async def close(self) -> None:
        await self._transport.close()

    def limit(self, question: Question, dialect: Dialect, stretch: int = 1) -> int:
        """The tokens that a reply may take, with `stretch` times the room that the question asks for its answer."""
        if self.endpoint.reply_tokens:
            return dialect.limit(self.endpoint.reply_tokens, room=0)
        if stretch == 1 and not dialect.thinking_tokens:
            return dialect.limit(question.max_tokens, room=0)
        room = self.endpoint.context_tokens - prompt_tokens(question)
        return dialect.limit(max(question.max_tokens, min(stretch * question.max_tokens, room)), room)

    async def ask(self, question: Question) -> Reply:
        """One request, and more only while the endpoint's dialect is being learned. Raises CallError."""
        if not question.pictures:
            return await self._ask(question)
        if self._picture_refusal:
            return Reply(None, fault=Fault.NO_PICTURES, detail=self._picture_refusal)
        try:
            reply = await self._ask(question)
        except CallError as error:
            named = error.cause in (Cause.NOT_FOUND, Cause.PASSING) and PICTURES.search(str(error).lower())
            if error.cause is not Cause.REJECTED and not named:
                raise
            reply = Reply(None, fault=Fault.NO_PICTURES, detail=str(error))
        if reply.fault is Fault.TOO_LONG:  # the text alone may fit, and so may another document's pictures
            return replace(reply, fault=Fault.NO_PICTURES)
        if reply.fault is Fault.NO_PICTURES and not self._took_pictures:
            self._picture_refusal = reply.detail
        self._took_pictures |= reply.fault is None
        return reply

    async def _ask(self, question: Question) -> Reply:
        dialect, usage = self.dialect, Usage()
        stretch, ceiling = 1, self.endpoint.context_tokens
        while True:
            known = self.dialect
            exchange = _Exchange(question, min(self.limit(question, dialect, stretch), ceiling))
            try:
                reply = await self._request(exchange, dialect)
            except CallError as error:
                if counts_the_reply(error) and exchange.limit >= 2 * SMALLEST_CAP:
                    ceiling = exchange.limit // 2  # the prompt may fit beside a shorter reply
                elif error.cause in (Cause.TOO_LONG, Cause.FILTERED):
                    return Reply(None, usage + Usage(calls=1), Fault[error.cause.name], str(error))
                else:
                    dialect = self._after_refusal(dialect, error, exchange, exploring=dialect != known)
                continue
            usage += exchange.usage
            other = self._after_reply(dialect, reply, exchange)
            if other != known:
                self.dialect = other
            self._shape_obeyed |= reply.fault is None
            again = other.output != dialect.output
            if reply.fault is Fault.CUT_OFF and not again and not self.endpoint.embedded:
                stretch = _STRETCH
                again = min(self.limit(question, other, stretch), ceiling) > exchange.limit
            if not again:
                return replace(reply, usage=usage)
            dialect = other

    def _after_refusal(self, dialect: Dialect, error: CallError, exchange: _Exchange, exploring: bool) -> Dialect:
        """The dialect to try next. Raises the error where none can help."""
        guess = not exchange.question.pictures and (exploring or not self.answered)
        other = dialect.after_refusal(str(error), exchange.limit, guess)
        if error.cause is not Cause.REJECTED or other is None or self.endpoint.embedded:
            raise error
        return other

    def _after_reply(self, dialect: Dialect, reply: Reply, exchange: _Exchange) -> Dialect:
        """Another dialect, where the reply shows that this one does not give the model a fair chance."""
        cut_off = reply.fault is Fault.CUT_OFF
        if exchange.thought and (cut_off or not dialect.thinking_tokens) and not self.endpoint.embedded:
            return dialect.thinking_longer()
        strayed = reply.fault is Fault.MALFORMED or (cut_off and not exchange.wrote_json)
        if strayed and not self._shape_obeyed and dialect.output in ("schema", "tools"):
            return replace(dialect, output="schema+prompt" if dialect.output == "schema" else "text")
        return dialect

    async def _request(self, exchange: _Exchange, dialect: Dialect) -> Reply:
        question = exchange.question
        create: Any = self._create[_MODES[dialect.output]]
        body = {name: value for name, value in self.endpoint.body.items() if name != "store" or dialect.knows_store}
        try:
            answer: BaseModel = await create(
                response_model=response_model(question.shape),
                messages=_messages(question, dialect),
                model=self.endpoint.name if self.endpoint.embedded else self.endpoint.model,
                max_retries=0,  # the loop has better ways to ask again than to repeat the question
                extra_body=body or None,
                exchange=exchange,
                **dialect.sampling(exchange.limit),
            )
        except IncompleteOutputException:
            detail = f"the reply was cut off after {exchange.usage.completion_tokens:,} tokens"
            return Reply(
                None, fault=Fault.CUT_OFF, detail=detail + (", reasoning included" if exchange.thought else "")
            )
        except InstructorRetryException as wrapper:
            error = wrapper.__cause__ or wrapper
            if isinstance(error, _FaultError):
                return Reply(None, fault=error.fault, detail=self._transport.printable(str(error)))
            if exchange.usage.calls:  # a completion came, and instructor found no valid answer in it
                return Reply(None, fault=Fault.MALFORMED, detail=self._transport.printable(why_invalid(error)))
            raise error from None
        return Reply(answer.model_dump(mode="json", by_alias=True))

    async def _complete(self, *, exchange: _Exchange, **request: Any) -> ChatCompletion:
        """Instructor's way to the endpoint. It counts what was spent, and hands on the completion as it came."""
        form = exchange.question.form
        completion = await self._transport.send(reworded(request, form) if self.endpoint.embedded else request)
        text = _written(completion)
        counted = _count(completion.usage, "prompt_tokens")
        exchange.usage = _usage(completion, exchange.question, text)
        exchange.wrote_json = "{" in text
        exchange.thought = _reasoned(completion, text, exchange.usage)
        self.answered, self.counts_tokens = True, counted > 0
        self._spent(exchange.usage)
        _check_willing(completion, text)
        if not self.endpoint.embedded:
            _check_all_was_read(exchange.question, counted)
        if form:
            add_probability(completion)
        return completion


def _check_willing(completion: ChatCompletion, text: str) -> None:
    choice = completion.choices[0]
    if str(choice.finish_reason).startswith("content_filter"):  # Gemini adds its reason
        raise _FaultError(Fault.FILTERED, "the endpoint's content filter withheld the reply")
    if choice.message.refusal or str(choice.finish_reason) == "refusal":
        raise _FaultError(Fault.REFUSED, f"the model refused: {choice.message.refusal or text}")


def _check_all_was_read(question: Question, counted: int) -> None:
    if pictures_were_dropped(question, counted):
        raise _FaultError(Fault.NO_PICTURES, f"the endpoint read {counted:,} tokens, too few to include a picture")
    if was_truncated(question, counted):
        detail = f"the endpoint read only {counted:,} of about {prompt_tokens(question):,} tokens"
        raise _FaultError(Fault.TOO_LONG, detail)


def _messages(question: Question, dialect: Dialect) -> list[dict[str, Json]]:
    """The fixed parts come first, for prefix caches."""
    system = question.system
    if dialect.output == "schema+prompt":
        schema = json.dumps(schema_of(question.shape), ensure_ascii=False)
        system += f"\n\nReply with one JSON object, and nothing else, that matches this json_schema:\n{schema}"
    turns = [("system", system)] if system else []
    for prompt, reply in question.examples:
        turns += [("user", prompt), ("assistant", reply)]
    turns.append(("user", question.prompt))
    # Half a surrogate pair cannot be encoded.
    messages: list[dict[str, Json]] = [
        {"role": role, "content": text.encode(errors="replace").decode()} for role, text in turns
    ]
    if question.pictures:
        prompt_part = {"type": "text", "text": messages[-1]["content"]}
        messages[-1]["content"] = [prompt_part, *map(_picture_part, question.pictures)]
    return messages


def _picture_part(jpeg: bytes) -> dict[str, Json]:
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}}


def _written(completion: ChatCompletion) -> str:
    """All that the model is seen to have written, for counting."""
    message = completion.choices[0].message
    call = getattr(message.tool_calls[0], "function", None) if message.tool_calls else None
    return str((call.arguments if call else message.content) or "")


def _usage(completion: ChatCompletion, question: Question, text: str) -> Usage:
    """As the endpoint counts it, or else estimated."""
    read = _count(completion.usage, "prompt_tokens")
    written = _count(completion.usage, "completion_tokens")
    if read:  # hidden reasoning is paid for as output, but may show only in the total
        written = max(written, _count(completion.usage, "total_tokens") - read)
    cached = _count(getattr(completion.usage, "prompt_tokens_details", None), "cached_tokens")
    return Usage(1, read or prompt_tokens(question), written or estimate_tokens(text), min(cached, read))


def _count(usage: object, name: str) -> int:
    count = getattr(usage, name, None)
    return count if isinstance(count, int) and count > 0 else 0


def _reasoned(completion: ChatCompletion, text: str, usage: Usage) -> bool:
    """Whether the model thought before it answered: openly, by the endpoint's word, or in tokens that are not shown."""
    message, details = completion.choices[0].message, getattr(completion.usage, "completion_tokens_details", None)
    said = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
    unseen = usage.completion_tokens - 2 * estimate_tokens(text)  # no tokenizer counts twice our estimate
    return bool("<think>" in text or said or _count(details, "reasoning_tokens") or unseen > _FRAMING_TOKENS)
