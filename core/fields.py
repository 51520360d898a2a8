"""The base class and array fields from which the core types are made."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

Floats = NDArray[np.float64]

MAX_MAGNITUDE = 1e6
"""No length, angle, speed or force of a robot comes near this in SI units."""
QUATERNION_TOLERANCE = 0.02
"""Allows for a quaternion typed with two decimals."""


class Record(BaseModel):
    """An immutable value that refuses unknown fields and non-finite numbers."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        ser_json_bytes="base64",
        use_attribute_docstrings=True,
        defer_build=True,
    )


def _checker(shape: tuple[int | None, ...] | None) -> Callable[[Any], Floats]:
    def check(value: Any) -> Floats:
        try:
            array = np.array(value)
        except ValueError:
            raise ValueError("must be numbers in rows of equal length") from None
        if array.dtype.kind not in "fiu":
            raise ValueError("must hold only numbers")
        if shape is not None:
            if array.ndim != len(shape):
                raise ValueError("must be a list of " + "lists of " * (len(shape) - 1) + "numbers")
            if shape[-1] not in (None, array.shape[-1]):
                raise ValueError(f"must hold {shape[-1]} numbers, not {array.shape[-1]}")
        array = array.astype(np.float64, copy=False)
        largest = np.abs(array).max(initial=0.0)
        if not np.isfinite(largest):
            raise ValueError("must be finite, and holds NaN or infinity")
        if shape is not None and largest > MAX_MAGNITUDE:
            raise ValueError(f"holds {largest:g}, and the limit is {MAX_MAGNITUDE:g} in SI units")
        array.flags.writeable = False
        return array

    return check


def _schema(shape: tuple[int | None, ...]) -> dict[str, Any]:
    if not shape:
        return {"type": "number"}
    length = {} if shape[0] is None else {"minItems": shape[0], "maxItems": shape[0]}
    return {"type": "array", "items": _schema(shape[1:]), **length}


def unit_quaternions(poses: Floats) -> Floats:
    """Poses with rounding taken out of their quaternions; exact ones keep every bit."""
    length = np.sqrt(np.square(poses[..., 3:]).sum(axis=-1, keepdims=True))
    error = np.abs(length - 1).max(initial=0.0)
    if error > QUATERNION_TOLERANCE:
        worst = length.flat[np.abs(length - 1).argmax()]
        raise ValueError(
            f"the quaternion has length {worst:.3g}, not 1; a pose is [x, y, z, qw, qx, qy, qz]"
        )
    if error < 1e-12:
        return poses
    return np.concatenate([poses[..., :3], poses[..., 3:] / length], axis=-1)


class _Array:
    """Marks a float array of a shape, in which None is any length."""

    def __init__(self, *shape: int | None) -> None:
        self.shape = shape

    __is_annotated_types_grouped_metadata__ = True

    def __iter__(self) -> Any:
        yield PlainValidator(_checker(self.shape or None))
        yield PlainSerializer(np.ndarray.tolist)
        yield WithJsonSchema(_schema(self.shape) if self.shape else {"type": "array", "items": {}})


Name = Annotated[str, Field(min_length=1, max_length=200)]
Number = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Positive = Annotated[float, Field(gt=0, le=MAX_MAGNITUDE)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, le=1e10)]
"""A reading of the robot's clock, which may count from the Unix epoch."""

Array = Annotated[Floats, _Array()]
Vector = Annotated[Floats, _Array(None)]
Rows = Annotated[Floats, _Array(None, None)]
Point = Annotated[Floats, _Array(3)]
Intrinsics = Annotated[Floats, _Array(4)]
Twist = Annotated[Floats, _Array(6)]
Twists = Annotated[Floats, _Array(None, 6)]
Pose = Annotated[Floats, _Array(7), AfterValidator(unit_quaternions)]
Poses = Annotated[Floats, _Array(None, 7), AfterValidator(unit_quaternions)]


def origin() -> Floats:
    """The pose of the world frame."""
    return np.array([0.0, 0, 0, 1, 0, 0, 0])
