"""Reads RLDS datasets, as TensorFlow Datasets writes them, without TensorFlow."""

import struct
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import crc32c
import numpy as np
from google.protobuf.message import DecodeError
from pydantic import BaseModel, Field
from tfrecord.example_pb2 import Example

from motorium.core.data.channels import find_channel_map
from motorium.core.data.episodes import Episode, Pixels
from motorium.core.data.files import read_json
from motorium.core.data.pictures import decode_picture
from motorium.core.errors import InvalidInput
from motorium.core.wire import validate

_STEPS, _OBSERVATION = "steps/", "observation/"
_INSTRUCTIONS = (
    "language_instruction",
    "natural_language_instruction",
    "observation/natural_language_instruction",
    "observation/language_instruction",
    "observation/instruction",
)
_HEADER = struct.Struct("<QI")
_Word = Annotated[str, Field(pattern=r"^[\w.-]+$")]


class _Split(BaseModel):
    name: _Word
    lengths: list[int] = Field(alias="shardLengths")


class _Info(BaseModel):
    name: _Word
    splits: Annotated[list[_Split], Field(min_length=1)]
    format: Literal["tfrecord"] = Field("tfrecord", alias="fileFormat")


class RldsDataset:
    """The split named `train`, or all of them if there is none."""

    rate: float | None = None

    def __init__(self, root: Path, folder: Path) -> None:
        self.root, path = root, folder / "dataset_info.json"
        info = validate(_Info, read_json(path), str(path))
        self.channels = find_channel_map(root) or find_channel_map(folder)
        self.count, self.gaps, self._shards = 0, list[str](), dict[Path, int]()
        for split in [split for split in info.splits if split.name == "train"] or info.splits:
            stem, total = f"{info.name}-{split.name}.tfrecord", len(split.lengths)
            shards = {
                folder / f"{stem}-{i:05}-of-{total:05}": n for i, n in enumerate(split.lengths)
            }
            self._shards |= {shard: count for shard, count in shards.items() if shard.is_file()}
            if missing := [shard for shard in shards if shard not in self._shards]:
                self.gaps.append(
                    f"{root} lacks {len(missing)} of its {total} {split.name} shards: "
                    f"{missing[0].name} is missing."
                )
        self.count = sum(self._shards.values())
        try:
            pictures = list(_colour_pictures(read_json(folder / "features.json"), ""))
        except (AttributeError, KeyError, TypeError):
            raise InvalidInput(f"{folder / 'features.json'} does not describe features.") from None
        keys = sorted(key.removeprefix(_STEPS) for key in pictures if key.startswith(_STEPS))
        self._keys = {key.removeprefix(_OBSERVATION): key for key in keys}
        self.cameras = tuple(self._keys)

    def __iter__(self) -> Iterator[Episode]:
        for shard, count in self._shards.items():
            number = 0
            for number, record in enumerate(_records(shard), 1):
                yield self._episode(record, f"episode {number - 1} of {shard}")
            if number < count:
                raise _damaged(shard, f"it holds {number} of its {count} episodes")

    def _episode(self, record: bytes, name: str) -> Episode:
        try:
            features = Example.FromString(record).features.feature
        except DecodeError:
            raise InvalidInput(f"The record for {name} is not a tf.train.Example.") from None
        steps = {k.removeprefix(_STEPS): v for k, v in features.items() if k.startswith(_STEPS)}
        length = max(
            (len(steps[k].bytes_list.value) for k in self._keys.values() if k in steps), default=0
        )
        if not length:
            raise InvalidInput(f"There are no pictures in {name}.")
        columns = {}
        for key, feature in sorted(steps.items()):
            values = feature.float_list.value or feature.int64_list.value
            if values and len(values) % length == 0:
                columns[key] = np.array(values).reshape(length, -1)
        if parts := [values for key, values in columns.items() if key.startswith("action/")]:
            columns["action"] = np.hstack(parts)
        said = (
            text for key in _INSTRUCTIONS if key in steps for text in steps[key].bytes_list.value
        )
        instruction = next(filter(None, said), b"").decode(errors="replace").strip()
        return Episode(name, instruction, columns, partial(self._frames, steps, name))

    def _frames(self, steps: Mapping[str, Any], name: str, camera: str) -> Iterator[Pixels]:
        key = self._keys[camera]
        files = steps[key].bytes_list.value if key in steps else ()
        return (decode_picture(file, name) for file in files)


def _colour_pictures(feature: dict[str, Any], path: str) -> Iterator[str]:
    if "image" in feature and feature["image"]["shape"]["dimensions"][-1] in ("3", 3):
        yield path
    elif "sequence" in feature:
        yield from _colour_pictures(feature["sequence"]["feature"], path)
    for name, inner in feature.get("featuresDict", {}).get("features", {}).items():
        yield from _colour_pictures(inner, f"{path}/{name}".lstrip("/"))


def _damaged(shard: Path, cause: str) -> InvalidInput:
    return InvalidInput(
        f"The shard {shard} is damaged: {cause}. Fetch it again, or delete it to do without it."
    )


def _checksum(data: bytes) -> int:
    crc = crc32c.crc32c(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def _records(shard: Path) -> Iterator[bytes]:
    """The tfrecord package's reader checks neither sum, so damage would pass for data."""
    size = shard.stat().st_size
    with shard.open("rb") as file:
        while header := file.read(_HEADER.size):
            length, check = _HEADER.unpack(header.ljust(_HEADER.size))
            if check != _checksum(header[:8]) or file.tell() + length + 4 > size:
                raise _damaged(shard, "it is cut short, or is not a TFRecord file")
            record = file.read(length)
            if int.from_bytes(file.read(4), "little") != _checksum(record):
                raise _damaged(shard, "a record fails its checksum")
            yield record
