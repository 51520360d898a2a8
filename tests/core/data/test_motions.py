import json
import shutil
from datetime import UTC, datetime

import numpy as np
import pytest
import zarr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motorium.core import InvalidInput
from motorium.core.data.motions import Reading, read_motions
from motorium.core.data.motions.text import read_text_track

T = np.arange(40) / 20
XYZ = np.column_stack([0.4 + T / 10, np.sin(T) / 5, 0.3 + T / 20])
TURNS = Rotation.from_rotvec(np.column_stack([2 + T / 5, T / 3, -T / 7]))
WXYZ, XYZW = TURNS.as_quat(scalar_first=True), TURNS.as_quat()
MATRICES = np.tile(np.eye(4), (40, 1, 1))
MATRICES[:, :3, :3], MATRICES[:, :3, 3] = TURNS.as_matrix(), XYZ
HEADER = "t,x,y,z,qw,qx,qy,qz"


def table(header, *columns, between=","):
    rows = [between.join(f"{v:.9f}" for v in row) for row in np.column_stack(columns)]
    return "\n".join([header, *rows]) + "\n"


CLEAN = table(HEADER, T, XYZ, WXYZ)


def with_line(number, line):
    lines = CLEAN.splitlines()
    return "\n".join([*lines[: number - 1], line, *lines[number:]])


@pytest.fixture
def read(tmp_path):
    def run(text, name="m.csv", **how):
        (tmp_path / name).write_text(text, newline="")
        return read_motions([tmp_path / name], Reading(**how))

    return run


def assert_same(motion, tool="tool", rows=slice(None), times=T):
    poses = motion.end_effectors[tool]
    np.testing.assert_allclose(motion.times, times[rows] - times[rows][0], atol=1e-6)
    np.testing.assert_allclose(poses[:, :3], XYZ[rows], atol=1e-6)
    np.testing.assert_allclose(np.abs((poses[:, 3:] * WXYZ[rows]).sum(axis=1)), 1, atol=1e-6)


