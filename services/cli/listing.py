"""`motorium list`."""

import json

from motorium.services.cli.shared import Json


def list_plugins(as_json: Json = False) -> None:
    """List the installed policies, designers, design spaces, robots, suites and commands."""
    from motorium.core import registry

    plugins = registry.installed()
    if as_json:
        print(json.dumps([plugin.model_dump(mode="json", exclude_none=True) for plugin in plugins]))
        return
    width = max((len(plugin.name) for plugin in plugins), default=0)
    for plugin in plugins:
        about = plugin.reason or plugin.summary
        print(f"{plugin.kind:9}{plugin.name:{width}}  {plugin.status:7} {about}")
