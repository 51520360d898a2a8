"""A served command's entry in the OpenAPI document."""

import inspect
from contextlib import suppress
from typing import Any, get_type_hints

from motorium.core import wire
from motorium.services.jobs.parameters import Parameter
from motorium.services.jobs.served import ServedCommand

Schema = dict[str, Any]

_FILE = {"type": "string", "format": "binary"}


def command_operation(command: ServedCommand, job: Schema) -> tuple[Schema, dict[str, Schema]]:
    """The operation, and the schemas that it refers to.

    Their names begin with the command's, since two plugins may each have a type of one name.
    """
    reference = f"#/components/schemas/{command.name}.{{model}}"
    fields, result = command.request.model_json_schema(ref_template=reference), {}
    with suppress(Exception):  # A command whose result has no schema is served all the same.
        returned = get_type_hints(command.function)["return"]
        result = returned.model_json_schema(ref_template=reference, mode="serialization")
    named = fields.pop("$defs", {}) | result.pop("$defs", {})
    summary, _, description = (inspect.getdoc(command.function) or command.name).partition("\n")
    finished = {"allOf": [job, {"properties": {"result": result}}]}
    operation = {
        "tags": ["commands"],
        "operationId": command.name,
        "summary": summary,
        "description": description.strip(),
        "requestBody": {"required": True, "content": _bodies(fields, command.having("upload"))},
        "responses": {
            "200": {"description": "Finished within the wait", "content": _either(finished)},
            "202": {"description": "Started", "content": _either(job)},
        },
    }
    return operation, {f"{command.name}.{name}": schema for name, schema in named.items()}


def _either(schema: Schema) -> Schema:
    return {media_type: {"schema": schema} for media_type in wire.MEDIA_TYPES.values()}


def _bodies(fields: Schema, uploads: list[Parameter]) -> Schema:
    files = {
        each.name: ({"type": "array", "items": _FILE} if each.repeats else _FILE)
        | {"description": each.help}
        for each in uploads
    }
    needed = [each.name for each in uploads if each.required]
    form = fields | {
        "properties": files | fields.get("properties", {}),
        "required": needed + fields.get("required", []),
    }
    return ({} if needed else _either(fields)) | {"multipart/form-data": {"schema": form}}