ROS = "%time,field.header.seq," + ",".join(
    [*(f"field.pose.position.{a}" for a in "xyz"), *(f"field.pose.orientation.{a}" for a in "xyzw")]
)
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n") + "\r\n,,,,,,,\r\n",
    "european": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "titled": "Pouring, take 2\n\n" + CLEAN.replace(",", "\t"),
    "quoted": "\n".join('"' + '", "'.join(line.split(",")) + '"' for line in CLEAN.splitlines()),
    "units": table("Time (ms),X [mm],Y [mm],Z [mm],Qx,Qy,Qz,Qw", T * 1e3, XYZ * 1e3, XYZW),
    "suffixes": table(
        "quat_w,quat_x,quat_y,quat_z,posX_cm,posY_cm,posZ_cm,time_s", WXYZ, XYZ * 100, T
    ),
    "row of units": table(f"{HEADER}\nms,in,in,in,,,,", T * 1e3, XYZ / 0.0254, WXYZ),
    "euler": table("t,x,y,z,roll [deg],pitch [deg],yaw [deg]", T, XYZ, TURNS.as_euler("xyz", True)),
    "rotvec": table("t,x,y,z,rotvec_x,rotvec_y,rotvec_z", T, XYZ, TURNS.as_rotvec()),
    "ros": table(ROS, (T + 1.7e9) * 1e9, T, XYZ, XYZW),
    "ros 2": table("sec,nanosec,x,y,z,qx,qy,qz,qw", T // 1 + 5, T % 1 * 1e9, XYZ, XYZW),
    "tum": table(
        "# ground truth\n# timestamp tx ty tz qx qy qz qw", T + 1.3e9, XYZ, XYZW, between=" "
    ),
    "bare tum": table("", T, XYZ, XYZW, between=" "),
    "extra columns": table(f",{HEADER},vx,force_z", T, T, XYZ, WXYZ, T, T),
    "remarks": CLEAN.replace("\n", ',"a,\nb"\n').replace('"a,\nb"', "remark", 1),
    "thousands": "t [ms];x;y;z;qw;qx;qy;qz\n"
    + "".join(
        f"{1000 * t:,.0f};".replace(",", ".")
        + line.partition(",")[2].replace(",", ";").replace(".", ",")
        + "\n"
        for t, line in zip(T, CLEAN.splitlines()[1:], strict=True)
    ),
    "repeated row": with_line(5, "\n".join([CLEAN.splitlines()[4]] * 2)),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_table_gives_the_same_motion_however_it_was_saved(read, kind):
    assert_same(read(SAVED[kind]).motions["m"])


def test_two_hands_and_their_grippers(read):
    names = [
        f"{side}_{name}"
        for side in ("right", "left")
        for name in [*HEADER.split(",")[1:], "gripper"]
    ]
    text = table(",".join(["t", *names]) + "_mm", T, XYZ + 1, WXYZ, T / 2, XYZ, WXYZ, 0 * T + 20)
    motion = read(text).motions["m"]
    assert_same(motion, "tool_left")
    np.testing.assert_allclose(
        [motion.grippers["gripper_right"], motion.grippers["gripper_left"]], [T / 2, 0 * T + 0.25]
    )


def test_lost_rows_are_bridged_if_the_gap_is_short(read):
    def umi(lost):
        lines = ["frame_idx,timestamp,state,is_lost,is_keyframe,x,y,z,q_x,q_y,q_z,q_w"]
        for i, pose in enumerate(np.hstack([XYZ, XYZW])):
            rest = (
                "true,false,0,0,0,0,0,0,1"
                if i in lost
                else "false,false," + ",".join(map(str, pose))
            )
            lines.append(f"{i},{T[i]},2,{rest}")
        return "\n".join(lines)

    result = read(umi({0, 1, 20, 21}))
    assert_same(result.motions["m"], rows=np.delete(range(40), [0, 1, 20, 21]))
    assert "left out 4" in result.notes[0] and "0.1 s later" in result.notes[0]
    with pytest.raises(InvalidInput, match=r"0\.55 s, from line 12 to line 21"):
        read(umi(set(range(10, 20))))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no poses"),
        (HEADER + "\n0,nan,0,0,1,0,0,0\n1e-2,nan,0,0,1,0,0,0", "x is empty or NaN in every row"),
        (with_line(9, "0.1,0,0,1,1,0,0,0"), "runs backwards at line 9"),
        (with_line(9, "0.3,0,0,1,1,0,0,0"), "stands still at line 9"),
        (with_line(9, "0.35,0,0,1,2,0,0,0"), "line 9 holds no rotation"),
        (with_line(9, "0.35,0,abc,1,1,0,0,0"), "line 9 has 'abc' under 'y'"),
        (with_line(9, "0.35,0,0,0,1,0,0,0"), "jumps .* at line 9"),
        (
            table(HEADER, T + 4 * (T > 1), XYZ * np.where(T > 1, 2, 1)[:, None], WXYZ),
            "4.05 s at line 23",
        ),
        (table("t,x,y,z,rotvec_x,rotvec_y,rotvec_z", T, XYZ, TURNS.as_rotvec(True)), "degrees or"),
        (CLEAN[:-40], "line 41 has 5 values"),
        (CLEAN.partition("\n")[2], "Add a first line"),
        (table(HEADER, T, XYZ * 1e3, WXYZ), r"x \[mm\]"),
        (table(HEADER, T * 1e3, XYZ, WXYZ), r"t \[ms\]"),
        (CLEAN.replace("qw,qx,qy,qz", "q1,q2,q3,q4"), "Name them qw"),
        (CLEAN.replace("x,y,z", "x [furlong],y,z"), "unit 'furlong'"),
        (table("t,x,y,z,rx,ry,rz", T, XYZ, XYZ), "rotation vector or Euler"),
        (table("t,x,y,z,roll,pitch,yaw", T, XYZ, XYZ), "degrees or radians"),
        (table("t,x,y,z", T, XYZ), "no whole orientation"),
        (table("t,x,y,z,x,y,z,w", T, XYZ, XYZW), "columns 2 and 5"),
        (table(HEADER[2:], XYZ, WXYZ), "--rate"),
        (table(HEADER + ",gripper", T, XYZ, WXYZ, T * 100), "fraction open"),
    ],
)
def test_an_unclear_table_gets_a_message_with_the_cause(read, text, message):
    with pytest.raises(InvalidInput, match=message):
        read(text)


