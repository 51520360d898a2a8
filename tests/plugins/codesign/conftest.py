import mujoco
import numpy as np
import pytest

from motorium.core import Brief, Motion
from motorium.core.data.designs import write_folder
from motorium.services.designing import best_design, load_designer


@pytest.fixture(scope="session")
def circle():
    """Makes a motion of one hand or two, pointing down."""

    def make(speed=0.3, radius=0.15, seconds=1.5, height=0.4, hands=1):
        times = np.linspace(0, seconds, round(100 * seconds) + 1)
        angle, poses = (
            times * speed / radius,
            np.tile([0.5, 0.2, height, 0, 0, 1, 0], (len(times), 1)),
        )
        poses[:, 0] += radius * np.cos(angle)
        poses[:, 1] += radius * np.sin(angle)
        left = poses + np.eye(7)[1] * 0.4
        tools = {"tool": poses} if hands == 1 else {"tool_left": left, "tool_right": poses}
        return Motion(times=times, end_effectors=tools)

    return make


@pytest.fixture(scope="session")
def design(tmp_path_factory):
    """Searches a fixed number of trials, and gives the best design and its folder."""

    def run(motions, space="arm", trials=32, designer="codesign", overrides=(), **fields):
        motions = motions if isinstance(motions, dict) else {"move": motions}
        brief = Brief(motions=motions, space=None if "robot" in fields else space, **fields)
        search = load_designer(designer, [f"trials={trials}", *overrides]).design(brief)
        best, folder = best_design(search, lambda _: None), tmp_path_factory.mktemp("design")
        write_folder(best.files, folder)
        return best, folder

    return run


@pytest.fixture(scope="session")
def replay():
    """The mean position error of a design's files in plain MuJoCo, and the data at the end."""

    def run(folder, stem, motion, timestep=None):
        model = mujoco.MjModel.from_xml_string((folder / "robot.xml").read_text())
        model.opt.timestep = timestep or model.opt.timestep
        table = np.loadtxt(folder / "controls" / f"{stem}.csv", delimiter=",", skiprows=1)
        data, times, seen = mujoco.MjData(model), [], []
        mujoco.mj_resetDataKeyframe(model, data, model.key(stem).id)
        while data.time < motion.times[-1]:
            data.ctrl = table[np.searchsorted(table[:, 0], data.time, "right") - 1, 1:]
            mujoco.mj_step(model, data)
            mujoco.mj_kinematics(model, data)
            times.append(data.time)
            seen.append([data.site(name).xpos.copy() for name in motion.end_effectors])
        wanted = [
            [np.interp(times, motion.times, column) for column in poses[:, :3].T]
            for poses in motion.end_effectors.values()
        ]
        return np.linalg.norm(
            np.array(seen) - np.transpose(wanted, (2, 0, 1)), axis=-1
        ).mean(), data

    return run
