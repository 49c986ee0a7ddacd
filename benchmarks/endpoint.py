"""How full a slow endpoint is kept, against bare async instructor, on documents that each need one call.

    python -m benchmarks.endpoint --count 1000 --concurrency 32 --latency 1

The endpoint is scripted. Each side is a whole process, and is also timed from its first request to its last reply.
"""

from __future__ import annotations

import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from tests.scripted import Request, ScriptedEndpoint

# A summary can be neither read for free nor learned, and is not checked by a second call.
_VIEW = """
name: Notes
columns:
  reference: {description: The reference, type: text, labels: [Reference]}
  summary: {description: A summary of the note, type: text, mode: written}
"""
_BARE = """
import asyncio, pathlib, sys, instructor, openai, pydantic

class Note(pydantic.BaseModel):
    reference: str | None
    summary: str | None

async def main(folder, url, concurrency):
    client = instructor.from_openai(openai.AsyncOpenAI(base_url=url, api_key="none"), instructor.Mode.JSON_SCHEMA)
    slots = asyncio.Semaphore(int(concurrency))

    async def extract(path):
        async with slots:
            messages = [{"role": "user", "content": path.read_text()}]
            return await client.chat.completions.create(model="scripted", response_model=Note, messages=messages)

    await asyncio.gather(*map(extract, pathlib.Path(folder).iterdir()))

asyncio.run(main(*sys.argv[1:]))
"""


def main() -> None:
    asked = harness.parser(__doc__, count=1000, concurrency=32, latency=1.0).parse_args()
    arrivals: list[float] = []

    def slow(request: Request) -> dict[str, str]:
        arrivals.append(time.perf_counter())
        time.sleep(asked.latency)
        known = {"reference": re.search(r"DN-\d+", request.prompt)[0], "summary": "Parcels were delivered."}
        return {key: known[key] for key in request.keys}

    def rates(name: str, cost: harness.Cost) -> tuple[float, float]:
        whole, busy = asked.count / cost.seconds, asked.count / (arrivals[-1] + asked.latency - arrivals[0])
        print(f"{name:11}{len(arrivals):6,} calls, {whole:5.1f} documents/s, {busy:5.1f} once started ({cost})")
        arrivals.clear()
        return whole, busy

    with TemporaryDirectory() as temporary, ScriptedEndpoint(slow) as endpoint:
        scratch = Path(temporary)
        (folder := scratch / "docs").mkdir()
        (view := scratch / "view.yaml").write_text(_VIEW, encoding="utf-8")
        for number in range(asked.count):
            text = (
                f"Delivery note\n\nReference: DN-{10_000 + number}\n\nWe left {2 + number % 9} parcels at the gate.\n"
            )
            (folder / f"{number:05}.txt").write_text(text, encoding="utf-8")
        bare = rates(
            "instructor", harness.measure(sys.executable, "-c", _BARE, folder, endpoint.url, asked.concurrency)
        )
        flags = (*harness.scripted(endpoint.url), "--concurrency", asked.concurrency)
        ours = rates("product", harness.run(view, folder, scratch / "ws", *flags))
    print(f"The product reaches {ours[0] / bare[0]:.0%} of bare instructor; once started, {ours[1] / bare[1]:.0%}.")


if __name__ == "__main__":
    main()
