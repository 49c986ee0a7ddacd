"""The embedded model's own process: prepares the file, then serves it until its standard input closes.

It reads its settings as one line of JSON, and reports progress, then its address or an error, in the same form.
"""

import json
import os
import sys
import threading
from typing import Any

from extraction.core.errors import ModelError
from extraction.models.embedded.weights import ensure_model


def main() -> None:
    settings = json.loads(sys.stdin.buffer.readline())
    reports = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # llama.cpp prints to both
    watcher = threading.Thread(target=_end_with_parent, daemon=True)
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
        server = _start(str(path), settings)
    except ModelError as error:
        report(error=str(error))
        os._exit(1)
    report(address=server.listening_address)
    watcher.join()


def _end_with_parent() -> None:
    """The system closes the pipe however the parent ends, even by SIGKILL."""
    while os.read(0, 1):
        pass
    os._exit(0)


def _start(path: str, settings: dict[str, Any]) -> Any:
    import xllamacpp  # type: ignore[import-untyped]

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [settings["key"]]
    params.ui = params.endpoint_slots = params.warmup = False
    params.force_pure_content_parser = True  # the reply is JSON from its first token, whatever the template expects
    params.n_ctx, params.n_parallel = settings["context"], 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.cache_ram_mib = 1024  # about 5,000 tokens of the readers' fixed prefixes
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        raise ModelError(
            f"{path}: llama.cpp cannot load this model ({error}). Check that it is a whole GGUF file "
            "and that there is memory for it; if it is in the cache, delete it to fetch it again."
        ) from error
