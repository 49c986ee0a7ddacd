"""Every error is answered as {"detail": "one line for a person"}."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from extraction.core.errors import DocumentError, MetaviewsError, UsageError
from extraction.operations.review.decide import NoteNeeded, StaleEdit
from extraction.server.access import refusal

_STATUSES = {StaleEdit: 409, NoteNeeded: 428, UsageError: 400, DocumentError: 422}


def install(app: FastAPI) -> None:
    app.add_exception_handler(MetaviewsError, _ours)
    app.add_exception_handler(RequestValidationError, _malformed)
    app.add_exception_handler(UnicodeEncodeError, _not_text)


async def _ours(_: HTTPConnection, error: Exception) -> JSONResponse:
    assert isinstance(error, MetaviewsError)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), None)
    return _answer(str(error), status) if status else refusal(error)


async def _malformed(_: HTTPConnection, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors())
    return _answer(" ".join(faults), 422)


async def _not_text(_: HTTPConnection, error: Exception) -> JSONResponse:
    return _answer("The request holds half of a surrogate pair, which is not text. Nothing was saved.", 400)


def _answer(detail: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": detail.encode("utf-8", "replace").decode()}, status)