@settings(max_examples=150)
@given(st.integers(0, 400), st.integers(0, 30), st.text(',;"\t\n.-#:e0 x[]', max_size=8))
def test_a_damaged_table_gives_a_motion_or_a_message(at, length, text):
    try:
        motion = read_text_track(CLEAN[:at] + text + CLEAN[at + length : 900], "m", None).motion([])
    except InvalidInput as error:
        assert str(error).endswith(".")
    else:
        assert (np.diff(motion.times) > 0).all()


def test_matrices_need_a_rate_and_must_be_rigid(tmp_path):
    np.save(path := tmp_path / "m.npy", MATRICES)
    assert_same(read_motions([path], Reading(rate=20)).motions["m"])
    with pytest.raises(InvalidInput, match="--rate"):
        read_motions([path])
    for array, message in (
        (MATRICES.swapaxes(1, 2), "last column"),
        (XYZ, "shape"),
        ([{}], "numbers"),
    ):
        np.save(path, array)
        with pytest.raises(InvalidInput, match=message):
            read_motions([path], Reading(rate=20))


def test_a_phones_track_is_turned_upright_and_given_a_floor(read):
    """The phone looks along its -z, in a world whose y is up."""
    matrices = np.tile(np.eye(4), (40, 1, 1))
    matrices[:, 1, 3], matrices[:, 2, 3] = -T / 10, -T
    stamps = [datetime.fromtimestamp(1.7e9 + t, UTC).isoformat() for t in T]
    text = json.dumps({"poseTimes": stamps, "poseTransforms": matrices.tolist()})
    result = read(text, "m.json", tool_offset=(0, 0, 0.2))
    poses = result.motions["m"].end_effectors["tool"]
    np.testing.assert_allclose(
        poses[:, :3], np.column_stack([T + 0.2, 0 * T, 0.295 - T / 10]), atol=1e-6
    )
    np.testing.assert_allclose(result.motions["m"].times, T, atol=1e-6)
    assert "--floor" in result.notes[0]
    assert read(text, "m.json", floor=-1).motions["m"].end_effectors["tool"][0, 2] == 1


@pytest.mark.parametrize("version", [2, 3])
def test_each_episode_of_a_umi_dataset_is_a_motion(tmp_path, version):
    group = zarr.open_group(folder := tmp_path / "cups.zarr", mode="w", zarr_format=version)
    group["meta/episode_ends"] = np.array([15, 40])
    group["data/robot0_eef_pos"], group["data/robot0_eef_rot_axis_angle"] = XYZ, TURNS.as_rotvec()
    group["data/robot0_gripper_width"] = np.full((40, 1), 0.04)
    for path in (folder, tmp_path / shutil.make_archive(str(folder), "zip", folder)):
        motions = read_motions([path]).motions
        assert_same(motions["cups_1"], rows=slice(15, 40), times=np.arange(40) / 59.94)
        assert (
            list(motions) == ["cups_0", "cups_1"]
            and motions["cups_0"].grippers["gripper"][0] == 0.5
        )
    assert "took 1 of its 2" in read_motions([folder], Reading(episodes=1)).notes[0]
    if version == 2:
        described = folder / "data/robot0_eef_pos/.zarray"
        described.write_text(
            json.dumps(json.loads(described.read_text()) | {"compressor": {"id": "pickle"}})
        )
        with pytest.raises(InvalidInput, match="pickle"):
            read_motions([folder])


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    paths = [tmp_path / name / "camera_trajectory.csv" for name in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(CLEAN)
    assert list(read_motions(paths).motions) == ["a_camera_trajectory", "b_camera_trajectory"]
    with pytest.raises(InvalidInput, match="share a name"):
        read_motions(paths[:1] * 2)
