"""Streams a dataset once: decodes it, converts its actions and runs the frozen blocks."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from numpy.typing import NDArray

from motorium.core import InvalidInput
from motorium.core.commands import ProgressBar
from motorium.core.data.channels import FILE_NAME, TERMINATE, ChannelMap
from motorium.core.data.episodes import Dataset, Episode, Pixels
from motorium.core.data.files import replacing
from motorium.core.data.statistics import Statistics
from motorium.core.fields import Floats
from motorium.core.language.encoder import text_encoder
from motorium.core.learning.processor import Processor
from motorium.plugins.rt1.model.architecture import MAX_TOKENS
from motorium.plugins.rt1.model.network import Network, fit_picture
from motorium.plugins.rt1.model.reader import pad
from motorium.plugins.rt1.training.settings import Settings
from motorium.plugins.rt1.training.store import INDEX, Index

FOCUS_POINTS = 3
"""Tokens a picture that a `focus.CAMERA` column may steer."""
UNKNOWN = -1.0

_FRAMES_AT_ONCE = 16
_FEWEST_HELD_OUT = 5


def actions_of(episode: Episode, channels: ChannelMap | None) -> Floats:
    """An episode's actions in the standard channels, or else as they are, with the mode last."""
    names = channels.columns if channels and channels.columns else ("action",)
    if missing := [name for name in names if name not in episode.columns]:
        raise InvalidInput(
            f"There is no column {missing[0]} in {episode.name}. Its columns are "
            f"{', '.join(episode.columns)}. Name the action's with `columns` in {FILE_NAME}."
        )
    rows = np.hstack([episode.columns[name] for name in names]).astype(float)
    if not np.isfinite(rows).all():
        raise InvalidInput(f"An action in {episode.name} is NaN or infinite.")
    mode = TERMINATE * (np.arange(len(rows)) == len(rows) - 1)
    if channels is None:
        return np.column_stack([rows, mode])
    if rows.shape[1] != len(channels.channels):
        raise InvalidInput(
            f"The actions in {episode.name} have {rows.shape[1]} numbers, and its channel map "
            f"lists {len(channels.channels)}. Give unused ones the role `ignore`."
        )
    columns = {"mode": mode} | channels.to_si(rows)
    return np.column_stack([columns.get(label, 0.0 * mode) for label in channels.standard().labels])


