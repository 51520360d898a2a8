"""Builds a plugin from its Hydra configuration. Nothing from the network may come here."""

import inspect
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ConfigDict, create_model

from motorium.core import registry
from motorium.core.data.files import home, read_yaml
from motorium.core.errors import InvalidInput, NotFound
from motorium.core.fields import Name, Record
from motorium.core.policy import Policy
from motorium.core.wire import validate


class SavedModel(Record):
    """A policy and its overrides, kept as `models/NAME.yaml` under MOTORIUM_HOME."""

    plugin: Name
    overrides: tuple[str, ...] = ()


def find_model(name: str) -> SavedModel:
    """What a model's name stands for: a policy plugin, or a saved configuration of one."""
    if name in registry.names("policy"):
        return SavedModel(plugin=name)
    saved = {path.stem: path for path in (home() / "models").glob("*.yaml")}
    if name not in saved:
        raise NotFound.among("policy", name, [*registry.names("policy"), *saved])
    return read_yaml(SavedModel, saved[name])


def load_policy(name: str, overrides: Sequence[str] = ()) -> Policy:
    """The named model, loaded."""
    model = find_model(name)
    plugin = registry.load("policy", model.plugin)
    policy: Policy = plugin(**arguments(plugin, [*model.overrides, *overrides]))
    return policy


def arguments(plugin: type, overrides: Sequence[str] = ()) -> dict[str, Any]:
    """A plugin class's arguments: `conf/config.yaml` from beside its module, after overrides.

    The constructor's annotations validate the values, and its defaults fill any gaps.
    """
    hints = get_type_hints(plugin.__init__, include_extras=True)  # type: ignore[misc]
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if p.default is p.empty else p.default)
        for name, p in inspect.signature(plugin).parameters.items()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    }
    config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)
    signature = create_model("Arguments", __config__=config, **fields)
    values = compose(Path(inspect.getfile(plugin)).parent / "conf", overrides)
    return dict(validate(signature, values, "The configuration"))


def compose(folder: Path, overrides: Sequence[str]) -> Any:
    """The values of a folder's `config.yaml`, after overrides."""
    import hydra
    from hydra.errors import HydraException, InstantiationException
    from hydra.utils import instantiate
    from omegaconf.errors import OmegaConfBaseException

    for override in overrides:
        if "=" not in override:
            raise InvalidInput(
                f"{override!r} is not an override of the form key=value. "
                "Put an instruction of several words in quotes."
            )
    overrides = [_quoted_if_text(override) for override in overrides]
    try:
        if (folder / "config.yaml").is_file():
            with hydra.initialize_config_dir(str(folder.absolute()), version_base=None):
                config = hydra.compose("config", list(overrides))
        else:
            with hydra.initialize(config_path=None, version_base=None):
                config = hydra.compose(None, [f"++{item.lstrip('+')}" for item in overrides])
        return instantiate(config, _convert_="all")
    except (HydraException, OmegaConfBaseException) as error:
        cause: BaseException = error
        while isinstance(error, InstantiationException) and cause.__cause__:
            cause = cause.__cause__
        reason = str(cause).partition("\n")[0].rstrip(".")
        settings = f" The settings are in {folder / 'config.yaml'}." if folder.is_dir() else ""
        raise InvalidInput(f"Bad configuration: {reason}.{settings}") from None


def _quoted_if_text(override: str) -> str:
    """Hydra wants quotes around commas, apostrophes and accents, and people leave them out."""
    key, _, value = override.partition("=")
    if value.startswith(("[", "{", '"', "'", "$")) or re.fullmatch(r"[\w ./+-]*", value, re.ASCII):
        return override
    from hydra.core.override_parser.types import Quote, QuotedString

    return f"{key}={QuotedString(value, Quote.double).with_quotes()}"
