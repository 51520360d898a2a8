"""`motorium l2r train`."""

from pathlib import Path
from typing import Annotated

from motorium.core import FEET, Embodiment, InvalidInput, Needs
from motorium.core.commands import DefaultRobot, Flag, Help, ProgressBar, no_progress
from motorium.core.fields import Record


class Trained(Record):
    folder: Path
    most_doubt: float
    development: dict[str, int]

    def __str__(self) -> str:
        verdicts = ", ".join(f"{count} {verdict}" for verdict, count in self.development.items())
        return (
            f"Refusing above a doubt of {self.most_doubt:g}, the development set gives {verdicts}. "
            f"Use it with +translator.weights={self.folder}"
        )


def train(
    *,
    out: Annotated[Path, Help("A new or empty folder.")],
    robot: Annotated[
        Embodiment, DefaultRobot("sim/quadruped"), Help("The quadruped to calibrate on.")
    ],
    steps: Annotated[int, Help("Batches of 32 instructions.")] = 6500,
    start: Annotated[
        Path | None, Flag("--from"), Help("A folder to go on training from, or `shipped`.")
    ] = None,
    seed: int = 0,
    bar: ProgressBar = no_progress,
) -> Trained:
    """Train the built-in translator on its phrase banks, and calibrate its refusals."""
    from motorium.core.data.files import require_empty
    from motorium.core.policy import check_fit
    from motorium.plugins.l2r.language.builtin.reading.checkpoint import SHIPPED
    from motorium.plugins.l2r.language.builtin.training.calibration import calibrate
    from motorium.plugins.l2r.language.builtin.training.fitting import fit
    from motorium.plugins.l2r.quadruped.body import Body

    if steps < 1 or not 0 <= seed < 2**32:
        raise InvalidInput("--steps must be at least 1, and --seed from 0 to 4294967295.")
    require_empty(out)
    check_fit("l2r train", Needs(base="legged", end_effectors=FEET), robot)
    body = Body.measure(robot)
    with bar("Training", steps) as count:
        fit(out, steps, seed, lambda loss: count(), SHIPPED if start == Path("shipped") else start)
    most_doubt, verdicts = calibrate(out, body)
    return Trained(
        folder=out,
        most_doubt=most_doubt,
        development={str(verdict): n for verdict, n in verdicts.most_common()},
    )