class Preparation:
    def __init__(
        self,
        dataset: Dataset,
        cameras: Sequence[str],
        network: Network,
        settings: Settings,
        processor: Processor,
    ) -> None:
        self._dataset, self._cameras, self._settings = dataset, cameras, settings
        self._design, self._processor = network.design, processor
        self._tokenizer = network.folded().tokenizer.to(processor.device)
        self._dimensions = network.dimensions

    def run(self, cache: Path, bar: ProgressBar) -> Path:
        """The folder of the prepared dataset. One that is up to date is used again."""
        folder = cache / self._fingerprint()
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f".{folder.name}.lock"):  # Runs may share a cache.
            if not (folder / INDEX).exists():
                folder.mkdir(exist_ok=True)
                try:
                    index = self._write(folder, bar)
                except BaseException:
                    shutil.rmtree(folder)
                    raise
                with replacing(folder / INDEX) as scratch:
                    scratch.write_text(index.model_dump_json(), encoding="utf-8")
        return folder

    def _fingerprint(self) -> str:
        dataset, settings, design = self._dataset, self._settings, self._design
        files = (path for path in dataset.root.rglob("[!.]*") if path.is_file())
        stamps = sum(path.stat().st_mtime_ns + path.stat().st_size for path in files)
        facts = (dataset.root.resolve(), stamps, dataset.channels, self._cameras, design.encoder)
        choices = (design.image_sizes, settings.instruction, settings.validation_share)
        digest = hashlib.sha256(repr((facts, choices, design.backbone.frozen)).encode())
        if design.backbone.frozen:
            net = self._tokenizer.net
            for module in (net.stem, *net.blocks[: design.backbone.frozen]):
                for parameter in module.parameters():
                    digest.update(parameter.cpu().numpy().tobytes())
        return digest.hexdigest()[:16]

    def _write(self, folder: Path, bar: ProgressBar) -> Index:
        dataset, settings = self._dataset, self._settings
        every = max(2, min(round(1 / settings.validation_share), dataset.count // _FEWEST_HELD_OUT))
        instructions: dict[str, int] = {}
        demonstrated: set[int] = set()
        totals: Statistics | None = None
        kept, judges, fields = 0, False, self._fields()
        with ExitStack() as stack:
            train, validation, words = (
                stack.enter_context((folder / name).open("wb"))
                for name in ("train", "validation", "words")
            )
            tick = stack.enter_context(bar(f"Preparing {dataset.root.name}", dataset.count))
            for episode in dataset:
                tick()
                if not (text := episode.instruction or settings.instruction):
                    continue
                if text not in instructions:
                    instructions[text] = len(instructions)
                    vectors = pad(text_encoder(self._design.encoder).tokens(text))
                    words.write(vectors.astype(np.float16).tobytes())
                actions, held_out = actions_of(episode, dataset.channels), kept % every == every - 1
                for rows in self._rows(episode, actions, np.dtype(fields)):
                    rows["instruction"], rows["episode"] = instructions[text], kept + 1
                    (validation if held_out else train).write(rows.tobytes())
                    if rows["valid"].any():
                        demonstrated.add(instructions[text])
                if not held_out:
                    totals = totals + Statistics.of(actions) if totals else Statistics.of(actions)
                kept, judges = kept + 1, judges or "feasible" in episode.columns
        if totals is None:
            raise InvalidInput(
                f"No episode of {dataset.root} has an instruction, and RT-1 learns from them. "
                "If all show one task, say which: 'instruction=pick up the cup'."
            )
        unlabelled = f"{dataset.count - kept} episodes of {dataset.root} have no instruction."
        return Index(
            fields=fields,
            word_shape=(MAX_TOKENS, self._design.encoder_width),
            instructions=tuple(instructions),
            demonstrated=tuple(sorted(demonstrated)),
            lowest=totals.min,
            highest=totals.max,
            mean=totals.mean,
            deviation=totals.std,
            judges_affordance=judges,
            notes=(f"{unlabelled} They are left out.",) * (kept < dataset.count),
        )

    def _fields(self) -> list[tuple[str, str, tuple[int, ...]]]:
        blanks = [self._front([np.zeros((s, s, 3), np.uint8)]) for s in self._design.image_sizes]
        return [
            ("action", "<f4", (self._dimensions,)),
            ("focus", "<f4", (len(blanks), FOCUS_POINTS, 2)),
            ("valid", "<f4", ()),
            ("feasible", "<f4", ()),
            ("instruction", "<i4", ()),
            ("episode", "<i4", ()),
            *((f"front{i}", blank.dtype.str, blank.shape[1:]) for i, blank in enumerate(blanks)),
        ]

    def _rows(
        self, episode: Episode, actions: Floats, kind: np.dtype[Any]
    ) -> Iterator[NDArray[Any]]:
        if actions.shape[1] != self._dimensions:
            raise InvalidInput(f"The actions of {episode.name} differ in length from the others.")
        length, columns = len(actions), episode.columns
        focus = np.full((length, *kind["focus"].shape), UNKNOWN)
        for index, camera in enumerate(self._cameras):
            if (points := columns.get(f"focus.{camera}")) is not None:
                points = points[:, : points.shape[1] // 2 * 2].reshape(length, -1, 2)
                focus[:, index, : points.shape[1]] = np.nan_to_num(
                    points[:, :FOCUS_POINTS], nan=UNKNOWN
                )
        labels = {
            "action": actions,
            "focus": focus,
            "valid": columns.get("action_valid", np.ones((length, 1)))[:, 0],
            "feasible": columns.get("feasible", np.full((length, 1), UNKNOWN))[:, 0],
        }
        films = [episode.frames(camera) for camera in self._cameras]
        for start in range(0, length, _FRAMES_AT_ONCE):
            rows = np.zeros(min(_FRAMES_AT_ONCE, length - start), kind)
            for name, values in labels.items():
                rows[name] = values[start : start + len(rows)]
            for index, (film, size) in enumerate(zip(films, self._design.image_sizes, strict=True)):
                pictures = [fit_picture(pixels, size) for pixels in islice(film, len(rows))]
                if len(pictures) < len(rows):
                    raise InvalidInput(f"There are fewer pictures than actions in {episode.name}.")
                rows[f"front{index}"] = self._front(pictures)
            yield rows

    @torch.no_grad()
    def _front(self, pictures: list[Pixels]) -> NDArray[Any]:
        with self._processor.autocast():
            front = self._tokenizer.front(
                torch.from_numpy(np.stack(pictures)).to(self._processor.device)
            )
        return (front.half() if front.is_floating_point() else front).cpu().numpy()
