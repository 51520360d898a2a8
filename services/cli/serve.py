"""`motorium serve`."""

from contextlib import suppress
from typing import Annotated

import typer


def serve(
    overrides: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL.KEY=VALUE]...", help="Hydra overrides, by model."),
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="On loopback.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 8000,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A policy or a saved configuration; may be repeated. By default, every policy.",
        ),
    ] = None,
) -> None:
    """Host models behind the HTTP gateway, until Ctrl-C."""
    from motorium.core import InvalidInput, registry
    from motorium.core.configuration import find_model
    from motorium.services.gateway import server

    models: dict[str, list[str]] = {name: [] for name in model or registry.names("policy")}
    for name in models:
        find_model(name)
    for override in overrides or ():
        name, _, setting = override.partition(".")
        if name not in models:
            raise InvalidInput(
                f"Begin the override {override!r} with its model and a dot: {', '.join(models)}."
            )
        models[name].append(setting)

    def announce(url: str) -> None:
        print(f"Serving at {url} (API at {url}/docs). Ctrl-C stops.", flush=True)

    with suppress(KeyboardInterrupt):
        server.serve(models, host, port, all_required=bool(model or overrides), on_ready=announce)
