import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from motorium.core import Incompatible, InvalidInput, NotFound
from motorium.core.data.channels import ChannelMap
from motorium.core.data.episodes import open_dataset
from motorium.core.data.lerobot_writer import DatasetWriter
from motorium.core.learning.tensors import read_tensors
from motorium.plugins.rt1.checkpoint import Checkpoint
from motorium.plugins.rt1.commands import collect, train
from motorium.plugins.rt1.policy import RT1
from motorium.plugins.rt1.training.batches import Batches, shares
from motorium.plugins.rt1.training.settings import read_settings
from motorium.plugins.rt1.training.store import Store

QUICK = ["model.image_sizes=[32,32]", "batch=6", "threads=1"]


def lights(folder, instructions=("left", "right"), channels=None, episodes=20):
    """The action's x follows the instruction, and its y the picture's brightness."""
    random = np.random.default_rng(0)
    with DatasetWriter(folder, channels or ChannelMap.deltas(4), "lamp") as writer:
        for index in range(episodes):
            way = (index + index // 4) % len(instructions)
            with writer.episode(instructions[way]) as take:
                for lit in random.integers(2, size=6):
                    picture = np.full((32, 32, 3), 40 + 170 * lit, np.uint8)
                    take.add({"action": np.pad([way - 0.5, lit], (0, 9))}, {"eye": picture})
    return folder


@pytest.mark.parametrize("model", ["small", "bcz"])
def test_it_learns_from_pictures_and_words(tmp_path, model):
    settings = [f"model={model}", *QUICK, "batch=16", "steps=80", "save_every=40"]
    result = train([str(lights(tmp_path / "data")), *settings], out=tmp_path / "run")
    assert result.action_error < 0.2 * result.error_of_mean
    assert (tmp_path / "run/loss.png").stat().st_size > 5000
    assert not (tmp_path / "run/prepared").exists()


def test_shuffled_instructions_teach_only_what_the_picture_tells(tmp_path):
    settings = [*QUICK, "batch=16", "steps=80", "save_every=80", "shuffle_instructions=true"]
    result = train([str(lights(tmp_path / "data")), *settings], out=tmp_path / "run")
    assert result.action_error > 0.25 * result.error_of_mean


def test_a_batch_learned_in_several_passes_has_the_same_loss(tmp_path, monkeypatch):
    arguments = [str(lights(tmp_path / "data")), *QUICK, "steps=1", "precision=fp32"]
    whole = train(arguments, out=tmp_path / "whole")
    monkeypatch.setattr("motorium.plugins.rt1.training.trainer._windows_at_once", lambda *_: 2)
    assert train(arguments, out=tmp_path / "parts").validation_loss == pytest.approx(
        whole.validation_loss, rel=0.01
    )


def test_a_killed_run_resumes_to_the_same_weights(demonstrations, tmp_path):
    arguments = [str(demonstrations), *QUICK, "steps=24", "save_every=6"]
    command = [
        sys.executable,
        "-m",
        "motorium",
        "rt1",
        "train",
        *arguments,
        "--out",
        tmp_path / "b",
    ]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (tmp_path / "b/loss.png").exists():
            time.sleep(0.01)
        time.sleep(0.15)
        process.kill()
    assert read_tensors(tmp_path / "b/state.safetensors")["step"] < 24
    for out in "ab":
        train(arguments, out=tmp_path / out)
    for name in ("model.safetensors", "state.safetensors"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    with pytest.raises(InvalidInput, match="`seed` differs"):
        train([*arguments, "seed=1"], out=tmp_path / "a")


def test_a_finished_checkpoint_is_never_spoilt(tmp_path):
    arguments, out = (
        [str(lights(tmp_path / "data", episodes=2)), *QUICK, "steps=1"],
        tmp_path / "run",
    )
    train(arguments, out=out)
    weights, channels = (out / "model.safetensors").read_bytes(), tmp_path / "data/channels.yaml"
    channels.write_text(channels.read_text().replace("unit: m", "unit: cm"))
    with pytest.raises(InvalidInput, match="`channels` differs"):
        train(arguments, out=out)
    (out / "state.safetensors").unlink()
    with pytest.raises(InvalidInput, match="cannot go on"):
        train(arguments, out=out)
    assert (out / "model.safetensors").read_bytes() == weights


def test_two_workers_learn(tmp_path, motorium):
    arguments = [lights(tmp_path / "data"), *QUICK, "batch=16", "steps=80", "save_every=80"]
    result = motorium("rt1", "train", *arguments, "--out", "run", "--workers", 2, "--json")
    trained = json.loads(result.stdout)
    assert trained["step"] == 80 and trained["action_error"] < 0.2 * trained["error_of_mean"]


@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=5), st.integers(5, 200))
def test_shares_fill_the_batch_and_leave_no_dataset_out(weights, batch):
    counts = shares(weights, batch)
    assert sum(counts) == batch and min(counts) >= 1


