"""An OpenAI-compatible server on loopback whose replies a test writes.

    with ScriptedEndpoint(lambda request: dict.fromkeys(request.keys)) as endpoint:
        run(..., model="scripted", base_url=endpoint.url)

A handler returns a dict (the JSON answer), a str (the reply's text as it is), or, for faults,
`completion(...)`, `error(...)`, a `Raw` or `DROP`. Handlers run concurrently, a thread a connection.
"""

import base64
import contextlib
import json
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests import looking

PICTURE_TOKENS = 1105
"""What OpenAI counts for a page in portrait."""


def _text(message):
    content = message["content"]
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part)


@dataclass
class Request:
    body: dict
    headers: dict
    """Names are in lower case."""
    path: str

    @property
    def prompt(self):
        """The text of the last user message."""
        return next(_text(m) for m in reversed(self.body["messages"]) if m["role"] == "user")

    @property
    def pictures(self):
        """The files that were sent as pictures, in order."""
        parts = [part for m in self.body["messages"] if isinstance(m["content"], list) for part in m["content"]]
        return [base64.b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts if "image_url" in part]

    @property
    def system(self):
        return "\n".join(_text(m) for m in self.body["messages"] if m["role"] == "system")

    @property
    def schema(self):
        """The JSON schema asked for, whether as a response format, as a tool or in the system message."""
        if "json_schema" in self.body.get("response_format", {}):
            return self.body["response_format"]["json_schema"]["schema"]
        if "tools" in self.body:
            return self.body["tools"][0]["function"]["parameters"]
        _, found, rest = self.system.partition("json_schema:")
        return json.JSONDecoder().raw_decode(rest.lstrip())[0] if found else {}

    @property
    def keys(self):
        """The columns that are asked about."""
        return looking.fields_in(self.prompt) if self.is_look else list(self.schema.get("properties", {}))

    @property
    def is_look(self):
        """Whether it is a second look. A handler that answers one with columns' values is taken to believe those."""
        return looking.is_look(self.schema.get("properties", {}))

    def as_answered(self, answer):
        if isinstance(answer, dict) and self.is_look and not looking.is_look(answer):
            return looking.verdicts(self.prompt, self.schema["properties"], answer)
        return answer


@dataclass
class Raw:
    """An HTTP response, sent as it is."""

    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


DROP = Raw(0, "")
"""Closes the connection without a reply."""


def error(status, message="scripted failure", code=None, headers=None):
    return Raw(status, {"error": {"message": message, "type": code, "code": code}}, headers or {})


def completion(content, finish_reason="stop", usage=None, **message):
    """A chat completion. `usage` is (prompt, completion) tokens; by default, a token for four characters."""
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text, **message}}
    body = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
    if usage:
        body["usage"] = _usage(*usage)
    return Raw(200, body)


def _usage(prompt, completion):
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}


def _respond(request, answer):
    answer = request.as_answered(answer)
    if isinstance(answer, dict) and "tools" in request.body:
        function = {"name": request.body["tools"][0]["function"]["name"], "arguments": json.dumps(answer)}
        answer = completion(None, "tool_calls", tool_calls=[{"id": "1", "type": "function", "function": function}])
    elif not isinstance(answer, Raw):
        answer = completion(answer)
    if isinstance(answer.body, dict) and answer.body.get("choices") and "usage" not in answer.body:
        sent = sum(len(_text(message)) for message in request.body["messages"])
        read = sent // 4 + 1 + PICTURE_TOKENS * len(request.pictures)
        written = len(answer.body["choices"][0]["message"]["content"] or "")
        return Raw(answer.status, {**answer.body, "usage": _usage(read, written // 4 + 1)}, answer.headers)
    return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        endpoint = self.server.endpoint
        length = int(self.headers["Content-Length"])
        sent = self.rfile.read(length)
        if len(sent) < length:
            return
        request = Request(json.loads(sent), {name.lower(): value for name, value in self.headers.items()}, self.path)
        endpoint.requests.append(request)
        try:
            response = _respond(request, endpoint.handler(request))
        except Exception as failure:
            endpoint.failures.append(failure)
            response = error(403, f"the test's handler raised {failure!r}")
        if response is DROP:
            self.close_connection = True
            return
        payload = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(payload),
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def handle(self):
        self.server.connections.add(self.connection)
        with contextlib.suppress(OSError):  # the client may hang up first
            super().handle()
        self.server.connections.discard(self.connection)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class ScriptedEndpoint:
    """`handler` may be replaced while the server runs. What it raises is raised again on leaving the block."""

    def __init__(self, handler):
        self.handler = handler
        self.requests = []
        self.failures = []

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.endpoint, self._server.connections = self, set()
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._server.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        if self.failures:
            raise self.failures[0]
