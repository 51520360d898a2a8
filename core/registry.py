"""Finds plugins through entry points. A broken one affects no other."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from motorium.core.errors import NotFound, Unavailable
from motorium.core.fields import Record
from motorium.core.policy import Needs

Kind = Literal["policy", "designer", "space", "robot", "suite", "command"]

GROUPS: dict[Kind, str] = {
    "policy": "motorium.policies",
    "designer": "motorium.designers",
    "space": "motorium.design_spaces",
    "robot": "motorium.robots",
    "suite": "motorium.suites",
    "command": "motorium.commands",
}


class PluginInfo(Record):
    """An installed plugin."""

    name: str
    kind: Kind
    status: Literal["ok", "broken"]
    summary: str = ""
    reason: str | None = None
    """Why it is broken."""
    needs: Needs | None = None
    """What a policy requires of a robot."""


@cache
def _entries(kind: Kind) -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group=GROUPS[kind]))


def names(kind: Kind) -> list[str]:
    """The installed plugins of a kind, without importing them."""
    return sorted({entry.name for entry in _entries(kind)})


def load(kind: Kind, name: str) -> Any:
    """The object that a plugin registered."""
    targets = {entry.value: entry for entry in _entries(kind) if entry.name == name}
    if not targets:
        raise NotFound.among(kind, name, names(kind))
    if len(targets) > 1:
        raise Unavailable(f"{' and '.join(targets)} both claim the {kind} {name}. Uninstall one.")
    try:
        plugin = next(iter(targets.values())).load()
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
        raise Unavailable(f"The {kind} {name} fails to import ({reason}).") from error
    if kind == "policy" and not isinstance(getattr(plugin, "needs", None), Needs):
        raise Unavailable(f"The policy {name} lacks `needs = Needs(...)` on its class.")
    return plugin


def describe(kind: Kind, name: str) -> PluginInfo:
    """Import a plugin to see whether it works."""
    try:
        plugin = load(kind, name)
    except Unavailable as error:
        return PluginInfo(name=name, kind=kind, status="broken", reason=str(error))
    summary = getattr(plugin, "summary", None) or (plugin.__doc__ or "").strip().partition("\n")[0]
    needs = plugin.needs if kind == "policy" else None
    return PluginInfo(name=name, kind=kind, status="ok", summary=summary, needs=needs)


def installed() -> list[PluginInfo]:
    """Every plugin of every kind."""
    return [describe(kind, name) for kind in GROUPS for name in names(kind)]
