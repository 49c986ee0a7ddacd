"""HTTP to one endpoint, through openai: a request in, a completion or a CallError out. Slow to import."""

from __future__ import annotations

import json
import os
import re
import ssl
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai
import truststore
from openai.types.chat import ChatCompletion

from extraction.core.errors import ModelError
from extraction.models.config import VARIABLE
from extraction.models.failures import CallError, Cause, cause_of, retry_after
from extraction.models.settings import Endpoint


class Transport:
    def __init__(self, endpoint: Endpoint, url: str, key: str | None) -> None:
        self._timeout = endpoint.timeout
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

    async def close(self) -> None:
        await self._openai.close()

    async def send(self, request: dict[str, Any]) -> ChatCompletion:
        try:
            completion = await self._openai.chat.completions.create(**request)
        except openai.APIStatusError as error:
            raise self._failure(error.status_code, error.body, retry_after(error.response.headers)) from None
        except openai.APIConnectionError as error:
            reason = error.__cause__
            if isinstance(reason, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                raise CallError(Cause.UNREACHABLE, self.printable(str(reason) or "no connection")) from None
            if isinstance(error, openai.APITimeoutError):
                raise CallError(Cause.TIMEOUT, f"no reply in {self._timeout:g} s") from None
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
        if isinstance(body, list) and body and isinstance(body[0], dict):  # Gemini wraps its error in a list
            body = body[0].get("error", body)
        said = body.get("message", body) if isinstance(body, dict) else body
        return CallError(cause_of(status, str(body)), self.printable(f"HTTP {status}: {said or 'no reason'}"), wait)

    def printable(self, text: str) -> str:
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
