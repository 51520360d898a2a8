"""Turns the functions under `motorium.commands` into subcommands, importing them only if used."""

import inspect
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import typer
from typer.core import TyperGroup

from motorium.services.cli.shared import ROBOT_HELP, Json, progress, text_or_file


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
        app.command(cmd_name)(_wrap(registry.load("command", f"{self.name}.{cmd_name}")))
        return typer.main.get_command(app)


def _wrap(function: Callable[..., Any]) -> Callable[..., None]:
    from motorium.core.commands import ProgressBar

    hints = get_type_hints(function, include_extras=True)
    bars = {name: progress for name, hint in hints.items() if hint == ProgressBar}
    originals = inspect.signature(function).parameters.values()
    adapted = {p.name: _adapt(p, hints[p.name]) for p in originals if p.name not in bars}

    def command(as_json: bool, **given: Any) -> None:
        arguments = {name: adapted[name][1](value) for name, value in given.items()}
        result = function(**arguments, **bars)
        print(result.model_dump_json(exclude_none=True) if as_json else result)

    as_json = inspect.Parameter("as_json", inspect.Parameter.KEYWORD_ONLY, default=False)
    parameters = [parameter for parameter, _ in adapted.values()]
    parameters.append(as_json.replace(annotation=Json))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__doc__ = function.__doc__
    return command


def _adapt(parameter: inspect.Parameter, hint: Any) -> tuple[inspect.Parameter, Callable[..., Any]]:
    """The parameter as typer wants it, and what turns its value into the function's argument."""
    from motorium.core import Embodiment
    from motorium.core.commands import DefaultRobot, Flag, Help, TextOrFile
    from motorium.services.catalogue import open_robot

    kind, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    text = " ".join(mark.text for mark in marks if isinstance(mark, Help))
    default = next((m.name for m in marks if isinstance(m, DefaultRobot)), parameter.default)
    convert: Callable[..., Any] = text_or_file if TextOrFile() in marks else lambda value: value
    if kind is Embodiment:
        kind, text = str, f"{ROBOT_HELP} {text}"
        convert = lambda name: open_robot(name).embodiment  # noqa: E731
    flags = [mark.name for mark in marks if isinstance(mark, Flag)]
    is_option = parameter.kind is parameter.KEYWORD_ONLY
    role = typer.Option(*flags, help=text) if is_option else typer.Argument(help=text)
    return parameter.replace(annotation=Annotated[kind, role], default=default), convert
