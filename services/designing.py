"""Briefs from what users type, and designers run to their end."""

import importlib.util
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from motorium.core import Design, Designer, InvalidInput, Progress, Unavailable, registry
from motorium.core.configuration import arguments
from motorium.core.data.files import parse_yaml, read_yaml
from motorium.core.fields import Name, Record

_FUNCTION = re.compile(r"(?:^|,)\s*([^,]+\.py)(?::(\w+))?\s*(?=,|$)")


class _SpaceFile(Record):
    """A narrowed space. Its other keys are limits."""

    model_config = ConfigDict(extra="allow")

    space: Name | None = None


def load_designer(name: str, overrides: Sequence[str] = ()) -> Designer:
    plugin = registry.load("designer", name)
    try:
        designer: Designer = plugin(**arguments(plugin, overrides))
    except InvalidInput as error:
        raise InvalidInput(f"{error} A limit on the design goes after --limit.") from None
    return designer


def subject(space: str | None, robot: str | None, limits: Sequence[str]) -> dict[str, Any]:
    """A brief's space or robot, and its limits. `space` may be a file, or a robot too."""
    from motorium.services.catalogue import open_robot

    known, found = registry.names("space"), dict[str, Any]()
    if space and space not in known:
        path = Path(space).expanduser()
        if path.suffix.lower() in (".yaml", ".yml"):
            found = read_yaml(_SpaceFile, path).model_dump()
            space = found.pop("space")
            if "model" in found:
                found, robot = {}, str(path)
        elif not robot and (path.exists() or space in registry.names("robot")):
            space, robot = None, space
    if bool(space) == bool(robot):
        raise InvalidInput(f"Give either --space ({', '.join(known)}, or a YAML file) or --robot.")
    if len({limit.partition("=")[0] for limit in limits}) < len(limits):
        raise InvalidInput("--limit names a key twice. List its values, as in mount=floor,wall.")
    for limit in limits:
        key, equals, value = limit.partition("=")
        if not equals:
            raise InvalidInput(f"--limit takes KEY=VALUE, as in mount=floor, not {limit!r}.")
        found[key.strip()] = parse_yaml(value, f"The limit {key}")
    return {"space": space, "robot": robot and open_robot(robot).embodiment, "limits": found}


def reward(spec: str) -> dict[str, Any]:
    """A brief's terms, and the function that `FILE.py:NAME` among them stands for."""
    named = _FUNCTION.findall(spec)
    if len(named) > 1:
        raise InvalidInput("--reward takes one function. Add the two together in Python.")
    function = _function(Path(named[0][0]).expanduser(), named[0][1] or "reward") if named else None
    return {"reward": _FUNCTION.sub("", spec), "function": function}


def _function(path: Path, name: str) -> Callable[[Any], Any]:
    spec = importlib.util.spec_from_file_location("motorium_reward", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise InvalidInput(f"Cannot load the reward in {path}: {error!r}.") from None
    if not callable(function := getattr(module, name, None)):
        raise InvalidInput(f"{path} has no function {name}. Name one, as in {path.name}:NAME.")
    return function


def best_design(reports: Iterator[Progress], watch: Callable[[Progress], None]) -> Design:
    """`watch` sees every report, and may raise to cancel."""
    last = None
    for last in reports:
        watch(last)
    if not (last and last.designs):
        raise Unavailable("The designer ended without a design.")
    return last.designs[0]
