"""One training run in its folder: begun, or taken up where it stopped."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import torch
from filelock import FileLock, Timeout

from motorium.core import InvalidInput
from motorium.core.commands import ProgressBar
from motorium.core.data.channels import ChannelMap
from motorium.core.data.files import read_json, replacing, require_empty
from motorium.core.fields import Record
from motorium.core.learning.processor import Processor
from motorium.plugins.rt1.checkpoint import WEIGHTS, Checkpoint
from motorium.plugins.rt1.training.history import LOG, PLOT, History, Report
from motorium.plugins.rt1.training.preparation import Preparation
from motorium.plugins.rt1.training.settings import Settings, read_settings
from motorium.plugins.rt1.training.sources import Sources
from motorium.plugins.rt1.training.start import first_checkpoint, first_network
from motorium.plugins.rt1.training.store import Store
from motorium.plugins.rt1.training.trainer import STATE, Trainer, saved_step

RECIPE = "training.json"

_PASSES, _FEWEST_STEPS = 20, 200
_MAY_CHANGE = {"cache", "device", "save_every", "threads"}


class Recipe(Record):
    """What a run was asked to do. It resumes only if asked the same."""

    version: int = 1
    datasets: list[tuple[str, int]]
    """Each one's folder and episodes."""
    channels: list[ChannelMap | None]
    parent: str | None
    settings: dict[str, object]


class Trained(Report):
    """The figures are those of the step whose weights were kept."""

    steps: int
    checkpoint: Path
    notes: tuple[str, ...]

    def __str__(self) -> str:
        use = shlex.quote(f"checkpoint={self.checkpoint}")
        held_out = "There are too few episodes to hold one out."
        if self.action_error is not None:
            held_out = (
                f"Held-out action error: {self.action_error:.3f} standard deviations "
                f"({self.error_of_mean:.3f} for the mean action)."
            )
        return (
            f"Trained for {self.steps} steps, and kept the weights of step {self.step}.\n"
            f"{held_out}\nPlot: {self.checkpoint / PLOT}\n"
            f"Use it with: motorium run rt1 INSTRUCTION {use}"
        )


def train(
    folders: Sequence[Path],
    out: Path,
    overrides: Sequence[str],
    start: Path | None,
    channels: Path | None,
    workers: int,
    bar: ProgressBar,
) -> Trained:
    parent = Checkpoint.load(start) if start else None
    settings = read_settings(overrides, parent.card.architecture if parent else None)
    sources = Sources(folders, channels, settings, parent.card.cameras if parent else ())
    sizes = settings.model.image_sizes[: len(sources.cameras[0])]
    settings = settings.model_copy(
        update={"model": settings.model.model_copy(update={"image_sizes": sizes})}
    )
    if workers > settings.batch:
        raise InvalidInput(f"A batch of {settings.batch} cannot feed {workers} workers.")
    if settings.threads:
        torch.set_num_threads(settings.threads)
    notes = _tell(sources.notes)
    recipe = Recipe(
        datasets=[(str(dataset.root.resolve()), dataset.count) for dataset in sources.datasets],
        channels=[dataset.channels for dataset in sources.datasets],
        parent=str(start) if start else None,
        settings=settings.model_dump(mode="json", exclude=_MAY_CHANGE),
    )
    with ExitStack() as stack:
        _claim(out, recipe, stack)
        cache = settings.cache or out / "prepared"
        network = first_network(settings, sources.dimensions, parent)
        processor = Processor.choose(settings.device, settings.precision)
        prepared = [
            Preparation(dataset, cameras, network, settings, processor).run(cache, bar)
            for dataset, cameras in zip(sources.datasets, sources.cameras, strict=True)
        ]
        stores = [stack.enter_context(closing(Store(folder))) for folder in prepared]
        notes += _tell([note for store in stores for note in store.index.notes])
        steps = settings.steps or _enough_steps(stores, settings)
        settings = settings.model_copy(update={"steps": steps})
        if not (out / STATE).exists():
            first = first_checkpoint(network, sources.cameras[0], sources.channels, stores, parent)
            first.save(out)
            Trainer(out, stores, settings).begin()
        with bar("Training", steps - saved_step(out)) as tick:
            if workers == 1:
                Trainer(out, stores, settings).run(tick)
            else:
                from motorium.plugins.rt1.training.workers import train_together

                train_together(out, prepared, settings, workers, tick)
    shutil.rmtree(out / "prepared", ignore_errors=True)
    return Trained(
        **dict(History(out, steps).kept(settings.keep)), steps=steps, checkpoint=out, notes=notes
    )


def _tell(notes: Sequence[str]) -> tuple[str, ...]:
    for note in notes:
        print(f"motorium: {note}", file=sys.stderr)
    return tuple(notes)


def _enough_steps(stores: Sequence[Store], settings: Settings) -> int:
    frames = sum(len(store.frames["train"]) for store in stores)
    return max(_FEWEST_STEPS, _PASSES * frames // (settings.batch * settings.model.history))


def _claim(out: Path, recipe: Recipe, stack: ExitStack) -> None:
    """Take the folder, unless that would spoil what is in it."""
    if not (out / RECIPE).exists():
        require_empty(out)
    out.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(out / ".lock", blocking=False))
    except Timeout:
        raise InvalidInput(f"Another run is training in {out}.") from None
    has_weights, has_state, has_log = ((out / name).exists() for name in (WEIGHTS, STATE, LOG))
    if not (has_weights or has_state):
        with replacing(out / RECIPE) as scratch:
            scratch.write_text(recipe.model_dump_json(indent=1), encoding="utf-8")
        return
    if (has_log and not has_state) or (saved_step(out) and not has_log):
        raise InvalidInput(
            f"{out} lacks its {STATE} or {LOG}, so its run cannot go on. Build on it with "
            f"`--from {out}` and a new --out."
        )
    before, now = read_json(out / RECIPE), recipe.model_dump(mode="json")
    before, now = (item | item.pop("settings", {}) for item in (before, now))
    if changed := [key for key in now if before.get(key) != now[key]]:
        raise InvalidInput(
            f"{out} holds a run whose `{changed[0]}` differs. Repeat its command to resume it, or "
            f"build on it with `--from {out}` and a new --out."
        )
