"""One question to one endpoint, through instructor and openai. Slow to import."""

from __future__ import annotations

import base64
import functools
import json
import logging
import os
import re
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import instructor
import openai
import truststore
from instructor.core import InstructorRetryException
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from extraction.core.errors import ModelError
from extraction.core.records import Json, Usage
from extraction.models.answers import NoAnswerError, find_answer
from extraction.models.config import VARIABLE
from extraction.models.dialect import Dialect
from extraction.models.embedded.llama import LlamaRequests
from extraction.models.failures import PICTURES, CallError, Cause, cause_of, retry_after
from extraction.models.providers import Output
from extraction.models.question import Fault, Question, Reply
from extraction.models.settings import Endpoint
from extraction.models.tokens import estimate_tokens, pictures_were_dropped, prompt_tokens, was_truncated

# Instructor logs each failed call as an error, which Python prints where logging is not set up.
logging.getLogger("instructor").addHandler(logging.NullHandler())

_MODES: dict[Output, instructor.Mode] = {
    "schema": instructor.Mode.JSON_SCHEMA,
    "schema+prompt": instructor.Mode.JSON_SCHEMA,
    "tools": instructor.Mode.TOOLS,
    "json": instructor.Mode.JSON,
    "text": instructor.Mode.MD_JSON,
}


