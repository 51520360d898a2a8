"""`motorium eval`."""

import os
from typing import Annotated

import typer

from motorium.services.cli.shared import ROBOT_HELP, Json, Overrides, PolicyName, Seed, progress

_MOST_WORKERS = 8
"""By default. Each holds a copy of the model."""


def evaluate(
    policy: PolicyName,
    suite: Annotated[str, typer.Option(metavar="NAME", help="From `motorium list`.")],
    overrides: Overrides = None,
    robot: Annotated[str | None, typer.Option(metavar="NAME", help=ROBOT_HELP)] = None,
    episodes: Annotated[
        int | None,
        typer.Option(min=1, max=10**6, metavar="N", help="In all. By default, five a task."),
    ] = None,
    task: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this task; may be repeated.")
    ] = None,
    seed: Seed = 0,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="By default, one a core.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score a policy on a suite of tasks."""
    from motorium.services import evaluation

    asked = evaluation.Evaluation(
        policy, suite, robot, episodes, seed, tuple(task or ()), tuple(overrides or ())
    )
    workers = workers or min(os.cpu_count() or 1, _MOST_WORKERS)
    report = evaluation.evaluate(asked, workers, progress)
    if as_json:
        print(report.model_dump_json(exclude_none=True))
        return
    width = max(map(len, report.tasks))
    for name, score in (*report.tasks.items(), ("all", report)):
        count = f"{score.successes}/{score.episodes}"
        print(f"{name:{width}}  {count:>9}  {score.success_rate:6.1%}")
    for failure in report.failures[:10]:
        said = ", then ".join(map(repr, failure.instructions))
        print(f"Failed {failure.task}: {said}. {failure.error or ''}".rstrip())
