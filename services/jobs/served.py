"""The commands that plugins serve, and what a client may ask of each."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, RootModel, create_model

from motorium.core import InvalidInput, NotFound, Scene, Unavailable, registry, wire
from motorium.core.commands import Artifact, Served
from motorium.core.data.artifacts import ArtifactName, artifact_path, find_artifact
from motorium.core.errors import caught
from motorium.core.fields import Record
from motorium.services.catalogue import named_scene
from motorium.services.client.messages import RobotOrName, SceneOrName
from motorium.services.jobs.parameters import Parameter, Role, parameters_of
from motorium.services.jobs.robots import embodiment_of

AnyValue = RootModel[Any]

_PATH_IN_SCHEMA = re.compile(r'"format": "(\w+-)?path"')
_NOT_TEXT: dict[Role, str] = {
    "local": "can be given only on the command line, without --server",
    "output": "is not asked for: what the command writes is among the job's files",
    "upload": "is an upload, never a path. With curl, send it as -F {name}=@FILE",
}


class Call(Record):
    """What a client asked of a command, as it is kept with the job."""

    body: bytes
    encoding: wire.Encoding = "json"
    uploads: dict[str, list[str]] = Field(default_factory=dict)
    """By parameter: its files and folders, within the job's folder of uploads."""


class ServedCommand:
    def __init__(self, name: str, function: Callable[..., BaseModel], how: Served) -> None:
        self.name, self.function, self.quick = name, function, how.quick
        self.parameters = {each.name: each for each in parameters_of(function)}
        for each in self.having("local"):
            if each.required:
                raise TypeError(f"{each.name} is LocalOnly, so it needs a default")
        for each in self.having("artifact", "output"):
            if each.item is not Path or each.repeats:
                raise TypeError(f"{each.name} is an Artifact or an Output, so it must be one Path")
        fields = {each.name: _field(each) for each in self.having("artifact", "robot", "value")}
        self.request = create_model("request", __base__=Record, **fields)
        """The arguments that are not uploads."""
        if _PATH_IN_SCHEMA.search(json.dumps(self.request.model_json_schema())):
            raise TypeError("a Path within another type would let a client name the server's files")

    def having(self, *roles: Role) -> list[Parameter]:
        return [each for each in self.parameters.values() if each.role in roles]

    def validate(self, fields: Any) -> BaseModel:
        for each in self.having(*_NOT_TEXT):
            if isinstance(fields, dict) and each.name in fields:
                raise InvalidInput(f"{each.name} {_NOT_TEXT[each.role].format(name=each.name)}.")
        return wire.validate(self.request, fields, "The request")

    def arguments(self, call: Call, uploads: Path) -> dict[str, Any]:
        """The function's arguments that come from the client, or the reason to refuse the call."""
        found = dict(self.validate(wire.decode(AnyValue, call.body, call.encoding).root))
        for each in self.having("robot"):
            found[each.name] = embodiment_of(found[each.name])
        robot = next((found[each.name] for each in self.having("robot")), None)
        for each in self.having("value"):
            if each.item is Scene and isinstance(found[each.name], str):
                found[each.name] = named_scene(found[each.name], robot, seed=0)
        for each in self.having("artifact"):
            if (mark := each.mark(Artifact)) and found[each.name]:
                place = artifact_path if mark.creates else find_artifact
                found[each.name] = place(mark.kind, found[each.name])
        for each in self.having("upload"):
            found[each.name] = _uploaded(each, call.uploads.get(each.name, ()), uploads)
        return found


def _field(parameter: Parameter) -> Any:
    kind, default = parameter.kind, ... if parameter.required else parameter.default
    if parameter.role == "artifact":
        kind, default = (ArtifactName | None, None) if default is None else (ArtifactName, ...)
    elif parameter.role == "robot":
        kind = RobotOrName
    elif parameter.item is Scene:
        kind = SceneOrName if parameter.required else SceneOrName | None
    return Annotated[kind, *parameter.marks, Field(description=parameter.help or None)], default


def _uploaded(parameter: Parameter, names: Sequence[str], folder: Path) -> Any:
    name, paths = parameter.name, [folder / each for each in names]
    if not paths and parameter.required:
        raise InvalidInput(f"The request lacks {name}. With curl, send it as -F {name}=@FILE.")
    if len(paths) > 1 and not parameter.repeats:
        raise InvalidInput(f"{name} takes one file or folder, and the form has {len(paths)}.")
    return parameter.default if not paths else paths if parameter.repeats else paths[0]


@cache
def _load(name: str) -> ServedCommand | None:
    function = registry.load("command", name)
    if not isinstance(how := getattr(function, "served", None), Served):
        return None
    try:
        return ServedCommand(name, function, how)
    except Exception as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(f"The command {name} cannot be served: {reason}.") from error


def served_commands() -> Mapping[str, ServedCommand]:
    """Those that work, by `plugin.command`."""
    loaded = {name: caught(_load, name) for name in registry.names("command")}
    return {name: each for name, each in loaded.items() if isinstance(each, ServedCommand)}


def served_command(name: str) -> ServedCommand:
    """Only a name that an installed plugin has registered leads to an import."""
    if name in registry.names("command") and (command := _load(name)):
        return command
    raise NotFound.among("served command", name, served_commands())
