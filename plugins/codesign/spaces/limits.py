"""What a user asks of a space beyond its own bounds."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from motorium.core import InvalidInput, NotFound
from motorium.core.fields import Floats, Name, Point, Record
from motorium.core.wire import validate
from motorium.plugins.codesign.spaces.choices import Between, Choice, Choices, Motors, OneOf
from motorium.plugins.codesign.spaces.motors import CATALOGUE, Motor


class Box(Record):
    """In the motions' own frame, in metres."""

    min: Point
    max: Point

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if (self.min > self.max).any():
            raise ValueError("min must not be above max")
        return self

    @property
    def corners(self) -> Floats:
        return np.array([self.min, self.max])


class Limits(Record):
    mount_within: Box | None = None
    envelope: Box | None = None
    """Walls that no part of the robot may touch."""
    payload: Annotated[float, Field(ge=0, le=1000)] = 0.0
    motors: Annotated[tuple[Name | Motor, ...], Field(min_length=1, max_length=100)] | None = None
    """The catalogue: the names of built-in motors, or motors of the user's own."""


def narrow(choices: Choices, asked: Mapping[str, Any]) -> tuple[Choices, Limits]:
    """The choices that are left, and the limits that are not on a choice."""
    general = Limits.model_fields
    for name in asked.keys() - general.keys() - choices.keys():
        raise NotFound.among("limit", name, [*general, *choices])
    given = {name: value for name, value in asked.items() if name in general}
    if "motors" in given:
        given["motors"] = [_motor(each) for each in _listed(given["motors"])]
    limits, left = validate(Limits, given, "A limit"), dict(choices)
    catalogue = [each for each in limits.motors or () if isinstance(each, Motor)]
    if catalogue and not any(isinstance(choice, Motors) for choice in choices.values()):
        raise InvalidInput("There is no motor to choose here. Drop the limit on motors.")
    for name, choice in choices.items():
        if catalogue and isinstance(choice, Motors):
            left[name] = Motors(catalogue=catalogue)
        if name in asked:
            left[name] = _narrowed(name, left[name], asked[name])
    return left, limits


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",")]
    return value if isinstance(value, list) else [value]


def _motor(given: Any) -> Motor:
    if not isinstance(given, str):
        return validate(Motor, given, "A motor")
    known = {motor.name: motor for motor in CATALOGUE}
    if given.upper() not in known:
        raise NotFound.among("motor", given, known)
    return known[given.upper()]


def _narrowed(name: str, choice: Choice, asked: Any) -> Choice:
    wanted = _listed(asked)
    if isinstance(choice, OneOf):
        options = {str(getattr(each, "name", each)).lower(): each for each in choice.options}
        keys = [str(each).lower() for each in wanted]
        if not keys or not options.keys() >= set(keys):
            raise InvalidInput(f"The limit on {name} must be among: {choice}.")
        kept = [option for key, option in options.items() if key in keys]
        return Motors(catalogue=kept) if isinstance(choice, Motors) else OneOf(*kept)
    try:
        low, high = float(wanted[0]), float(wanted[-1])
    except (TypeError, ValueError, IndexError):
        low = high = np.nan
    if len(wanted) > 2 or not choice.low <= low <= high <= choice.high:
        raise InvalidInput(f"The limit on {name} must be a number or [low, high], from {choice}.")
    return Between(low, high)
