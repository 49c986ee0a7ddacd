"""A converted model behind as much of the chat-completions API as our own client uses, as llama.cpp serves a GGUF."""

import json
import secrets
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from extraction.models.embedded.runtime import Runtime

Response = tuple[HTTPStatus, dict[str, Any]]


class ChatServer:
    def __init__(self, runtime: Runtime, reply_opening: str, key: str) -> None:
        self._runtime, self._reply_opening = runtime, reply_opening
        self._turn = threading.Lock()
        respond, expected = self._respond, f"Bearer {key}".encode()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if secrets.compare_digest(self.headers.get("Authorization", "").encode(), expected):
                    status, response = respond(json.loads(body))
                else:
                    status, response = _refusal(HTTPStatus.UNAUTHORIZED, "Invalid API key")
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(response).encode())

            def log_message(self, format: str, *args: Any) -> None:
                """The log's last line is quoted if the process dies, so it is kept for errors."""

        server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self.listening_address = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def _respond(self, request: dict[str, Any]) -> Response:
        prompt = self._runtime.tokenize(chat_text(request["messages"], self._reply_opening))
        room = self._runtime.context - len(prompt)
        if room <= 0:
            message = f"the request ({len(prompt)} tokens) exceeds the available context size ({self._runtime.context})"
            return _refusal(HTTPStatus.BAD_REQUEST, message)
        try:
            with self._turn:
                written = self._runtime.continuation(prompt, request["grammar"], min(request["max_tokens"], room))
        except ValueError as error:  # it concerns this question alone, so it is a malformed reply and stops nothing
            print(error, file=sys.stderr)
            return HTTPStatus.OK, _completion({"message": {"content": ""}, "finish_reason": "stop"}, len(prompt), 0)
        choice = {
            "message": {"role": "assistant", "content": written.text},
            "finish_reason": "stop" if written.finished else "length",
            "logprobs": {"content": [{"token": token, "logprob": logprob} for token, logprob in written.tokens]},
        }
        return HTTPStatus.OK, _completion(choice, len(prompt), len(written.tokens))


def chat_text(messages: list[dict[str, str]], reply_opening: str) -> str:
    """The messages in ChatML, up to where the reply starts."""

    def start(role: str) -> str:
        return f"<|im_start|>{role}\n{reply_opening if role == 'assistant' else ''}"

    return "".join(f"{start(turn['role'])}{turn['content']}<|im_end|>\n" for turn in messages) + start("assistant")


def _completion(choice: dict[str, Any], read: int, written: int) -> dict[str, Any]:
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {"object": "chat.completion", "choices": [{"index": 0, **choice}], "usage": usage}


def _refusal(status: HTTPStatus, message: str) -> Response:
    return status, {"error": {"message": message}}
