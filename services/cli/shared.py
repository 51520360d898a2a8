"""What several subcommands have in common."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Seed = Annotated[int, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Seeds all chance.")]
PolicyName = Annotated[str, typer.Argument(metavar="POLICY", help="From `motorium list`.")]
Overrides = Annotated[
    list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Hydra overrides.")
]
ROBOT_HELP = "A name from `motorium list`, an MJCF, URDF or robot YAML file, or a design."
SCENE_HELP = "`floor`, `kitchen`, `home`, `tabletop`, `tabletop-camera` or a YAML file."


def text_or_file(argument: str) -> str:
    """The argument, or the text of the file that it names as `@FILE`."""
    from motorium.core.data.files import read_text

    if argument.startswith("@"):
        return read_text(Path(argument[1:]).expanduser())
    return argument.encode(errors="replace").decode()  # Bytes that the locale could not read.


def typed_lines() -> Iterator[str]:
    """Standard input, unbuffered, since a thread that waits in a buffer aborts Python's exit."""
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
        for line in typed:
            yield line.decode("utf-8-sig", "replace")


def tell(text: str) -> None:
    """Say something during a run, where it cannot mix with `--json`."""
    print(text, file=sys.stderr, flush=True)


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and a function that moves it on by one."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)
