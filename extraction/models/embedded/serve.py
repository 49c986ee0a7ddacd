"""The embedded model's own process: prepares the file, then serves it until its standard input closes.

It reads its settings as one line of JSON, and reports progress, then its address or an error, in the same form.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

from extraction.core.errors import ModelError
from extraction.models.embedded.catalog import EMBEDDED
from extraction.models.embedded.weights import ensure_model


def main() -> None:
    settings = json.loads(sys.stdin.buffer.readline())
    reports = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # llama.cpp prints to both
    watcher = threading.Thread(target=_end_with_parent, args=(take_input(),), daemon=True)
    watcher.start()
    last: object = None

    def report(**message: object) -> None:
        print(json.dumps(message), file=reports, flush=True)

    def on_progress(step: str, done: int, total: int) -> None:
        nonlocal last
        if last != (last := (step, 500 * done // total)):
            report(progress=[step, done, total])

    try:
        path = ensure_model(settings["model"], on_progress)
        server = _start_converted(path, settings) if settings["model"] in EMBEDDED else _start_gguf(path, settings)
    except ModelError as error:
        report(error=str(error))
        os._exit(1)
    report(address=server.listening_address)
    watcher.join()


def take_input() -> int:
    """Moves the pipe from the parent off standard input.

    On Windows, loading a library that looks at standard input (numpy does) hangs while a thread waits to read it.
    """
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return pipe


def _end_with_parent(pipe: int) -> None:
    """The system closes the pipe however the parent ends, even by SIGKILL."""
    while os.read(pipe, 1):
        pass
    os._exit(0)


def _start_converted(folder: Path, settings: dict[str, Any]) -> Any:
    from extraction.models.embedded.chat import ChatServer
    from extraction.models.embedded.runtime import Runtime

    try:
        runtime = Runtime(folder, settings["context"], settings["threads"])
    except Exception as error:  # onnxruntime has no common base for its errors
        reason = str(error).strip().partition("\n")[0][:160] or type(error).__name__
        raise ModelError(
            f"{folder}: cannot load the embedded model ({reason}). "
            "Check that there is memory for it, or delete that folder to fetch it again."
        ) from error
    return ChatServer(runtime, EMBEDDED[settings["model"]].reply_opening, settings["key"])


def _start_gguf(path: Path, settings: dict[str, Any]) -> Any:
    import xllamacpp  # type: ignore[import-untyped]

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [settings["key"]]
    params.ui = params.endpoint_slots = params.warmup = False
    params.force_pure_content_parser = True  # the reply is JSON from its first token, whatever the template expects
    params.n_ctx, params.n_parallel = settings["context"], 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.cache_ram_mib = 0  # questions about one page come together, so only the last prompt is worth keeping
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise ModelError(
            f"{path}: llama.cpp cannot load this model ({error}). Check that it is a whole GGUF file "
            "and that there is memory for it; if it is in the cache, delete it to fetch it again."
        ) from error
