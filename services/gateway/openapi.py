"""The OpenAPI document. Routes read their own bodies, so their schemas are added here."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from motorium.core import Action, Observation, wire
from motorium.services.client.messages import (
    DesignRequest,
    Instruction,
    Job,
    Problem,
    SessionInfo,
    SessionRequest,
)
from motorium.services.gateway.bodies import PROBLEM_TYPE
from motorium.services.gateway.command_schemas import command_operation
from motorium.services.jobs.served import served_commands

_REFERENCE = "#/components/schemas/{model}"
_EXAMPLES: dict[type[BaseModel], dict[str, Any]] = {
    SessionRequest: {"policy": "l2r", "robot": "sim/quadruped", "instruction": "sit down"},
    Instruction: {"instruction": "give me your left paw"},
    DesignRequest: {
        "space": "arm",
        "motions": {
            "slide": {
                "times": [0.0, 3.0],
                "end_effectors": {
                    "tool": [[0.4, -0.2, 0.2, 0, 1, 0, 0], [0.4, 0.2, 0.3, 0, 1, 0, 0]]
                },
            }
        },
    },
    Observation: {
        "time": 0.0,
        "joint_positions": [0.0, 0.83, -1.66] * 4,
        "joint_velocities": [0.0] * 12,
        "base_pose": [0.0, 0.0, 0.305, 1.0, 0.0, 0.0, 0.0],
        "base_velocity": [0.0] * 6,
    },
}


def _schema(kind: type[BaseModel]) -> dict[str, Any]:
    return {"schema": {"$ref": _REFERENCE.format(model=kind.__name__)}}


def _content(kind: type[BaseModel]) -> dict[str, Any]:
    example = {"example": _EXAMPLES[kind]} if kind in _EXAMPLES else {}
    json, msgpack = wire.MEDIA_TYPES.values()
    return {"content": {json: _schema(kind) | example, msgpack: _schema(kind)}}


def documented(
    takes: type[BaseModel] | None = None, gives: type[BaseModel] | None = None, status: int = 200
) -> dict[str, Any]:
    """The arguments of a route that reads and writes either encoding."""
    body = {"requestBody": {"required": True, **_content(takes)}} if takes else None
    responses = {status: _content(gives)} if gives else {}
    return {"status_code": status, "openapi_extra": body, "responses": responses}


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "default": {"description": "What went wrong", "content": {PROBLEM_TYPE: _schema(Problem)}}
}
PREFER: dict[str, Any] = {
    "parameters": [
        {
            "name": "Prefer",
            "in": "header",
            "description": "`wait=N` holds the reply until the job finishes, for up to N seconds.",
            "schema": {"type": "string"},
        }
    ]
}


def add_schemas(app: FastAPI) -> None:
    generate, commands = app.openapi, served_commands()

    def complete() -> dict[str, Any]:
        if app.openapi_schema is None:
            kinds: tuple[type[BaseModel], ...] = (*_EXAMPLES, Action, SessionInfo, Job, Problem)
            _, schemas = models_json_schema(
                [(kind, "validation") for kind in kinds], ref_template=_REFERENCE
            )
            document = generate()
            document["components"]["schemas"] |= schemas["$defs"]
            for name, command in commands.items():
                operation, named = command_operation(command, _schema(Job)["schema"])
                operation["responses"] |= PROBLEMS
                route = f"/v1/plugins/{name.replace('.', '/', 1)}"
                document["paths"][route] = {"post": operation | PREFER}
                document["components"]["schemas"] |= named
            app.openapi_schema = document
        return app.openapi_schema

    app.openapi = complete  # type: ignore[method-assign]
