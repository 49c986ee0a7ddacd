"""A run that is killed again and again, against one that is left alone.

    python -m benchmarks.kills --count 300 --kills 20

The endpoint is scripted. Each SIGKILL comes at a random moment up to a little after the run's next request.
"""

from __future__ import annotations

import json
import random
import subprocess
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness, invoices
from tests.scripted import Request, ScriptedEndpoint
from tests.truthful import Truthful

_CONCURRENCY = 4
_LATENCY = 0.2


def main() -> None:
    asked = harness.parser(__doc__, count=300, kills=20, seed=1).parse_args()
    chance, model, called = random.Random(asked.seed), Truthful(), threading.Event()

    def slow(request: Request) -> dict:
        called.set()
        time.sleep(_LATENCY)
        return model(request)

    with TemporaryDirectory() as temporary, ScriptedEndpoint(slow) as endpoint:
        scratch = Path(temporary)
        model.learn(scratch / "docs", invoices.write(scratch, asked.count, seed=2))
        flags = (*harness.scripted(endpoint.url), "--concurrency", str(_CONCURRENCY))
        harness.run("invoices", scratch / "docs", scratch / "calm", "--out", scratch / "calm.jsonl", *flags)
        needed, killed = _sent(endpoint), 0
        command = [*harness.COMMAND, "run", "invoices", scratch / "docs", "--workspace", scratch / "rough", *flags]
        start_up = 1.0
        for kill in range(asked.kills):
            called.clear()
            started = time.monotonic()
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                if kill % 3:  # the others fall on the start-up, the migrations, the intake and the parsing
                    while process.poll() is None and not called.wait(0.01):
                        start_up = time.monotonic() - started
                time.sleep(chance.uniform(0, 4 * _LATENCY if kill % 3 else start_up))
                process.kill()
                killed += process.wait() < 0
        harness.run("invoices", scratch / "docs", scratch / "rough", "--out", scratch / "rough.jsonl", *flags)
        made = _sent(endpoint)
        calm, rough = (harness.read_rows(scratch / name) for name in ("calm.jsonl", "rough.jsonl"))
    differing = sum(ours != theirs for ours, theirs in zip(calm, rough, strict=True))
    print(f"{killed} kills. Of {len(calm):,} rows, {differing} differ from the undisturbed run's in any way.")
    print(f"Undisturbed: {len(needed):,} calls. Killed: {len(made):,}, {len(set(made) - set(needed))} of them new.")
    print(f"Repeated: {len(made) - len(set(made))}. At most {killed * _CONCURRENCY} were in flight.")


def _sent(endpoint: ScriptedEndpoint) -> list[str]:
    bodies = [json.dumps(request.body) for request in endpoint.requests]
    endpoint.requests.clear()
    return bodies


if __name__ == "__main__":
    main()
