"""`motorium run`."""

import json
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from motorium.services.cli.shared import (
    ROBOT_HELP,
    SCENE_HELP,
    Json,
    Overrides,
    PolicyName,
    Seed,
    progress,
    tell,
    text_or_file,
    typed_lines,
)


def run(
    policy: PolicyName,
    instruction: Annotated[
        str, typer.Argument(metavar="INSTRUCTION", help="What to do; @FILE reads it from a file.")
    ],
    overrides: Overrides = None,
    robot: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{ROBOT_HELP} By default, one that fits.")
    ] = None,
    scene: Annotated[str | None, typer.Option(metavar="NAME", help=SCENE_HELP)] = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="S", help="How long to run. By default, until the policy is done."),
    ] = None,
    seed: Seed = 0,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A session option of the policy; may be repeated."),
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Use the policy on this gateway.")
    ] = None,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Simulate on the clock, not waiting for the policy.")
    ] = False,
    interactive: Annotated[
        bool, typer.Option("--interactive", "-i", help="Take more instructions, one a line.")
    ] = False,
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="Film the run.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the run to a LeRobot dataset.")
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a JSON line per control step.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page on how the plan was made.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Have a policy carry out an instruction on a robot."""
    from motorium.core import Assignment, InvalidInput, RobotSetup, open_session
    from motorium.core.configuration import load_policy
    from motorium.services import catalogue
    from motorium.services.conversation import Conversation
    from motorium.services.perceiving import perceiving
    from motorium.services.runs import Run, check_request, reporting

    check_request(seconds, video, trace)
    if server and overrides:
        raise InvalidInput(
            f"{overrides[0]!r} cannot be sent to a gateway. Give overrides to `motorium serve`, or "
            "use --option. Put an instruction of several words in quotes."
        )
    goal, options = text_or_file(instruction), _parse_options(option or [])
    setup = RobotSetup(seed=seed, realtime=realtime or (interactive and sys.stdin.isatty()))
    with ExitStack() as stack:
        with progress(f"Loading {policy}"):
            if server:
                from motorium.services.client import Client

                method: Any = stack.enter_context(Client(server)).policy(policy)
            else:
                method = load_policy(policy, overrides or ())
            robot = robot if robot is not None else catalogue.default_robot(method.needs)
            body = stack.enter_context(closing(catalogue.open_in_scene(robot, scene, goal, setup)))
            method = perceiving(method, body.embodiment, body.scene)
            catalogue.require_fit(policy, method.needs, body.embodiment)
            assignment = Assignment(body.embodiment, goal, body.scene, seed, options)
            session = stack.enter_context(closing(open_session(policy, method, assignment)))
        if report:
            stack.enter_context(reporting(session, report))
        episode = (record, goal) if record else None
        talk = Conversation(session, typed_lines(), tell) if interactive else None
        summary = Run(body, session, method.needs, progress, talk).play(
            seconds, video, trace, episode
        )
    print(summary.model_dump_json(exclude_none=True) if as_json else summary)
    if talk and talk.refusals and not sys.stdin.isatty():
        raise typer.Exit(2)


def _parse_options(pairs: list[str]) -> dict[str, object]:
    """A value is JSON if it can be, and otherwise text."""
    from motorium.core import InvalidInput

    options: dict[str, object] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InvalidInput(f"--option takes KEY=VALUE, not {pair!r}.")
        options[key] = value
        with suppress(ValueError, RecursionError):
            options[key] = json.loads(value)
    return options
