"""Turns the functions under `motorium.commands` into subcommands, importing them only if used."""

import inspect
import json
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from motorium.services.cli.shared import ROBOT_HELP, SCENE_HELP, Json, progress, text_or_file

if TYPE_CHECKING:
    from motorium.services.jobs.parameters import Parameter

_Server = Annotated[str | None, typer.Option("--server", metavar="URL", help="Run on a gateway.")]


class WithPluginCommands(TyperGroup):
    """Adds a group for each plugin that has commands."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        groups: dict[str, list[str]] = {}
        # The registry would do, but importing the core types doubles the time of `--help`.
        for name in sorted(entry_points(group="motorium.commands").names):
            plugin, _, command = name.partition(".")
            groups.setdefault(plugin, []).append(command)
        for plugin, commands in groups.items():
            if plugin not in self.commands:
                self.add_command(_PluginGroup(plugin, commands))


class _PluginGroup(TyperGroup):
    def __init__(self, plugin: str, commands: list[str]) -> None:
        summary = f"Commands of the {plugin} plugin: {', '.join(commands)}."
        super().__init__(name=plugin, help=summary, no_args_is_help=True, rich_markup_mode=None)
        self._names = commands

    def list_commands(self, ctx: Any) -> list[str]:
        return self._names

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from motorium.core import registry

        if cmd_name not in self._names:
            return None
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        name = f"{self.name}.{cmd_name}"
        app.command(cmd_name)(_wrap(name, registry.load("command", name)))
        return typer.main.get_command(app)


def _wrap(name: str, function: Callable[..., Any]) -> Callable[..., None]:
    from motorium.core import Scene
    from motorium.services.jobs.parameters import parameters_of

    everything = parameters_of(function)
    bars = {each.name: progress for each in everything if each.role == "bar"}
    asked = [each for each in everything if each.name not in bars]

    def command(as_json: bool, gateway_url: str | None = None, **given: Any) -> None:
        for each in asked:
            if each.item is Scene:
                given[each.name] = _scene(given[each.name], given, asked)
        if gateway_url:
            printed, faults = _on_gateway(gateway_url, name, given, as_json)
        else:
            result = function(
                **{each.name: _local(each, given[each.name]) for each in asked}, **bars
            )
            printed = result.model_dump_json(exclude_none=True) if as_json else str(result)
            faults = getattr(result, "faults", None)
        print(printed)
        if faults:
            raise typer.Exit(2)

    parameters = [_for_typer(each) for each in asked]
    option = inspect.Parameter("as_json", inspect.Parameter.KEYWORD_ONLY)
    if hasattr(function, "served"):
        parameters.append(option.replace(name="gateway_url", annotation=_Server, default=None))
    parameters.append(option.replace(annotation=Json, default=False))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__doc__ = function.__doc__
    return command


def _for_typer(parameter: "Parameter") -> inspect.Parameter:
    from motorium.core import Embodiment, Scene
    from motorium.core.commands import Artifact, Flag

    kind, text, metavar = parameter.kind, parameter.help, None
    if kind is Embodiment:
        kind, text = str, f"{ROBOT_HELP} {text}"
    elif parameter.item is Scene:
        kind, text, metavar = str | None, f"{text} {SCENE_HELP}", "NAME"
    elif artifact := parameter.mark(Artifact):  # A Path would lose the dot of ./NAME.
        kind, text, metavar = str, f"{text} A stored {artifact.kind}'s name works too.", "DIR"
    if parameter.declared.kind is inspect.Parameter.KEYWORD_ONLY:
        flags = [mark.name for mark in parameter.marks if isinstance(mark, Flag)]
        role = typer.Option(*flags, help=text.strip(), metavar=metavar)
    else:
        role = typer.Argument(help=text.strip())
    return parameter.declared.replace(annotation=Annotated[kind, role], default=parameter.default)


def _scene(typed: str | None, given: dict[str, Any], asked: list["Parameter"]) -> Any:
    """The scene that a run would give the command's robot, with its first text as instruction."""
    from motorium.core import RobotSetup, registry
    from motorium.services import catalogue

    robot = next((given[each.name] for each in asked if each.role == "robot"), "")
    if robot not in registry.names("robot") and not typed:
        return None
    if not robot:
        return catalogue.find_scene(str(typed))
    said = next((given[each.name] for each in asked if each.kind is str), "")
    return catalogue.open_in_scene(robot, typed, said, RobotSetup()).scene


def _local(parameter: "Parameter", typed: Any) -> Any:
    """The function's argument, from what the user typed."""
    from motorium.core import Embodiment
    from motorium.core.commands import Artifact, TextOrFile
    from motorium.core.data.artifacts import artifact_names, artifact_path
    from motorium.services.catalogue import open_robot

    if typed is None:
        return None
    if parameter.kind is Embodiment:
        return open_robot(typed).embodiment
    if artifact := parameter.mark(Artifact):
        stored = typed in artifact_names(artifact.kind) and not Path(typed).exists()
        return artifact_path(artifact.kind, typed) if stored else Path(typed).expanduser()
    return text_or_file(typed) if parameter.mark(TextOrFile) else typed


def _remote(parameter: "Parameter", typed: Any) -> Any:
    """The gateway resolves names itself, and is sent the contents of files."""
    is_robot_name = parameter.role == "robot" and not Path(typed).expanduser().exists()
    return typed if is_robot_name or parameter.role == "artifact" else _local(parameter, typed)


def _on_gateway(url: str, name: str, given: dict[str, Any], as_json: bool) -> tuple[str, Any]:
    """What to print, and the faults."""
    from motorium.services.jobs.remote import run_remotely
    from motorium.services.jobs.served import served_command

    served = served_command(name)
    arguments = {
        key: _remote(served.parameters[key], typed)
        for key, typed in given.items()
        if typed != served.parameters[key].default or served.parameters[key].role == "output"
    }
    job = run_remotely(url, served, arguments, progress)
    as_text = json.dumps(job.result, ensure_ascii=False, separators=(",", ":"))
    return as_text if as_json else job.summary, job.faults
