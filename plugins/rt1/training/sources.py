"""The datasets of one run, checked to go together."""

import math
from collections.abc import Sequence
from pathlib import Path

from motorium.core import Incompatible, InvalidInput, NotFound
from motorium.core.data.channels import FILE_NAME, ChannelMap
from motorium.core.data.episodes import Dataset, open_dataset
from motorium.core.data.files import read_yaml
from motorium.plugins.rt1.training.preparation import actions_of
from motorium.plugins.rt1.training.settings import Settings


class Sources:
    def __init__(
        self,
        folders: Sequence[Path],
        channels: Path | None,
        settings: Settings,
        usual_cameras: Sequence[str],
    ) -> None:
        if not folders:
            raise InvalidInput("Name at least one dataset's folder.")
        if settings.mix and len(settings.mix) != len(folders):
            raise InvalidInput(f"mix has {len(settings.mix)} numbers for {len(folders)} datasets.")
        self.datasets = [open_dataset(folder.expanduser()) for folder in folders]
        if channels and all(dataset.channels for dataset in self.datasets):
            raise InvalidInput(
                f"Each dataset has its own {FILE_NAME}, so {channels} would not be used."
            )
        self.notes = [gap for dataset in self.datasets for gap in dataset.gaps]
        for dataset in self.datasets:
            if not (dataset.count and dataset.cameras):
                lacking = "episodes" if dataset.cameras or dataset.gaps else "cameras"
                raise InvalidInput(
                    " ".join([f"{dataset.root} has no {lacking} to learn from.", *dataset.gaps])
                )
            if channels and dataset.channels is None:
                dataset.channels = read_yaml(ChannelMap, channels)
            stated = dataset.channels and dataset.channels.rate
            if stated and dataset.rate and not math.isclose(stated, dataset.rate, rel_tol=0.01):
                raise InvalidInput(
                    f"{dataset.root} has {dataset.rate:g} steps a second, and its channel map "
                    f"says `rate: {stated:g}`. Correct the map."
                )
        self.channels = self._common_channels()
        first = self.datasets[0]
        self.dimensions = actions_of(next(iter(first)), first.channels).shape[1]
        self.cameras = self._choose_cameras(settings, usual_cameras)
        """For each dataset, the cameras that feed the network's inputs."""

    def _common_channels(self) -> ChannelMap | None:
        first, *others = self.datasets
        for dataset in self.datasets:
            if dataset.channels is None:
                unknown = f"{dataset.root} has no {FILE_NAME} to say what its actions mean"
                if others:
                    raise Incompatible(f"{unknown}, so it cannot be mixed. Add one.")
                self.notes.append(f"{unknown}. The checkpoint will need one to drive a robot.")
                return None
        assert first.channels
        standard = first.channels.standard()
        for dataset in others:
            assert dataset.channels
            theirs = dataset.channels.standard()
            for part in ("space", "rate", "frame", "labels", "together"):
                if (own := getattr(standard, part)) != (other := getattr(theirs, part)):
                    raise Incompatible(
                        f"{first.root} and {dataset.root} cannot be mixed, as their actions differ "
                        f"in {part}: {own} and {other}."
                    )
        return standard

    def _choose_cameras(self, settings: Settings, usual: Sequence[str]) -> list[tuple[str, ...]]:
        first, inputs = self.datasets[0], len(settings.model.image_sizes)
        if len(settings.cameras) > inputs:
            raise InvalidInput(f"{len(settings.cameras)} cameras need as many model.image_sizes.")
        if unknown := [name for name in settings.cameras if name not in first.cameras]:
            raise NotFound.among("camera", unknown[0], first.cameras)
        count = min(inputs, *(len(dataset.cameras) for dataset in self.datasets))
        names = settings.cameras or _matching(usual, first, count)
        chosen = [_matching(names, dataset, len(names)) for dataset in self.datasets]
        for dataset, cameras in zip(self.datasets, chosen, strict=True):
            if len(cameras) < len(names):
                raise Incompatible(f"{dataset.root} has fewer than {len(names)} cameras.")
            if (set(cameras) != set(dataset.cameras) and not settings.cameras) or cameras != chosen[
                0
            ]:
                self.notes.append(f"The cameras used from {dataset.root} are {', '.join(cameras)}.")
        return chosen


def _matching(wanted: Sequence[str], dataset: Dataset, count: int) -> tuple[str, ...]:
    """The wanted cameras if the dataset has them all, and otherwise its first ones."""
    has_all = len(wanted) >= count and set(wanted[:count]) <= set(dataset.cameras)
    return tuple((wanted if has_all else dataset.cameras)[:count])
