"""Records to and from JSON and msgpack."""

from typing import Any, Literal, TypeVar

import msgpack
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from motorium.core.errors import InvalidInput

Encoding = Literal["json", "msgpack"]
MEDIA_TYPES: dict[Encoding, str] = {"json": "application/json", "msgpack": "application/msgpack"}

RecordT = TypeVar("RecordT", bound=BaseModel)


def encode(record: BaseModel, encoding: Encoding) -> bytes:
    """The record without its absent parts. Numbers survive either encoding bit for bit."""
    if encoding == "json":
        return record.model_dump_json(exclude_none=True).encode()
    packed: bytes = msgpack.packb(record.model_dump(exclude_none=True))
    return packed


def decode(kind: type[RecordT], data: bytes, encoding: Encoding) -> RecordT:
    """The record in `data`, or an error that says what is wrong with it."""
    return validate(kind, _parse(data, encoding), f"The {kind.__name__}")


def validate(kind: type[RecordT], value: Any, subject: str) -> RecordT:
    """The record that plain lists and mappings describe."""
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        raise InvalidInput.from_validation(subject, error) from None


def _parse(data: bytes, encoding: Encoding) -> Any:
    try:
        return from_json(data) if encoding == "json" else msgpack.unpackb(data)
    except (ValueError, TypeError) as error:
        reason = str(error) or "it holds a byte that begins no value"
        if isinstance(error, msgpack.StackError) or "recursion" in reason:
            reason = "it is nested too deeply"
        elif "EOF" in reason or "incomplete" in reason:
            reason = "it is cut off before its end"
        raise InvalidInput(f"The body is not valid {encoding}: {reason}.") from None
