import io
import json
import shutil
import sys

import av
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from tfrecord.writer import TFRecordWriter

from motorium.core import InvalidInput
from motorium.core.data.channels import ChannelMap
from motorium.core.data.episodes import open_dataset
from motorium.core.data.lerobot_writer import DatasetWriter
from motorium.core.data.statistics import Statistics

CHANNELS = ChannelMap.deltas(10)


def grey(level, height=33, width=47):
    return np.full((height, width, 3), level, np.uint8)


def record(folder, lengths, robot="arm"):
    with DatasetWriter(folder, CHANNELS, robot) as writer:
        for length in lengths:
            with writer.episode(f'=do "{length}" é') as take:
                for step in range(length):
                    take.add({"action": np.full(11, step)}, {"top": grey(10 * step)})


def levels(episode, camera="top"):
    return [round(frame.mean() / 10) for frame in episode.frames(camera)]


def read_all(folder):
    return [
        (e.instruction, levels(e, dataset.cameras[0]))
        for dataset in [open_dataset(folder)]
        for e in dataset
    ]


def test_what_is_written_is_read_and_can_be_added_to(tmp_path):
    record(tmp_path, [3, 20])
    record(tmp_path, [3])
    dataset = open_dataset(tmp_path)
    assert (dataset.channels, dataset.cameras, dataset.gaps) == (CHANNELS, ("top",), [])
    for episode, length in zip(dataset, [3, 20, 3], strict=True):
        assert episode.instruction == f'=do "{length}" é'
        assert episode.columns["action"][:, 5].tolist() == levels(episode) == list(range(length))
    assert episode.columns["index"].ravel().tolist() == [23, 24, 25]
    tasks = pd.read_parquet(tmp_path / "meta/tasks.parquet")  # As LeRobot reads it.
    assert tasks.loc['=do "20" é', "task_index"] == 1
    stats = json.loads((tmp_path / "meta/stats.json").read_text())
    assert stats["action"]["mean"][0] == pytest.approx((3 + 190 + 3) / 26)


def test_an_interrupted_recording_keeps_every_finished_episode(tmp_path):
    with pytest.raises(KeyboardInterrupt), DatasetWriter(tmp_path, CHANNELS, "arm") as writer:
        for instruction in ("first", "second"):
            with writer.episode(instruction) as take:
                take.add({"action": np.zeros(11)}, {"top": grey(0)})
                if instruction == "second":
                    raise KeyboardInterrupt
    record(tmp_path, [2])
    assert read_all(tmp_path) == [("first", [0]), ('=do "2" é', [0, 1])]
    assert not list(tmp_path.rglob("*partial*"))


def test_a_recording_spoils_nothing(tmp_path):
    record(tmp_path / "ours", [2])
    with pytest.raises(InvalidInput, match="holds other files"):
        record(tmp_path, [2])
    with pytest.raises(InvalidInput, match="another robot"):
        record(tmp_path / "ours", [2], robot="other")
    with (
        DatasetWriter(tmp_path / "ours", CHANNELS, "arm"),
        pytest.raises(InvalidInput, match="Another"),
    ):
        record(tmp_path / "ours", [2])
    (tmp_path / "ours/meta/tasks.parquet").unlink()
    with pytest.raises(InvalidInput, match=r"lacks its meta/tasks\.parquet"):
        record(tmp_path / "ours", [3])
    assert open_dataset(tmp_path / "ours").count == 1


def test_episodes_that_share_a_table_and_a_video_are_told_apart(tmp_path):
    """LeRobot itself packs many episodes into each file."""
    record(tmp_path, [12, 9])
    for folder in ("data", "meta/episodes"):
        first, second = sorted((tmp_path / folder).glob("*/*.parquet"))
        table = pd.concat([pd.read_parquet(first), pd.read_parquet(second)], ignore_index=True)
        if folder != "data":
            table[[name for name in table if name.endswith("file_index")]] = 0
            table["videos/observation.images.top/from_timestamp"] = [0.0, 1.2]
        table.to_parquet(first)
        second.unlink()
    with av.open(str(min(tmp_path.glob("videos/*/*/*.mp4"))), "w") as file:
        stream = file.add_stream("libx264", 10, width=48, height=32, options={"g": "5"})
        for level in range(21):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(grey(10 * level, 32, 48))))
        file.mux(stream.encode())
    assert [frames for _, frames in read_all(tmp_path)] == [list(range(12)), list(range(12, 21))]


