"""The step from jobs to outcomes. It touches no workspace, so it can run on threads or on other machines."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol

from extraction.core.errors import MetaviewsError
from extraction.core.records import Critique, Row, Status
from extraction.loop.job import Job, Models, Outcome
from extraction.loop.knowledge import Knowledge
from extraction.loop.settle import settle
from extraction.page.excerpt import from_one, offset, shifted
from extraction.schema.view import View


class Settler(Protocol):
    def submit(self, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> Future[list[Outcome]]:
        """Start on a batch. Its outcomes are in the order of its jobs."""

    def close(self) -> None:
        """Drop the batches that have not started, and wait for the others."""


class Threads:
    """Settles batches in this process. The threads mostly wait for the model."""

    def __init__(self, models: Models | None, depth: int) -> None:
        self._models = models
        self._pool = ThreadPoolExecutor(depth if models else 1, thread_name_prefix="settle")

    def submit(self, view: View, jobs: Sequence[Job], knowledge: Knowledge) -> Future[list[Outcome]]:
        return self._pool.submit(settle_safely, view, jobs, knowledge, self._models)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def settle_parts(view: View, jobs: Sequence[Job], knowledge: Knowledge, models: Models | None) -> list[Outcome]:
    """As `settle`, for documents that may begin on any page of their files. The loop sees each from page 1."""
    offsets = [offset(job.document) for job in jobs]
    alone = [
        replace(job, document=from_one(job.document), prior=shifted(job.prior, -before))
        for job, before in zip(jobs, offsets, strict=True)
    ]
    outcomes = settle(view, alone, knowledge, models)
    return [replace(out, row=shifted(out.row, before)) for out, before in zip(outcomes, offsets, strict=True)]


def settle_safely(view: View, jobs: Sequence[Job], knowledge: Knowledge, models: Models | None) -> list[Outcome]:
    """As `settle_parts`, but a document that trips a bug of ours fails alone."""
    try:
        return settle_parts(view, jobs, knowledge, models) if jobs else []
    except MetaviewsError:
        raise
    except Exception as error:
        if len(jobs) > 1:
            return [outcome for job in jobs for outcome in settle_safely(view, [job], knowledge, models)]
        logging.getLogger("extraction").exception("Settling document %s failed", jobs[0].subject)
        message = f"Reading this file failed with {error!r}. Please report this bug."
        return [Outcome(failed(jobs[0].prior, Critique("internal_error", message)))]


def failed(prior: Row, problem: Critique) -> Row:
    """The row of a file that cannot be read. People's decisions stay, and models' readings, for the next try."""
    if prior.status in (Status.APPROVED, Status.REJECTED):
        return prior
    cells = {
        name: replace(cell, status=Status.PENDING) if cell.status == Status.VERIFIED else cell
        for name, cell in prior.cells.items()
    }
    return replace(prior, status=Status.FAILED, cells=cells, problems=(problem,))
