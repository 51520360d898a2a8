"""Reads LeRobot datasets of versions 2.0, 2.1 and 3."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from motorium.core.data.channels import find_channel_map
from motorium.core.data.episodes import Episode, Pixels
from motorium.core.data.files import MAX_INDEX_BYTES, read_json, read_text
from motorium.core.data.pictures import decode_picture, video_frames
from motorium.core.errors import InvalidInput
from motorium.core.wire import validate

CAMERA_PREFIX = "observation.images."

_ROWS_AT_ONCE = 256
Template = Annotated[str, Field(pattern=r"^([^{}]|\{\w+(:0?\dd)?\})*$")]
"""A path with fields such as `{episode_index:06d}`."""


class _Feature(BaseModel):
    dtype: str


class _Info(BaseModel):
    codebase_version: Literal["v2.0", "v2.1", "v3.0"]
    fps: Annotated[float, Field(gt=0, le=1e4)]
    total_episodes: int
    chunks_size: Annotated[int, Field(gt=0)] = 1000
    data_path: Template
    video_path: Template | None = None
    features: dict[str, _Feature]


@dataclass(frozen=True)
class _Entry:
    """Where an episode is kept."""

    index: int
    table: str
    videos: dict[str, tuple[str, float]]
    """Each camera's file, and the second at which the episode starts in it."""