def test_every_batch_holds_the_mix_in_common_units(tmp_path):
    metric = ChannelMap.deltas(4)
    y_in_millimetres = metric.channels[1].model_copy(update={"unit": "mm", "offset": 7.0})
    other = metric.model_copy(
        update={"channels": (metric.channels[0], y_in_millimetres, *metric.channels[2:])}
    )
    folders = [lights(tmp_path / "a"), lights(tmp_path / "b", channels=other, episodes=4)]
    settings = [*QUICK, "model.image_sizes=[32]", "mix=[2,1]", "steps=1", f"cache={tmp_path}/cache"]
    train([*map(str, folders), *settings], out=tmp_path / "run")
    stores = sorted(
        map(Store, (tmp_path / "cache").glob("[!.]*")), key=lambda s: -len(s.frames["train"])
    )
    batches = Batches(stores, read_settings(settings), torch.device("cpu"))
    for step in range(20):
        y = batches.training(step).action[:, 0, 1]
        assert ((y > 0.0069) & (y < 0.0081)).tolist() == [False] * 4 + [True] * 2


def test_fine_tuning_starts_from_the_shipped_skills(demonstrations, tmp_path):
    arguments = [str(demonstrations), "steps=2", "batch=4", "learning_rate=1e-5"]
    tuned = train(arguments, out=tmp_path / "tuned", start=Path("kitchen"))
    assert tuned.action_error < 0.5 * tuned.error_of_mean
    assert Checkpoint.load(tmp_path / "tuned").card.cameras == ("head", "wrist")


def test_a_recorded_run_trains_a_policy_for_that_robot_alone(motorium, tmp_path):
    motorium("run", "rt1", "pick apple", "--robot", "sim/arm6", "--seconds", 1, "--record", "data")
    (episode,) = open_dataset(tmp_path / "data")
    assert episode.instruction == "pick apple" and episode.columns["action"].shape == (20, 7)
    train([str(tmp_path / "data"), *QUICK, "steps=2"], out=tmp_path / "run")
    run = ("run", "rt1", "pick apple", "checkpoint=run", "--seconds", 0.2, "--robot")
    motorium(*run, "sim/arm6")
    assert "without the joint upper_arm_roll" in motorium(*run, "sim/arm", code=2).stderr


@pytest.mark.parametrize("name", ["bridge_rlds", "g1_lerobot_v21", "gr1_lerobot_v20"])
def test_published_datasets_train_but_drive_nothing_until_described(published, name, tmp_path):
    result = train([str(published / "datasets" / name), *QUICK, "steps=2"], out=tmp_path)
    assert result.action_error > 0 and any("no channels.yaml" in note for note in result.notes)
    with pytest.raises(Incompatible, match="did not say what its"):
        RT1(checkpoint=tmp_path)


def test_a_dataset_without_instructions_is_refused_until_given_one(tmp_path):
    arguments = [str(lights(tmp_path / "data", instructions=[""], episodes=2)), *QUICK, "steps=1"]
    with pytest.raises(InvalidInput, match=r"No episode of .* has an instruction"):
        train(arguments, out=tmp_path / "run")
    train([*arguments, "instruction=wave, then drop Zoë's cup"], out=tmp_path / "run")
    assert Checkpoint.load(tmp_path / "run").card.instructions == ("wave, then drop Zoë's cup",)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        (["mix=[1,2]"], InvalidInput, "2 numbers for 1 datasets"),
        (["cameras=[nose]"], NotFound, "Choices: head, wrist"),
        (["batch=0"], InvalidInput, "batch"),
        (["model=huge"], InvalidInput, "huge"),
        (["nowhere"], InvalidInput, "nowhere is not a folder"),
    ],
)
def test_bad_settings_are_named(demonstrations, tmp_path, arguments, error, cause):
    with pytest.raises(error, match=cause):
        train([str(demonstrations), *arguments], out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_datasets_at_different_rates_are_not_mixed(demonstrations, tmp_path):
    quicker = lights(tmp_path / "data", channels=ChannelMap.deltas(10), episodes=1)
    with pytest.raises(Incompatible, match="differ in rate"):
        train([str(demonstrations), str(quicker)], out=tmp_path / "run")


def test_a_folder_of_other_things_is_left_alone(demonstrations):
    with pytest.raises(InvalidInput, match="holds other files"):
        train([str(demonstrations)], out=demonstrations)


def test_collection_does_not_depend_on_workers_or_on_stopping(demonstrations, tmp_path, motorium):
    collect(out=tmp_path / "data", episodes=1)
    motorium("rt1", "collect", "--out", "data", "--episodes", 3, "--workers", 2)
    for again, first in zip(
        open_dataset(tmp_path / "data"), open_dataset(demonstrations), strict=False
    ):
        assert np.array_equal(again.columns["action"], first.columns["action"])
    shutil.rmtree(tmp_path / "data")
    assert collect(out=tmp_path / "data", episodes=2, pupil=Path("kitchen")).episodes == 2
