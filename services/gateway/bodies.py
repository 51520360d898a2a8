"""Request and reply bodies in JSON or msgpack, and errors as problem documents."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.requests import ClientDisconnect

from motorium.core import InvalidInput, MotoriumError, TooLarge, wire
from motorium.services.client.messages import MAX_BODY_BYTES, Problem
from motorium.services.jobs.server_paths import problem_of

PROBLEM_TYPE = "application/problem+json"


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def declared_length(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


def given_encoding(request: Request) -> wire.Encoding:
    given = media_type(request)
    if given.endswith("msgpack"):
        return "msgpack"
    # A form's type is what `curl -d` says of JSON.
    if given.endswith(("json", "x-www-form-urlencoded")) or not given:
        return "json"
    raise HTTPException(415, f"Send {' or '.join(wire.MEDIA_TYPES.values())}.")


def wanted_encoding(request: Request) -> wire.Encoding:
    """The one that Accept names, or else the request's own."""
    accept = request.headers.get("accept", "")
    named = [encoding for encoding in wire.MEDIA_TYPES if encoding in accept]
    if len(named) == 1:
        return named[0]
    return "msgpack" if "msgpack" in request.headers.get("content-type", "") else "json"


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it arrives. One that says it is past the limit is refused unread."""
    size = f"{limit >> 30} GB" if limit >> 30 else f"{limit >> 20} MB"
    too_large, received = TooLarge(f"The body is larger than the limit of {size}."), 0
    if declared_length(request) > limit:
        raise too_large
    try:
        async for chunk in request.stream():
            if (received := received + len(chunk)) > limit:
                raise too_large
            yield chunk
    except ClientDisconnect:
        raise InvalidInput("The body is cut off before its end.") from None


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit)])


def reply(request: Request, record: BaseModel, status: int = 200, **headers: str) -> Response:
    encoding = wanted_encoding(request)
    return Response(wire.encode(record, encoding), status, headers, wire.MEDIA_TYPES[encoding])


def problem_response(problem: Problem, headers: Any = None) -> Response:
    return JSONResponse(problem.model_dump(), problem.status, headers, PROBLEM_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(MotoriumError)
    async def expected(request: Request, error: MotoriumError) -> Response:
        return problem_response(problem_of(error))

    @app.exception_handler(StarletteHTTPException)
    async def of_http(request: Request, error: StarletteHTTPException) -> Response:
        detail = "There is no such route. /docs lists them." if error.status_code == 404 else None
        problem = Problem.of_status(error.status_code, detail or error.detail)
        return problem_response(problem, error.headers)

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return problem_response(Problem.of_status(500, "The gateway's log has the cause."))
