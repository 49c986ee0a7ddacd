"""Each local model's grade: shipped, remembered for this user, or found out now."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from extraction.models.caller import Caller
from extraction.models.embedded.catalog import EMBEDDED, ON_THE_HUB
from extraction.models.embedded.weights import cache_folder
from extraction.models.question import Traits
from extraction.models.settings import Endpoint
from extraction.operations.grading.exam import SAMPLES, Grade, Marks, examine

SHIPPED = {"embedded": Grade(Marks(20, 4, 24), Marks(9, 1, 12))}
"""As `metaviews doctor` measures them."""
_OWN_SERVERS = ("ollama/", "llamacpp/", "vllm/")
"""These serve whichever weights their owner chose. Any other address may be a gateway to a hosted model."""


def is_graded(endpoint: Endpoint) -> bool:
    """A hosted model is taken to be capable."""
    return endpoint.embedded or (endpoint.local and endpoint.name.startswith(_OWN_SERVERS))


def graded_traits(endpoint: Endpoint, caller: Caller, notice: Callable[[str], None]) -> Traits:
    """The model's traits, with what its grade allows. A model that could not be graded is no witness for now."""
    if not is_graded(endpoint):
        return endpoint.traits
    grade = SHIPPED.get(endpoint.model) if endpoint.embedded else None
    grade = grade or _remembered(endpoint)
    if grade is None:
        notice(f"Grading {endpoint.name} on made-up samples. This is done once.")
        grade = graded_now(endpoint, caller)
    if grade and not grade.reads:
        notice(f"{endpoint.name} failed its grading. {reading_verdict(grade)}")
    return replace(endpoint.traits, trusted=bool(grade and grade.reads), judges=bool(grade and grade.judges))


def graded_now(endpoint: Endpoint, caller: Caller) -> Grade | None:
    """None, and nothing remembered, if the model could not answer: an outage is no grade."""
    grade = examine(caller.ask, endpoint.traits)
    if caller.stopped or caller.postponed:
        return None
    with suppress(OSError):  # without a cache it is only graded again
        _file(endpoint).parent.mkdir(parents=True, exist_ok=True)
        _file(endpoint).write_text(json.dumps(asdict(grade)), encoding="utf-8")
    return grade


def reading_verdict(grade: Grade) -> str:
    marks = grade.reading
    result = f"It read {marks.right} of {marks.of} sample cells right, and was sure of {marks.wrong} wrong ones"
    return result + (", so it counts as a witness." if grade.reads else ", so its answers verify nothing.")


def captions_verdict(grade: Grade) -> str:
    marks = grade.captions
    result = f"It recognised {marks.right} of {marks.of} sample captions, and misjudged {marks.wrong}"
    return result + (", so views learn captions from it." if grade.judges else ", so views learn no captions from it.")


def _remembered(endpoint: Endpoint) -> Grade | None:
    try:
        saved = json.loads(_file(endpoint).read_bytes())
        return Grade(Marks(**saved["reading"]), Marks(**saved["captions"]))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _file(endpoint: Endpoint) -> Path:
    """Another address, another file under the same name, or other samples make another grade."""
    identity: list[object] = [endpoint.name, endpoint.model, endpoint.base_url, SAMPLES]
    if endpoint.embedded and endpoint.model not in EMBEDDED and not ON_THE_HUB.fullmatch(endpoint.model):
        status = Path(endpoint.model).stat()
        identity += [status.st_size, status.st_mtime_ns]
    return cache_folder() / "grades" / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]}.json"
