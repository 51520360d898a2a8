"""Keeps the server's paths out of what clients read."""

import re
from collections.abc import Callable
from pathlib import Path

from pydantic import JsonValue

from motorium.core import MotoriumError
from motorium.core.data.artifacts import FOLDERS, artifact_names, artifact_path
from motorium.core.data.files import home
from motorium.services.client.messages import Problem, files_route

Rewrite = Callable[[str], str]

_END = r"(?![\w-])"


def hiding() -> Rewrite:
    """What rewrites the paths in a text.

    An upload and an artifact become their names, and a job's file becomes the route that gives it.
    """
    state = _either_way(home())
    rules = [
        (rf"{state}/jobs/\w+/uploads/\d+/", ""),
        (rf"{state}/jobs/(\w+)/files{_END}", files_route(r"\1")),
        (rf"{state}/(?:{'|'.join(FOLDERS.values())})/", ""),
    ]
    kept = {
        artifact_path(kind, name).resolve(): name
        for kind in FOLDERS
        for name in artifact_names(kind)
    }
    kept |= {home(): "MOTORIUM_HOME", Path.home(): "~"}
    for path in sorted(kept, key=lambda path: -len(path.resolve().parts)):  # Inner ones first.
        if path.resolve().name:
            rules.append((_either_way(path) + _END, kept[path]))

    def hide(text: str) -> str:
        for pattern, name in rules if "/" in text else ():
            text = re.sub(pattern, name, text)
        return text

    return hide


def problem_of(error: MotoriumError) -> Problem:
    return Problem.of_error(error).model_copy(update={"detail": hiding()(str(error))})


def rewritten(value: JsonValue, rewrite: Rewrite) -> JsonValue:
    """The value with every string in it rewritten."""
    if isinstance(value, dict):
        return {rewrite(key): rewritten(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, rewrite) for item in value]
    return rewrite(value) if isinstance(value, str) else value


def _either_way(path: Path) -> str:
    """The pattern of a path, with and without its symbolic links followed."""
    return rf"(?<![\w.-])(?:{re.escape(str(path.absolute()))}|{re.escape(str(path.resolve()))})"
