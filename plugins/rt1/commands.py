"""`motorium rt1 collect`, `train` and `export`."""

from pathlib import Path
from typing import Annotated

from motorium.core import InvalidInput
from motorium.core.commands import Flag, Help, ProgressBar, no_progress
from motorium.core.fields import Record

MAX_WORKERS = 256


class Collected(Record):
    dataset: Path
    episodes: int
    frames: int

    def __str__(self) -> str:
        return f"{self.dataset} holds {self.episodes} episodes, {self.frames} frames."


def collect(
    *,
    out: Annotated[Path, Help("The dataset's folder. One that exists is added to.")],
    episodes: Annotated[int, Help("How many to add.")] = 1000,
    robot: Annotated[str, Help("sim/arm, sim/arm6 or sim/mobile.")] = "sim/arm",
    skill: Annotated[list[str] | None, Help("Only this skill; may be repeated.")] = None,
    pupil: Annotated[Path | None, Help("A checkpoint to drive while the expert labels.")] = None,
    impossible: Annotated[float, Help("The share of episodes that cannot be done.")] = 0.4,
    seed: int = 0,
    workers: Annotated[int, Help("Simulations to run at once.")] = 1,
    bar: ProgressBar = no_progress,
) -> Collected:
    """Record scripted experts in the simulated kitchen, as a LeRobot v3 dataset."""
    from motorium.plugins.rt1.collection import Course, record

    if episodes < 1 or seed < 0 or not 1 <= workers <= MAX_WORKERS:
        raise InvalidInput(
            f"--episodes must be at least 1, --seed at least 0, and --workers 1 to {MAX_WORKERS}."
        )
    if not 0 <= impossible <= 1:
        raise InvalidInput("--impossible must be from 0 to 1.")
    course = Course(robot, tuple(skill or ()), impossible, seed, pupil)
    total, frames = record(course, out, episodes, workers, bar)
    return Collected(dataset=out, episodes=total, frames=frames)


def train(
    datasets: Annotated[
        list[str], Help("Folders of LeRobot or RLDS datasets, then any KEY=VALUE settings.")
    ],
    *,
    out: Annotated[Path, Help("The checkpoint's folder. A run that stopped there is resumed.")],
    start: Annotated[
        Path | None, Flag("--from"), Help("A checkpoint to fine-tune: a folder, or `kitchen`.")
    ] = None,
    channels: Annotated[Path | None, Help("A channel map for datasets that have none.")] = None,
    workers: Annotated[int, Help("Processes that share each batch, through Ray Train.")] = 1,
    bar: ProgressBar = no_progress,
) -> Record:
    """Train RT-1 on datasets, from ImageNet weights or from a checkpoint."""
    from motorium.plugins.rt1.training import run

    if not 1 <= workers <= MAX_WORKERS:
        raise InvalidInput(f"--workers must be 1 to {MAX_WORKERS}.")
    overrides = [item for item in datasets if "=" in item and not Path(item).exists()]
    folders = [Path(item) for item in datasets if item not in overrides]
    return run.train(folders, out, overrides, start, channels, workers, bar)


class Exported(Record):
    files: tuple[Path, ...]

    def __str__(self) -> str:
        return "\n".join(map(str, self.files))


def export(
    checkpoint: Annotated[Path, Help("A checkpoint's folder, or `kitchen`.")],
    *,
    out: Annotated[Path, Help("A new or empty folder.")],
) -> Exported:
    """Write a checkpoint as ONNX graphs."""
    from motorium.core.data.files import require_empty
    from motorium.plugins.rt1.checkpoint import Checkpoint
    from motorium.plugins.rt1.inference import export as onnx

    require_empty(out)
    return Exported(files=tuple(onnx.export(Checkpoint.load(checkpoint), out)))