def png(level):
    Image.fromarray(grey(level)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_pictures_may_be_kept_in_the_table(tmp_path):
    record(tmp_path, [3])
    info, table = tmp_path / "meta/info.json", next(tmp_path.glob("data/*/*"))
    info.write_text(info.read_text().replace('"dtype": "video"', '"dtype": "image"'))
    cells = pa.array([{"bytes": png(level), "path": None} for level in (50, 60, 70)])
    pq.write_table(pq.read_table(table).append_column("observation.images.top", cells), table)
    assert read_all(tmp_path)[0][1] == [5, 6, 7]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("videos/*/*/file-001.mp4", r"video .*file-001.mp4 is damaged"),
        ("data/*/file-001.parquet", r"file-001.parquet is damaged"),
        ("meta/info.json", r"info.json does not hold a JSON object"),
        ("meta/tasks.parquet", r"tasks.parquet is damaged"),
    ],
)
def test_a_file_that_is_cut_short_is_named(tmp_path, pattern, cause):
    record(tmp_path, [4, 4])
    path = next(tmp_path.glob(pattern))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InvalidInput, match=cause):
        read_all(tmp_path)


def test_a_missing_file_is_named_and_the_rest_are_read(tmp_path):
    record(tmp_path, [2, 3])
    next(tmp_path.glob("videos/*/*/file-000.mp4")).unlink()
    assert (
        "lacks 1 of its episodes" in (gap := open_dataset(tmp_path).gaps[0])
        and "file-000.mp4" in gap
    )
    assert len(read_all(tmp_path)) == 1


def test_a_dataset_cannot_name_files_outside_itself(tmp_path):
    record(tmp_path, [2])
    info = tmp_path / "meta/info.json"
    info.write_text(info.read_text().replace('"data/chunk', '"../data/chunk'))
    with pytest.raises(InvalidInput, match="outside its folder"):
        open_dataset(tmp_path)


@pytest.fixture
def rlds(tmp_path):
    """Two shards, with the nested action and the instruction where RT-1's own data has them."""
    picture = {"image": {"shape": {"dimensions": ["33", "47", "3"]}}}
    nest = lambda **parts: {"featuresDict": {"features": parts}}  # noqa: E731
    steps = {"sequence": {"feature": nest(observation=nest(image=picture))}}
    (tmp_path / "features.json").write_text(json.dumps(nest(steps=steps)))
    info = {"name": "toy", "splits": [{"name": "train", "shardLengths": ["1", "1"]}]}
    (tmp_path / "dataset_info.json").write_text(json.dumps(info))
    for shard in range(2):
        writer = TFRecordWriter(str(tmp_path / f"toy-train.tfrecord-{shard:05}-of-00002"))
        writer.write(
            {
                "steps/observation/image": ([png(10), png(20)], "byte"),
                "steps/observation/natural_language_instruction": ([b"wave"] * 2, "byte"),
                "steps/action/world_vector": ([1.0, 2, 3, 4, 5, 6], "float"),
                "steps/action/gripper": ([7.0, 8], "float"),
            }
        )
        writer.close()
    return tmp_path


def test_rlds_is_read_without_tensorflow(rlds):
    assert read_all(rlds) == [("wave", [1, 2])] * 2
    assert next(iter(open_dataset(rlds))).columns["action"].tolist() == [[7, 1, 2, 3], [8, 4, 5, 6]]
    assert "tensorflow" not in sys.modules


def test_a_missing_shard_and_a_changed_byte_are_named(rlds):
    first, second = sorted(rlds.glob("*.tfrecord-*"))
    first.unlink()
    assert "tfrecord-00000-of-00002 is missing" in open_dataset(rlds).gaps[0]
    whole = second.read_bytes()
    for place in np.random.default_rng(0).integers(len(whole), size=20):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :],
        ):
            second.write_bytes(damaged)
            with pytest.raises(InvalidInput, match="00001-of-00002 is damaged"):
                read_all(rlds)


@pytest.mark.parametrize(
    ("name", "count", "width", "picture"),
    [
        ("bridge_rlds", 25, 7, (64, 64)),
        ("g1_lerobot_v21", 3, 26, (480, 640)),
        ("gr1_lerobot_v20", 5, 44, (256, 256)),
    ],
)
def test_published_datasets_are_read(published, name, count, width, picture):
    dataset = open_dataset(published / "datasets" / name)
    first, *others = dataset
    shapes = [frame.shape[:2] for frame in first.frames(dataset.cameras[0])]
    assert (len(others) + 1, dataset.count, dataset.channels) == (count, count, None)
    assert shapes == [picture] * len(first.columns["action"])
    assert first.columns["action"].shape[1] == width and len(first.instruction.split()) > 2


def test_an_index_saved_on_windows_reads_the_same(published, tmp_path):
    copy = shutil.copytree(published / "datasets/gr1_lerobot_v20", tmp_path / "copy")
    before = [episode.instruction for episode in open_dataset(copy)]
    for path in (copy / "meta").glob("*.json*"):
        path.write_text(path.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert [episode.instruction for episode in open_dataset(copy)] == before


@given(st.lists(st.lists(st.floats(-100, 100), min_size=1, max_size=5), min_size=2, max_size=4))
def test_statistics_add_up(parts):
    first, *others = (Statistics.of(np.array(part)[:, None]) for part in parts)
    total, whole = sum(others, first), np.concatenate(parts)
    assert (total.mean[0], total.std[0]) == pytest.approx((whole.mean(), whole.std()), abs=1e-6)