@dataclass(slots=True)
class _Exchange:
    """What is seen of a completion on its way from openai to instructor."""

    question: Question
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
        self.dialect = Dialect(endpoint.output)
        self.answered = False
        """A completion has come back, so the address, the key and the model's name are right."""
        self.counts_tokens = False
        self._shape_obeyed = endpoint.embedded
        self._took_pictures = False
        self._picture_refusal: str | None = None
        self._spent = spent
        self._llama = LlamaRequests() if endpoint.embedded else None
        address, _, query = url.partition("?")
        variables = [name for value in endpoint.headers.values() for name in VARIABLE.findall(value)]
        self._secrets = [secret for secret in (key, *map(_variable, variables)) if secret]
        headers = {name: VARIABLE.sub(lambda m: _variable(m[1]), value) for name, value in endpoint.headers.items()}
        if not all(text.isascii() and text.isprintable() for text in (key or "", *headers, *headers.values())):
            raise ModelError(f"{endpoint.destination}: the key or a header holds a stray character. Copy it again.")
        self._openai = openai.AsyncOpenAI(
            base_url=address,
            api_key=key or "none",  # left out, it would be read from OPENAI_API_KEY
            default_query=dict(parse_qsl(query)),
            default_headers=_sent_headers(headers, key, endpoint),
            max_retries=0,
            timeout=httpx2.Timeout(endpoint.timeout, connect=min(10, endpoint.timeout)),
            http_client=_http_client(endpoint),
        )
        self._create = {mode: instructor.patch(create=self._complete, mode=mode) for mode in set(_MODES.values())}

    async def close(self) -> None:
        await self._openai.close()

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
        while True:
            known, exchange = self.dialect, _Exchange(question)
            try:
                reply = await self._request(exchange, dialect)
            except CallError as error:
                if error.cause in (Cause.TOO_LONG, Cause.FILTERED):
                    return Reply(None, usage + Usage(calls=1), Fault[error.cause.name], str(error))
                guess = not question.pictures and (not self.answered or dialect != known)
                other = dialect.after_refusal(str(error), guess)
                if error.cause is not Cause.REJECTED or other is None or self.endpoint.embedded:
                    raise
                dialect = other
                continue
            usage += exchange.usage
            other = self._after_reply(dialect, reply, exchange)
            if (other or dialect) != known:
                self.dialect = other or dialect
            self._shape_obeyed |= reply.fault is None
            if other is None:
                return replace(reply, usage=usage)
            dialect = other

    def _after_reply(self, dialect: Dialect, reply: Reply, exchange: _Exchange) -> Dialect | None:
        """Another dialect, where the reply shows that the model never had a fair chance."""
        if reply.fault is Fault.CUT_OFF and exchange.thought and not dialect.thinks:
            return replace(dialect, thinks=True)
        strayed = reply.fault is Fault.MALFORMED or (reply.fault is Fault.CUT_OFF and not exchange.wrote_json)
        if strayed and not self._shape_obeyed and dialect.output in ("schema", "tools"):
            return replace(dialect, output="schema+prompt" if dialect.output == "schema" else "text")
        return None

    async def _request(self, exchange: _Exchange, dialect: Dialect) -> Reply:
        question = exchange.question
        room = self.endpoint.context_tokens - prompt_tokens(question) if dialect.thinks else 0
        create: Any = self._create[_MODES[dialect.output]]
        try:
            answer: BaseModel = await create(
                response_model=_prepared(question.shape),
                messages=_messages(question, dialect),
                model=self.endpoint.name if self.endpoint.embedded else self.endpoint.model,
                max_retries=0,
                extra_body=dict(self.endpoint.body) or None,
                exchange=exchange,
                **dialect.sampling(question.max_tokens, room),
            )
        except InstructorRetryException as wrapper:
            error = wrapper.__cause__ or wrapper
            if isinstance(error, _FaultError):
                return Reply(None, fault=error.fault, detail=self._printable(str(error)))
            if isinstance(error, ValueError):
                return Reply(None, fault=Fault.MALFORMED, detail="the reply is not of the shape asked for")
            raise error from None
        return Reply(answer.model_dump(mode="json", by_alias=True))

    async def _complete(self, *, exchange: _Exchange, **request: Any) -> ChatCompletion:
        """Stands between instructor and openai, to count what was spent and to hand on only the answer."""
        for outgoing in self._llama.requests(request) if self._llama else [request]:
            completion = await self._send(outgoing)
        question, choice = exchange.question, completion.choices[0]
        message = choice.message
        call = getattr(message.tool_calls[0], "function", None) if message.tool_calls else None
        text = _text(call.arguments if call else message.content)
        counted = _count(completion.usage, "prompt_tokens")
        written = _count(completion.usage, "completion_tokens")
        exchange.usage = Usage(1, counted or prompt_tokens(question), written or estimate_tokens(text))
        exchange.wrote_json = "{" in text
        exchange.thought = "<think>" in text or _reasoned(completion)
        self.answered, self.counts_tokens = True, counted > 0
        self._spent(exchange.usage)
        if choice.finish_reason == "content_filter":
            raise _FaultError(Fault.FILTERED, "the endpoint's content filter withheld the reply")
        if message.refusal or str(choice.finish_reason) == "refusal":
            raise _FaultError(Fault.REFUSED, f"the model refused: {message.refusal or text}")
        if pictures_were_dropped(question, counted):
            raise _FaultError(Fault.NO_PICTURES, f"the endpoint read {counted} tokens, too few to include a picture")
        if not self.endpoint.embedded and was_truncated(question, counted):
            detail = f"the endpoint read only {counted} of about {prompt_tokens(question)} tokens"
            raise _FaultError(Fault.TOO_LONG, f"{detail}: enlarge its context, or lower context_tokens")
        if choice.finish_reason == "length":
            raise _FaultError(Fault.CUT_OFF, f"the reply was cut off after {exchange.usage.completion_tokens} tokens")
        try:
            return _holding(find_answer(text, question.shape), request)
        except NoAnswerError as error:
            raise _FaultError(Fault.MALFORMED, str(error)) from None

    async def _send(self, request: dict[str, Any]) -> ChatCompletion:
        try:
            completion = await self._openai.chat.completions.create(**request)
        except openai.APIStatusError as error:
            raise self._failure(error.status_code, error.body, retry_after(error.response.headers)) from None
        except openai.APIConnectionError as error:
            reason = error.__cause__
            if isinstance(reason, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                raise CallError(Cause.UNREACHABLE, self._printable(str(reason) or "no connection")) from None
            if isinstance(error, openai.APITimeoutError):
                raise CallError(Cause.TIMEOUT, f"no reply in {self.endpoint.timeout:g} s") from None
            raise CallError(Cause.PASSING, "the connection was dropped") from None
        except json.JSONDecodeError:
            completion = None
        if isinstance(completion, ChatCompletion) and isinstance(completion.choices, list) and completion.choices:
            choice = completion.choices[0]
            if hasattr(getattr(choice, "message", None), "content") and str(choice.finish_reason) != "error":
                return completion
        if problem := getattr(completion, "error", None):  # gateways pass a provider's error on under HTTP 200
            code = problem.get("code") if isinstance(problem, dict) else None
            raise self._failure(code if isinstance(code, int) else 502, problem, None)
        raise CallError(Cause.PASSING, "the reply is not a chat completion")

    def _failure(self, status: int, body: object, wait: float | None) -> CallError:
        said = body.get("message", body) if isinstance(body, dict) else body
        return CallError(cause_of(status, str(body)), self._printable(f"HTTP {status}: {said or 'no reason'}"), wait)

    def _printable(self, text: str) -> str:
        """One short line without the key, which some endpoints repeat in their errors."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]") if len(secret) > 3 else text
        text = re.sub(r"[\w-]*\*{3,}[\w-]*", "[key]", text[:2000])
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:300].rstrip(".")


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise ModelError(f"A header in the config file uses ${{{name}}}, which is not set. Set it and run again.")
    return value


def _sent_headers(headers: dict[str, str], key: str | None, endpoint: Endpoint) -> dict[str, Any]:
    """The openai client adds headers from OPENAI_* variables. They go only where OPENAI_API_KEY goes."""
    if endpoint.key_variable == "OPENAI_API_KEY":
        return headers
    ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    withheld = dict.fromkeys([*filter(None, ambient), "OpenAI-Organization", "OpenAI-Project"], openai.omit)
    ours = {"Authorization": f"Bearer {key or 'none'}"} | {name.title(): value for name, value in headers.items()}
    return {name: omit for name, omit in withheld.items() if name.title() not in ours} | ours


def _http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    try:
        return httpx2.AsyncClient(
            trust_env=not endpoint.local,  # a proxy must not see what is meant for this machine
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            follow_redirects=False,  # documents and headers go to the named host only
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
        )
    except (ImportError, ValueError, httpx2.InvalidURL):
        raise ModelError("The proxy in HTTPS_PROXY or ALL_PROXY cannot be used. Name an http(s) proxy.") from None


@functools.lru_cache(maxsize=256)
def _prepared(shape: type[BaseModel]) -> Any:
    """Instructor would otherwise derive this class anew for each call."""
    return instructor.openai_schema(shape)


def _messages(question: Question, dialect: Dialect) -> list[dict[str, Json]]:
    """The fixed parts come first, for prefix caches."""
    system = question.system
    if dialect.output == "schema+prompt":
        schema = json.dumps(question.shape.model_json_schema(), ensure_ascii=False)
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


def _text(content: Json) -> str:
    if isinstance(content, list):
        return "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return json.dumps(content) if isinstance(content, dict) else str(content or "")


def _count(usage: object, name: str) -> int:
    count = getattr(usage, name, None)
    return count if isinstance(count, int) and count > 0 else 0


def _reasoned(completion: ChatCompletion) -> bool:
    message, details = completion.choices[0].message, getattr(completion.usage, "completion_tokens_details", None)
    said = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
    return bool(said or _count(details, "reasoning_tokens"))


def _holding(answer: str, request: dict[str, Any]) -> ChatCompletion:
    """A completion with the answer where instructor looks for it, wherever the endpoint put it."""
    message: dict[str, Json] = {"role": "assistant", "content": answer}
    if "tools" in request:
        function = {"name": request["tools"][0]["function"]["name"], "arguments": answer}
        message["tool_calls"] = [{"id": "answer", "type": "function", "function": function}]
    choice = {"index": 0, "finish_reason": "stop", "message": message}
    return ChatCompletion.model_validate(
        {"id": "", "object": "chat.completion", "created": 0, "model": request["model"], "choices": [choice]}
    )
