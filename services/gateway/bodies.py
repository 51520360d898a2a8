"""Request and reply bodies in JSON or msgpack, and errors as problem documents."""

from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.requests import ClientDisconnect

from motorium.core import InvalidInput, MotoriumError, TooLarge, wire
from motorium.services.client.messages import MAX_BODY_BYTES, Problem

PROBLEM_TYPE = "application/problem+json"


def given_encoding(request: Request) -> wire.Encoding:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type.endswith("msgpack"):
        return "msgpack"
    # A form's type is what `curl -d` says of JSON.
    if media_type.endswith(("json", "x-www-form-urlencoded")) or not media_type:
        return "json"
    raise HTTPException(415, f"Send {' or '.join(wire.MEDIA_TYPES.values())}.")


def wanted_encoding(request: Request) -> wire.Encoding:
    """The one that Accept names, or else the request's own."""
    accept = request.headers.get("accept", "")
    named = [encoding for encoding in wire.MEDIA_TYPES if encoding in accept]
    if len(named) == 1:
        return named[0]
    return "msgpack" if "msgpack" in request.headers.get("content-type", "") else "json"


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    too_large = TooLarge(f"The body is larger than the limit of {limit >> 20} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise InvalidInput("The body is cut off before its end.") from None
    return bytes(body)


def reply(request: Request, record: BaseModel, status: int = 200, **headers: str) -> Response:
    encoding = wanted_encoding(request)
    return Response(wire.encode(record, encoding), status, headers, wire.MEDIA_TYPES[encoding])


def problem_response(problem: Problem, headers: Any = None) -> Response:
    return JSONResponse(problem.model_dump(), problem.status, headers, PROBLEM_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(MotoriumError)
    async def expected(request: Request, error: MotoriumError) -> Response:
        return problem_response(Problem.of_error(error))

    @app.exception_handler(StarletteHTTPException)
    async def of_http(request: Request, error: StarletteHTTPException) -> Response:
        detail = "There is no such route. /docs lists them." if error.status_code == 404 else None
        problem = Problem.of_status(error.status_code, detail or error.detail)
        return problem_response(problem, error.headers)

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return problem_response(Problem.of_status(500, "The gateway's log has the cause."))
