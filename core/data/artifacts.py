"""Libraries, checkpoints and designs kept by name under MOTORIUM_HOME.

A name is never a path, so it may come from a client. A symbolic link in an artifact's place
publishes a folder that is kept elsewhere.
"""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, WithJsonSchema

from motorium.core.data.files import home
from motorium.core.errors import InvalidInput, NotFound

ArtifactKind = Literal["library", "checkpoint", "design"]

FOLDERS: dict[ArtifactKind, str] = {
    "library": "libraries",
    "checkpoint": "checkpoints",
    "design": "designs",
}

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_RULE = "must be a name and not a path: up to 100 letters, digits, '.', '_' and '-', as in kitchen"


def is_artifact_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def _checked(name: str) -> str:
    if not is_artifact_name(name):
        raise ValueError(_RULE)
    return name


ArtifactName = Annotated[
    str,
    AfterValidator(_checked),
    WithJsonSchema({"type": "string", "pattern": f"^{_NAME.pattern}$"}),
]


def artifact_path(kind: ArtifactKind, name: str) -> Path:
    """Where the artifact of that name is, or would be."""
    if not is_artifact_name(name):
        raise InvalidInput(f"The {kind} {name[:200]!r} {_RULE}.")
    return home().absolute() / FOLDERS[kind] / name


def artifact_names(kind: ArtifactKind) -> list[str]:
    """The artifacts of a kind that exist."""
    entries = (home() / FOLDERS[kind]).glob("*")
    # Unlike Path.is_dir, this passes over a link into a folder that is closed to us.
    usable = filter(os.path.isdir, entries)
    return sorted(entry.name for entry in usable if is_artifact_name(entry.name))


def find_artifact(kind: ArtifactKind, name: str) -> Path:
    """The folder of an artifact that exists."""
    if name not in (known := artifact_names(kind)):
        raise NotFound.among(kind, name, known)
    return artifact_path(kind, name)
