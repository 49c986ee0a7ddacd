"""A model whose replies are kept on disk with the time each took, so that a benchmark can be repeated for free."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from extraction.core.records import Usage
from extraction.models.caller import Caller
from extraction.models.question import Fault, Question, Reply


class Replies:
    """Asks one question at a time. A stored reply counts its original tokens and seconds."""

    def __init__(self, path: Path, caller: Caller | None) -> None:
        self._path, self._caller = path, caller
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self._stored = {entry["key"]: entry for entry in map(json.loads, lines)}
        self._saved = 0.0

    def clock(self) -> float:
        """Seconds, running as if every stored reply had been waited for."""
        return time.perf_counter() + self._saved

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        return [self._answer(question) for question in questions]

    def _answer(self, question: Question) -> Reply:
        if question.key not in self._stored:
            if self._caller is None:
                return Reply(None, fault=Fault.STOPPED)
            started = time.perf_counter()
            (reply,) = self._caller.ask([question])
            if reply.fault is Fault.STOPPED:
                raise SystemExit(str(self._caller.stopped))
            seconds = time.perf_counter() - started
            self._saved -= seconds
            entry = {"key": question.key, "data": reply.data, "fault": reply.fault, "usage": astuple(reply.usage)}
            self._stored[question.key] = entry | {"seconds": seconds}
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(self._stored[question.key]) + "\n")
        entry = self._stored[question.key]
        self._saved += entry["seconds"]
        return Reply(entry["data"], Usage(*entry["usage"]), entry["fault"] and Fault(entry["fault"]))