class LeRobotDataset:
    def __init__(self, root: Path) -> None:
        self.root, path = root, root / "meta/info.json"
        self._info = info = validate(_Info, read_json(path), str(path))
        self.channels = find_channel_map(root)
        self.rate: float | None = info.fps
        self._tasks = read_tasks(root)
        videos = [key for key, feature in info.features.items() if feature.dtype == "video"]
        try:
            listed = list(self._v3(videos) if info.codebase_version == "v3.0" else self._v2(videos))
        except (KeyError, TypeError, ValueError) as error:
            if isinstance(error, InvalidInput):
                raise
            raise InvalidInput(f"The index in {root / 'meta'} lacks or garbles {error}.") from None
        filmed = [key for key in videos if any(self._has(e.videos[key][0]) for e in listed)]
        stills = [key for key, feature in info.features.items() if feature.dtype == "image"]
        self._keys = {key.removeprefix(CAMERA_PREFIX): key for key in (*filmed, *stills)}
        self.cameras = tuple(self._keys)
        self._entries, absent = [], []
        for entry in listed:
            files = (entry.table, *(entry.videos[key][0] for key in filmed))
            if missing := [file for file in files if not self._has(file)]:
                absent.append(missing[0])
            else:
                self._entries.append(entry)
        self.count = len(self._entries)
        self.gaps = [f"{root} has no videos of {key}." for key in videos if key not in filmed]
        if not any((root / "meta").glob("tasks.*")):
            self.gaps.append(f"{root} lacks meta/tasks.parquet or tasks.jsonl, its instructions.")
        if (lost := max(info.total_episodes, len(listed)) - self.count) > 0:
            example = absent[0] if absent else "their index in meta"
            self.gaps.append(f"{root} lacks {lost} of its episodes: {example} is missing.")

    def __iter__(self) -> Iterator[Episode]:
        for file, group in groupby(self._entries, lambda entry: entry.table):
            wanted = {entry.index: entry for entry in group}
            for index, table in _episodes_in(self.root / file):
                if entry := wanted.pop(index, None):
                    yield self._episode(entry, table)
            if wanted:
                raise InvalidInput(f"{self.root / file} lacks episode {min(wanted)}.")

    def _has(self, file: str) -> bool:
        if Path(file).is_absolute() or ".." in Path(file).parts:
            raise InvalidInput(f"{self.root} names {file}, which is outside its folder.")
        return (self.root / file).is_file()

    def _v2(self, videos: list[str]) -> Iterator[_Entry]:
        info = self._info
        for line in _json_lines(self.root / "meta/episodes.jsonl"):
            index = line["episode_index"]
            place = {"episode_index": index, "episode_chunk": index // info.chunks_size}

            def locate(template: str | None, place: dict[str, int] = place, **more: str) -> str:
                path = Path(str(template).format(**place, **more))
                if self._has(str(path)):
                    return str(path)
                # Some published datasets number their chunk folders otherwise than they say.
                top, _, *rest = path.parts
                return str(Path(top, f"chunk-{place['episode_chunk']:03d}", *rest))

            films = {key: (locate(info.video_path, video_key=key), 0.0) for key in videos}
            yield _Entry(index, locate(info.data_path), films)

    def _v3(self, videos: list[str]) -> Iterator[_Entry]:
        info = self._info
        for file in sorted(self.root.glob("meta/episodes/*/[!.]*.parquet")):
            table = _read_table(file)
            names = [name for name in table.column_names if not name.startswith("stats/")]
            for row in table.select(names).to_pylist():

                def locate(template: str | None, part: str, row: Any = row, **more: str) -> str:
                    place = {name: row[f"{part}/{name}"] for name in ("chunk_index", "file_index")}
                    return str(template).format(**place, **more)

                films = {
                    key: (
                        locate(info.video_path, f"videos/{key}", video_key=key),
                        row[f"videos/{key}/from_timestamp"],
                    )
                    for key in videos
                }
                if row["episode_index"] < info.total_episodes:
                    yield _Entry(row["episode_index"], locate(info.data_path, "data"), films)

    def _episode(self, entry: _Entry, table: pa.Table) -> Episode:
        name = f"episode {entry.index} of {self.root}"
        columns = {k: v for k in table.column_names if (v := _numbers(table[k])) is not None}
        task = int(columns["task_index"][0, 0]) if "task_index" in columns else -1
        frames = partial(self._frames, entry, table, name)
        return Episode(name, self._tasks.get(task, "").strip(), columns, frames)

    def _frames(self, entry: _Entry, table: pa.Table, name: str, camera: str) -> Iterator[Pixels]:
        key = self._keys[camera]
        if key in entry.videos:
            file, start = entry.videos[key]
            return video_frames(self.root / file, start, len(table), self._info.fps)
        return (decode_picture(cell["bytes"].as_py() or b"", name) for cell in table[key])


def read_tasks(root: Path) -> dict[int, str]:
    """The instructions by their index."""
    lines, table = root / "meta/tasks.jsonl", root / "meta/tasks.parquet"
    if table.exists():
        rows = _read_table(table).to_pylist()
    elif lines.exists():
        rows = list(_json_lines(lines))
    else:
        return {}
    unnamed = "__index_level_0__"
    return {row.get("task_index", -1): str(row.get("task", row.get(unnamed)) or "") for row in rows}


def _json_lines(path: Path) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(read_text(path, MAX_INDEX_BYTES).split("\n"), 1):
        if line.strip():
            try:
                yield dict(json.loads(line))
            except (ValueError, TypeError, RecursionError):
                raise InvalidInput(f"Line {number} of {path} is not a JSON object.") from None


def _damaged(path: Path, error: Exception) -> InvalidInput:
    reason = str(error).partition("\n")[0].rstrip(".")
    return InvalidInput(f"{path} is damaged ({reason}). Fetch it again, or delete it.")


def _read_table(path: Path) -> pa.Table:
    try:
        return pq.ParquetFile(path).read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(path, error) from None


def _episodes_in(path: Path) -> Iterator[tuple[int, pa.Table]]:
    """A file's rows, an episode at a time."""

    def runs() -> Iterator[tuple[int, pa.RecordBatch]]:
        for batch in pq.ParquetFile(path).iter_batches(_ROWS_AT_ONCE, use_threads=False):
            indices = np.ravel(_numbers(pa.chunked_array([batch["episode_index"]])))  # type: ignore[arg-type]
            starts = [0, *np.flatnonzero(np.diff(indices)) + 1]
            for start, end in zip(starts, [*starts[1:], len(batch)], strict=True):
                yield int(indices[start]), batch.slice(start, end - start)

    try:
        for index, group in groupby(runs(), lambda run: run[0]):
            yield index, pa.Table.from_batches([batch for _, batch in group])
    except (pa.ArrowException, OSError, KeyError) as error:
        raise _damaged(path, error) from None


def _numbers(column: pa.ChunkedArray) -> NDArray[Any] | None:
    """A numeric column as one flat row a step."""
    values = column.combine_chunks()
    while hasattr(values.type, "value_type") and hasattr(values, "flatten"):
        values = values.flatten()
    kinds = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean)
    if not any(is_kind(values.type) for is_kind in kinds) or len(values) % len(column):
        return None
    return values.to_numpy(zero_copy_only=False).reshape(len(column), -1)
