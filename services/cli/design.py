"""`motorium design`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motorium.services.cli.shared import Json, Seed, progress

if TYPE_CHECKING:
    from motorium.core import Brief


def design(
    motions: Annotated[
        list[str],
        typer.Argument(metavar="MOTION... [KEY=VALUE]...", help="Files, then Hydra overrides."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    space: Annotated[
        str | None, typer.Option(metavar="NAME", help="From `motorium list`, or a YAML file.")
    ] = None,
    robot: Annotated[
        str | None, typer.Option(metavar="NAME", help="An arm to mount, in place of a space.")
    ] = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Narrows the space, as in mount=floor; repeatable."),
    ] = None,
    reward: Annotated[
        str, typer.Option(metavar="SPEC", help="Terms, as in torque,mass=0.02, or FILE.py:NAME.")
    ] = "",
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="To search. By default, 5 for one motion.")
    ] = None,
    seed: Seed = 0,
    designer: Annotated[
        str, typer.Option(metavar="NAME", help="From `motorium list`.")
    ] = "codesign",
    rate: Annotated[
        float | None, typer.Option(metavar="HZ", help="For a file with no clock.")
    ] = None,
    floor: Annotated[
        float | None, typer.Option(metavar="Z", help="The floor's height in the files, in metres.")
    ] = None,
    tool_offset: Annotated[
        tuple[float, float, float] | None,
        typer.Option(metavar="X Y Z", help="From the recorded frame to the fingertips."),
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="The most from a zarr dataset.")] = 24,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Design on a gateway.")] = None,
    as_json: Json = False,
) -> None:
    """Design a robot that performs the motions, or find where to mount an arm."""
    from motorium.core import Brief, InvalidInput, wire
    from motorium.core.data import designs
    from motorium.core.data.motions import Reading, read_motions
    from motorium.services import designing
    from motorium.services.client.progress import fractions

    overrides = [item for item in motions if _is_override(item)]
    paths = [Path(item).expanduser() for item in motions if item not in overrides]
    designs.require_writable(out)
    fields = designing.subject(space, robot, limit or ())
    how = {"rate": rate, "floor": floor, "tool_offset": tool_offset, "episodes": episodes}
    read = read_motions(paths, wire.validate(Reading, how, "An option"))
    fields |= designing.reward(reward) | {"seconds": seconds, "seed": seed} | vars(read)
    brief = wire.validate(Brief, fields, "The request")
    if server and (overrides or brief.function):
        raise InvalidInput(
            "A gateway takes no overrides and runs no reward function. Drop --server."
        )
    for note in read.notes:
        print(note, file=sys.stderr)
    if server:
        files, summary = _on_gateway(server, brief, designer)
    else:
        with fractions(progress) as show:
            show("Designing", 0)
            reports = designing.load_designer(designer, overrides).design(brief)
            best = designing.best_design(reports, lambda report: show("Designing", report.fraction))
        files, summary = designs.files_of(best), best.summary
    designs.write_folder(files, out)
    if as_json:
        print(json.dumps(json.loads(files[designs.SCORES])))
    else:
        print(f"{summary}\nThe design is in {out}.".lstrip())


def _is_override(argument: str) -> bool:
    key, equals, _ = argument.partition("=")
    return bool(equals) and key.lstrip("+").isidentifier() and not Path(argument).exists()


def _on_gateway(url: str, brief: "Brief", designer: str) -> tuple[dict[str, bytes], str]:
    from motorium.services.client import Client

    with Client(url) as client:
        job = client.follow(client.design(brief, designer), progress)
        return client.files(job), job.summary
