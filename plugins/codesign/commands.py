"""`motorium codesign tokenize`, `generate` and `train`."""

from pathlib import Path
from typing import Annotated, Any

from motorium.core import InvalidInput
from motorium.core.commands import Help, ProgressBar, no_progress
from motorium.core.fields import Record

MAX_WORKERS, MAX_GENERATED = 256, 1000


def train(
    settings: Annotated[list[str] | None, Help("KEY=VALUE settings.")] = None,
    *,
    out: Annotated[Path, Help("The checkpoint's folder. A run that stopped there is resumed.")],
    space: Annotated[list[str] | None, Help("Only this space; may be repeated.")] = None,
    workers: Annotated[int, Help("Processes that simulate while this one learns.")] = 1,
    bar: ProgressBar = no_progress,
) -> Record:
    """Simulate designs, and train the diffusion transformer on them."""
    from motorium.core.configuration import compose
    from motorium.core.wire import validate
    from motorium.plugins.codesign.training import run
    from motorium.plugins.codesign.training.settings import Settings

    if not 1 <= workers <= MAX_WORKERS:
        raise InvalidInput(f"--workers must be 1 to {MAX_WORKERS}.")
    values = compose(Path(run.__file__).parent / "conf", settings or ())
    if space:
        values["spaces"] = {name: values["spaces"].get(name, {}) for name in space}
    return run.train(validate(Settings, values, "The configuration"), out, workers, bar)


class Tokens(Record):
    counts: dict[str, int]
    tokens: dict[str, list[dict[str, Any]]]

    def __str__(self) -> str:
        lines = [f"{count:5}  {kind.replace('_', ' ')}" for kind, count in self.counts.items()]
        return "\n".join([*lines, f"{sum(self.counts.values()):5}  tokens. --json prints them."])


def tokenize(
    robot: Annotated[Path, Help("An MJCF or URDF file, or a design's folder.")],
    *,
    motion: Annotated[Path | None, Help("For a design: add states, actions and targets.")] = None,
    out: Annotated[Path | None, Help("Write the MJCF that the tokens give back here.")] = None,
) -> Tokens:
    """Show a robot as RoboTokens."""
    from motorium.plugins.codesign.tokens.files import tokens_of

    tokens = tokens_of(robot, motion, out)
    return Tokens(counts={kind: len(each) for kind, each in tokens.items() if each}, tokens=tokens)


class Generated(Record):
    robots: dict[str, dict[str, Any]]
    """The choices of each, by its folder."""

    def __str__(self) -> str:
        return "\n".join(self.robots)


def generate(
    *,
    out: Annotated[Path, Help("A new or empty folder.")],
    space: Annotated[str, Help("From `motorium list`.")] = "arm",
    count: Annotated[int, Help("How many robots.")] = 4,
    seed: int = 0,
    checkpoint: Annotated[Path | None, Help("The folder of `codesign train`.")] = None,
) -> Generated:
    """Draw robots from the network, with no motion in mind. Each gets a folder."""
    from motorium.plugins.codesign.generation import generate as draw

    if not 1 <= count <= MAX_GENERATED or seed < 0:
        raise InvalidInput(f"--count must be 1 to {MAX_GENERATED}, and --seed at least 0.")
    return Generated(robots=draw(space, count, seed, checkpoint, out))
