"""The entry point: the list of subcommands, and errors as one message and an exit code."""

import os
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from motorium.services.cli import design, evaluate, listing, run, serve
from motorium.services.cli.plugin_commands import WithPluginCommands

app = typer.Typer(
    cls=WithPluginCommands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich's help takes as long again to start.
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("list")(listing.list_plugins)
app.command("run")(run.run)
app.command("eval")(evaluate.evaluate)
app.command("design")(design.design)
app.command("serve")(serve.serve)


def _print_version(asked: bool) -> None:
    if asked:
        print(version("motorium"))
        raise typer.Exit


@app.callback()
def _top(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Robot-learning methods behind one API. Try: motorium run l2r "sit" --video sit.mp4"""


def main() -> None:
    # The matrices of a control step are too small to gain from threads, which only add jitter.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        app()
    except OSError as error:  # A full disk, say.
        print(f"motorium: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        from motorium.core import MotoriumError

        if not isinstance(error, MotoriumError):
            raise
        print(f"motorium: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
