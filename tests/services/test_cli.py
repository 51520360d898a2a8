import json
import subprocess
import sys

import av
import pytest


def read_trace(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("sys.argv[1:] = ['--help']; main()", {"numpy", "pydantic", "mujoco", "ray", "torch"}),
        ("sys.argv[1:] = ['list']; main()", {"numba", "ray", "torch"}),
        ("import motorium.services.client", {"mujoco", "fastapi", "ray", "torch"}),
    ],
)
def test_light_paths_import_nothing_heavy(code, heavy):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
        f"from motorium.services.cli.main import main; {code}"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "motorium.services.cli.main" in modules and not heavy & set(modules)


def test_a_broken_plugin_is_listed_and_affects_no_other(
    motorium, outside_plugins, arm_file, tmp_path
):
    listed = json.loads(motorium("list", "--json", env=outside_plugins).stdout)
    status = {(item["kind"], item["name"]): item["status"] for item in listed}
    assert status.pop(("policy", "broken")) == "broken"
    assert set(status.values()) == {"ok"} and ("robot", "sim/quadruped") in status
    motorium(
        "run",
        "sway",
        "sway",
        "amplitude=0.2",
        "--robot",
        arm_file,
        "--trace",
        "t",
        env=outside_plugins,
    )
    pan = [line["observation"]["joint_positions"][0] for line in read_trace(tmp_path / "t")]
    assert max(pan) == pytest.approx(0.2, abs=0.02)


def test_run_writes_a_trace_and_a_video(motorium, tmp_path):
    outputs = ("--trace", "out/t.jsonl", "--video", "out/my dog.mp4")
    summary = json.loads(motorium("run", "l2r", "sit", "--seconds", 1, *outputs, "--json").stdout)
    trace = read_trace(tmp_path / "out/t.jsonl")
    assert summary["steps"] == len(trace) == 50
    assert trace[7]["observation"]["time"] == trace[7]["action"]["observed_at"] == 0.14
    assert len(trace[7]["observation"]["end_effectors"]) == 4
    with av.open(tmp_path / "out/my dog.mp4") as video:
        assert video.duration / av.time_base == pytest.approx(1, abs=0.1)


def test_a_run_through_the_gateway_gives_the_same_trace(motorium, gateway, write_urdf, tmp_path):
    run = (
        "run",
        "l2r",
        "trot for 0.5 s, then roll over",
        "--robot",
        write_urdf(),
        "--seconds",
        3.5,
    )
    motorium(*run, "--seed", 3, "--trace", "local")
    motorium(*run, "--seed", 3, "--trace", "remote", "--server", gateway)
    motorium(*run, "--seed", 4, "--trace", "other")
    local, remote, other = ((tmp_path / name).read_bytes() for name in ("local", "remote", "other"))
    assert local == remote != other


def test_a_run_on_the_clock_moves_the_dog(motorium, tmp_path):
    motorium("run", "l2r", "crouch", "--realtime", "--seconds", 1.5, "--trace", "t")
    end = read_trace(tmp_path / "t")[-1]["observation"]
    assert end["time"] >= 1.4 and end["base_pose"][2] == pytest.approx(0.21, abs=0.03)


@pytest.mark.parametrize(
    ("stage", "old", "new"), [("description", "0.1 m", "0.2 m"), ("code", "0.1,", "0.2,")]
)
def test_either_stage_can_be_edited_and_run(motorium, tmp_path, stage, old, new):
    text = motorium("l2r", "translate", "lift your left paw 10 cm", "--only", stage).stdout
    (tmp_path / "paw.txt").write_text(text.replace(old, new))
    motorium("run", "l2r", "@paw.txt", "--trace", "t")
    feet = read_trace(tmp_path / "t")[-1]["observation"]["end_effectors"]
    assert feet["front_left"][2] - feet["front_right"][2] == pytest.approx(0.2, abs=0.015)


def test_a_safety_stop_exits_3_and_keeps_the_trace(motorium, tmp_path):
    volume = "{shape: box, size: [1, 2, 2], pose: [1, 0, 0, 1, 0, 0, 0]}"
    (tmp_path / "lab.yaml").write_text(f"keep_out:\n  stairs: {volume}")
    result = motorium("run", "l2r", "trot", "--scene", "lab.yaml", "--trace", "t", code=3)
    assert "stairs" in result.stderr
    assert 0.1 < read_trace(tmp_path / "t")[-1]["observation"]["base_pose"][0] < 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "l3r", "sit"], "Unknown policy 'l3r'"),
        (["run", "l2r", "sit", "--robot", "sim/cat"], "Unknown robot 'sim/cat'"),
        (["run", "l2r", "sit", "--robot", "broken.xml"], "broken.xml"),
        (["run", "l2r", "fly"], "It can sit"),
        (["run", "l2r", "sit", "down"], "in quotes"),
        (["run", "l2r", "@gone.txt"], "gone.txt"),
        (["run", "l2r", "sit", "--seconds", "nan"], "--seconds"),
        (["run", "l2r", "sit", "--video", "dog.txt"], ".mp4"),
        (["run", "l2r", "sit", "--server", "http://127.0.0.1:1"], "motorium serve"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_loses_nothing(motorium, tmp_path, arguments, cause):
    (tmp_path / "broken.xml").write_text("<mujoco><worldbody>")
    (tmp_path / "trace").write_text("earlier")
    result = motorium(*arguments, "--trace", "trace", "--json", code=2)
    assert cause in result.stderr and result.stderr.count("\n") == 1 and not result.stdout
    assert (tmp_path / "trace").read_text() == "earlier"


def test_eval_deals_its_episodes_out_to_the_tasks(motorium):
    tasks = ("--task", "sit", "--task", "lift_paw")
    result = motorium("eval", "l2r", "--suite", "quadruped", *tasks, "--episodes", 3, "--json")
    report = json.loads(result.stdout)
    assert (report["success_rate"], report["episodes"]) == (1, 3)
    assert {task: score["episodes"] for task, score in report["tasks"].items()} == {
        "sit": 2,
        "lift_paw": 1,
    }


def test_eval_counts_a_refusal_as_a_failure(motorium, outside_plugins):
    result = motorium("eval", "sway", "--suite", "quadruped", "--episodes", 1, env=outside_plugins)
    assert "0/1" in result.stdout and "knows one instruction" in result.stdout
