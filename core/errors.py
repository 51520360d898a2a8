"""One family of exceptions. A message names the cause and the way out."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import ClassVar, Self, TypeVar

from pydantic import ValidationError

_T = TypeVar("_T")


class MotoriumError(Exception):
    """A fault that users see as one message, with no traceback."""

    exit_code: ClassVar[int] = 2
    http_status: ClassVar[int] = 422


class InvalidInput(MotoriumError, ValueError):
    """A request, file or argument is malformed."""

    @classmethod
    def from_validation(cls, subject: str, error: ValidationError) -> Self:
        """Pydantic's first few complaints on one line, without echoing the input."""
        complaints = []
        for item in error.errors(include_input=False, include_url=False)[:3]:
            place = ".".join(str(part)[:60] for part in item["loc"])
            message = item["msg"].removeprefix("Value error, ").replace("tuple", "list").rstrip(".")
            complaints.append(f"{place}: {message}" if place else message)
        return cls(f"{subject} is not valid: {'; '.join(complaints)}.")


class TooLarge(InvalidInput):
    """An input is past a stated limit."""

    http_status = 413


class NotFound(MotoriumError):
    """A name refers to nothing."""

    http_status = 404

    @classmethod
    def among(cls, kind: str, name: str, choices: Iterable[str]) -> Self:
        """The error for an unknown name, listing the known ones."""
        known, name = sorted(choices), name[:200]
        close = get_close_matches(name, known, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        return cls(f"Unknown {kind} {name!r}.{hint} Choices: {', '.join(known) or 'none'}.")


class Refused(MotoriumError):
    """A policy does not understand an instruction, or cannot do it."""


class Incompatible(MotoriumError):
    """A policy, action or suite does not fit the robot."""


class Unavailable(MotoriumError):
    """A plugin, server or library that the work needs cannot be used."""

    http_status = 503


class Busy(Unavailable):
    """A server has no room for more work just now."""

    http_status = 429


class SafetyStop(MotoriumError):
    """The robot was stopped because going on would be unsafe."""

    exit_code = 3
    http_status = 409


def caught(function: Callable[..., _T], *arguments: object) -> _T | MotoriumError:
    """The result or the error, for one item of a batch. An error among the arguments passes on."""
    if faults := [argument for argument in arguments if isinstance(argument, MotoriumError)]:
        return faults[0]
    try:
        return function(*arguments)
    except MotoriumError as error:
        return error
