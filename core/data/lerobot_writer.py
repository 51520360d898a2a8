"""Writes LeRobot v3 datasets. An episode is whole on disk as soon as it ends.

Each episode has files of its own, and `meta/info.json`, which counts them, is replaced last.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from filelock import FileLock, Timeout
from numpy.typing import ArrayLike, NDArray

from motorium.core.data import lerobot
from motorium.core.data.channels import FILE_NAME, ChannelMap, find_channel_map
from motorium.core.data.episodes import Pixels
from motorium.core.data.files import read_json, replacing, require_empty
from motorium.core.data.statistics import Statistics
from motorium.core.errors import InvalidInput

_FILES_A_CHUNK = 1000
_PLACE = "chunk-{chunk_index:03d}/file-{file_index:03d}"
_DATA, _EPISODES = f"data/{_PLACE}.parquet", f"meta/episodes/{_PLACE}.parquet"
_VIDEO = f"videos/{{video_key}}/{_PLACE}.mp4"
_INDICES = ("frame_index", "episode_index", "index", "task_index")
_SMALL = 256
"""Pictures up to this size keep full colour resolution, since things in them are a few pixels."""
_TASK_IS_INDEX = {
    "index_columns": ["task"],
    "column_indexes": [],
    "columns": [
        {
            "name": name,
            "field_name": name,
            "pandas_type": kind,
            "numpy_type": held,
            "metadata": None,
        }
        for name, kind, held in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
    ],
}
"""LeRobot reads the tasks with pandas, and takes their text from the index."""


class Take:
    """An episode that is being recorded."""

    def __init__(self, root: Path, place: dict[str, int], rate: float, files: ExitStack) -> None:
        self._root, self._place, self._rate, self._files = root, place, rate, files
        self.rows: list[Mapping[str, ArrayLike]] = []
        self.streams: dict[str, av.VideoStream] = {}
        self._videos: dict[str, av.container.OutputContainer] = {}
        self.samples: dict[str, list[NDArray[Any]]] = {}

    def add(self, numbers: Mapping[str, ArrayLike], pictures: Mapping[str, Pixels]) -> None:
        """One step: its columns, `action` among them, and a picture from each camera."""
        for camera, pixels in pictures.items():
            key = lerobot.CAMERA_PREFIX + camera
            stream = self.streams.get(key) or self._open(key, *pixels.shape[:2])
            frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            self._videos[key].mux(stream.encode(frame))
            if len(self.rows) % 32 == 0:
                self.samples.setdefault(key, []).append(pixels[::16, ::16].reshape(-1, 3) / 255)
        self.rows.append(numbers)

    def _open(self, key: str, height: int, width: int) -> av.VideoStream:
        path = self._root / _VIDEO.format(video_key=key, **self._place)
        scratch = self._files.enter_context(replacing(path))
        file = self._files.enter_context(av.open(str(scratch), "w"))
        rate = Fraction(self._rate).limit_denominator(1001)
        options = {"preset": "ultrafast", "crf": "16", "g": "8", "threads": "1"}
        stream = file.add_stream("libx264", rate, options=options)
        stream.width, stream.height = width, height
        halved = max(height, width) > _SMALL and height % 2 == width % 2 == 0
        stream.pix_fmt = "yuv420p" if halved else "yuv444p"
        self._files.callback(lambda: file.mux(stream.encode()))
        self.streams[key], self._videos[key] = stream, file
        return stream


class DatasetWriter:
    """Starts a dataset in an empty folder, or adds to one that it wrote before."""

    def __init__(self, root: Path, channels: ChannelMap, robot: str) -> None:
        self._root, self._channels, self._robot = root, channels, robot
        self._lock = FileLock(root / ".lock", blocking=False)

    def __enter__(self) -> Self:
        root = self._root
        if not (root / FILE_NAME).exists():
            require_empty(root)
        try:
            root.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            raise InvalidInput(f"Another recording is being written to {root}.") from None
        except OSError as error:
            raise InvalidInput(f"Cannot write {root}: {error.strerror}.") from None
        with ExitStack() as failure:
            failure.callback(self._lock.release)
            self._resume() if (root / "meta/info.json").exists() else self._begin()
            failure.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    @property
    def episodes(self) -> int:
        return self._info["total_episodes"]

    @property
    def frames(self) -> int:
        return self._info["total_frames"]

    @contextmanager
    def episode(self, instruction: str) -> Iterator[Take]:
        """Record an episode. If the block fails, the dataset stays as it was."""
        chunk, file = divmod(self.episodes, _FILES_A_CHUNK)
        place = {"chunk_index": chunk, "file_index": file}
        with ExitStack() as files:
            take = Take(self._root, place, self._channels.rate, files)
            yield take
        if take.rows:
            self._commit(instruction, take, place)

    def _begin(self) -> None:
        rate = self._channels.rate
        self._tasks: dict[str, int] = {}
        self._statistics: dict[str, Statistics] = {}
        self._info: dict[str, Any] = {
            "codebase_version": "v3.0",
            "robot_type": self._robot,
            "fps": int(rate) if rate.is_integer() else rate,
            "total_episodes": 0,
            "total_frames": 0,
            "chunks_size": _FILES_A_CHUNK,
            "data_path": _DATA,
            "video_path": _VIDEO,
        }
        described = {"version": 1} | self._channels.model_dump(mode="json", exclude_defaults=True)
        with replacing(self._root / FILE_NAME) as scratch:
            text = yaml.safe_dump(described, sort_keys=False, default_flow_style=None)
            scratch.write_text(text, encoding="utf-8")

    def _resume(self) -> None:
        root = self._root
        self._info = read_json(root / "meta/info.json")
        last = divmod(self._info.get("total_episodes", 0) - 1, _FILES_A_CHUNK)
        if not (root / _EPISODES.format(chunk_index=last[0], file_index=last[1])).exists():
            raise InvalidInput(f"{root} lacks files or is another program's. Use a new folder.")
        if (robot := self._info["robot_type"]) != self._robot:
            raise InvalidInput(
                f"{root} holds episodes of another robot, {robot}. Use a new folder."
            )
        if find_channel_map(root) != self._channels:
            raise InvalidInput(f"{root} holds another kind of action. Use a new folder.")
        self._tasks = {text: index for index, text in lerobot.read_tasks(root).items()}
        if len(self._tasks) < self._info["total_tasks"]:
            raise InvalidInput(
                f"{root} lacks its meta/tasks.parquet. Restore it, or use a new folder."
            )
        for leftover in root.rglob(".*.partial.*"):  # Of a recording that was killed.
            leftover.unlink()
        stored = read_json(root / "meta/stats.json")
        self._statistics = {key: Statistics.from_json(value) for key, value in stored.items()}

    def _commit(self, instruction: str, take: Take, place: dict[str, int]) -> None:
        length, rate = len(take.rows), self._channels.rate
        steps, is_new = np.arange(length), instruction not in self._tasks
        task = self._tasks.get(instruction, len(self._tasks))
        columns: dict[str, NDArray[Any]] = {
            key: np.array([row[key] for row in take.rows], np.float32).reshape(length, -1)
            for key in take.rows[0]
        }
        indices = steps, 0 * steps + self.episodes, steps + self.frames, 0 * steps + task
        columns["timestamp"] = (steps / rate).astype(np.float32)[:, None]
        columns |= {key: values[:, None] for key, values in zip(_INDICES, indices, strict=True)}
        features = self._features(columns, take)
        if self._info.get("features", features) != features:
            raise InvalidInput(f"{self._root} holds other columns or cameras. Use a new folder.")
        self._table(_DATA.format(**place), {key: _arrow(rows) for key, rows in columns.items()})
        self._table(_EPISODES.format(**place), self._entry(instruction, take, place))
        self._tasks[instruction] = task
        if is_new:
            tasks = {"task_index": list(self._tasks.values()), "task": list(self._tasks)}
            self._table("meta/tasks.parquet", tasks, {"pandas": json.dumps(_TASK_IS_INDEX)})
        for key, rows in (columns | {k: np.vstack(v) for k, v in take.samples.items()}).items():
            fresh = Statistics.of(rows, as_picture=key in take.samples)
            self._statistics[key] = self._statistics[key] + fresh if self.episodes else fresh
        self._json("meta/stats.json", {k: v.to_json() for k, v in self._statistics.items()})
        self._info |= {
            "total_episodes": self.episodes + 1,
            "total_frames": self.frames + length,
            "total_tasks": len(self._tasks),
            "splits": {"train": f"0:{self.episodes + 1}"},
            "features": features,
        }
        self._json("meta/info.json", self._info)

    def _features(self, columns: Mapping[str, NDArray[Any]], take: Take) -> dict[str, Any]:
        features: dict[str, Any] = {
            key: {"dtype": rows.dtype.name, "shape": [rows.shape[1]], "names": None}
            for key, rows in columns.items()
        }
        for key in {"action", "observation.state"} & features.keys():
            if features[key]["shape"] == [len(self._channels.labels)]:
                features[key]["names"] = list(self._channels.labels)
        for key, stream in take.streams.items():
            details = {"height": stream.height, "width": stream.width, "codec": "h264"}
            details |= {"pix_fmt": stream.pix_fmt, "fps": self._info["fps"], "channels": 3}
            features[key] = {
                "dtype": "video",
                "shape": [stream.height, stream.width, 3],
                "names": ["height", "width", "channels"],
                "info": {f"video.{name}": value for name, value in details.items()},
            }
        return features

    def _entry(self, instruction: str, take: Take, place: dict[str, int]) -> dict[str, list[Any]]:
        length = len(take.rows)
        entry: dict[str, Any] = {
            "episode_index": self.episodes,
            "tasks": [instruction],
            "length": length,
            "dataset_from_index": self.frames,
            "dataset_to_index": self.frames + length,
        }
        for folder in ("data", "meta/episodes", *(f"videos/{key}" for key in take.streams)):
            entry |= {f"{folder}/{name}": index for name, index in place.items()}
        for key in take.streams:
            entry[f"videos/{key}/from_timestamp"] = 0.0
            entry[f"videos/{key}/to_timestamp"] = length / self._channels.rate
        return {key: [value] for key, value in entry.items()}

    def _table(self, name: str, columns: dict[str, Any], metadata: Any = None) -> None:
        with replacing(self._root / name) as scratch:
            pq.write_table(pa.table(columns, metadata=metadata), scratch)

    def _json(self, name: str, content: object) -> None:
        with replacing(self._root / name) as scratch:
            scratch.write_text(json.dumps(content), encoding="utf-8")


def _arrow(rows: NDArray[Any]) -> pa.Array:
    """LeRobot keeps a feature of one number as a plain column."""
    flat = pa.array(rows.ravel())
    return flat if rows.shape[1] == 1 else pa.FixedSizeListArray.from_arrays(flat, rows.shape[1])
