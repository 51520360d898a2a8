import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motorium.core import Refused
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.core.geometry import flat_pose
from motorium.core.physics.world import object_name
from motorium.core.scene import Solid
from motorium.core.vision.clouds import about_vertical, moved
from motorium.hardware.sim.suites import home
from motorium.plugins.rplusx.imitation import ClosedForm, Example, Keypoints, Work, tokens
from motorium.plugins.rplusx.paths import GripperPath
from motorium.services.evaluation import Evaluation, evaluate


@pytest.mark.parametrize(
    ("task", "robot", "suite"),
    [
        ("cloth_in_basket", "sim/arm", home.CLUTTERED),
        ("apple_out_of_bowl", "sim/arm6", home.PLAIN),
        ("open_drawer", "sim/arm", home.UNSEEN),
        ("lamp_on", "sim/arm", home.STACKED),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_one_clip_teaches_a_skill_in_a_new_room(begin, finish, task, robot, suite):
    arm, episode, session = begin(task, robot=robot, suite=suite)
    start = arm.glance().end_effectors["tool"]
    assert finish(arm, episode, session)
    assert arm.glance().end_effectors["tool"][:3] == pytest.approx(start[:3], abs=0.01)


def test_a_push_ends_at_the_stop_and_the_next_command_undoes_it(begin, finish):
    arm, episode, session = begin("close_drawer")
    forces = []

    def feel(_):
        forces.append(abs(arm.data.joint(object_name("drawer")).qfrc_constraint[0]))
        forces.append(arm.data.efc_force[arm.data.contact.efc_address].max(initial=0))

    assert finish(arm, episode, session, feel) and 5 < max(forces) < 60
    session.instruct("open the drawer")
    finish(arm, episode, session)
    assert arm.glance().object_joints["drawer"] > 0.6
    assert session.report().count("data:image/jpeg") == 2 + 5 + 3


def test_eval_scores_a_given_library_on_the_filmed_form_of_a_suite(library):
    asked = Evaluation("rplusx", "distractors", tasks=("lamp_on", "can_in_bin"), episodes=2)
    report = evaluate(replace(asked, overrides=(f"library={library}",)))
    (failure,) = report.failures
    assert failure.task == "can_in_bin" and "No clip" in failure.error


def test_it_refuses_before_moving(begin):
    arm, _, session = begin("banana_on_plate", "open the drawer")
    with pytest.raises(Refused, match="keypoints of the drawer are not in"):
        session.act(arm.observe())
    assert "stayed still" in session.report()

    arm, _, session = begin("lamp_on")
    seen = arm.observe()
    camera = seen.cameras["room"]
    further = camera.model_copy(
        update={"pose": camera.pose + flat_pose(0.8, 0) * [1, 1, 1, 0, 0, 0, 0]}
    )
    for update, cause in (
        ({"cameras": {"room": further}}, "out of its reach"),
        ({"cameras": {"head": seen.cameras["head"]}}, "camera with depth"),
        (
            {"cameras": {"room": camera.model_copy(update={"depth": 0 * camera.depth})}},
            "no readings",
        ),
        ({"grippers": {"gripper": 0.5}}, "may be holding"),
    ):
        with pytest.raises(Refused, match=cause):
            session.act(seen.model_copy(update=update))

    over_the_table = Solid(shape="box", size=(0.7, 0.8, 0.5), pose=flat_pose(0.6, 0, 0.2))
    arm, _, session = begin("lamp_on", keep_out={"hob": over_the_table})
    with pytest.raises(Refused, match="keep-out volume hob"):
        session.act(arm.observe())


@pytest.mark.parametrize(
    ("table", "command", "cause"),
    [
        ("apple_in_bowl", "take the apple out of the bowl", "not in or on the bowl"),
        ("close_drawer", "open the drawer", "done already"),
        ("open_drawer", "close the drawer", "done already"),
    ],
)
def test_work_that_is_done_already_is_not_begun(begin, table, command, cause):
    arm, _, session = begin(table, command)
    with pytest.raises(Refused, match=cause):
        session.act(arm.observe())


def test_a_lit_lamp_is_not_pressed_again(begin):
    arm, _, session = begin("lamp_on")
    arm.data.joint(object_name("lamp")).qpos = arm.model.joint(object_name("lamp")).range[1]
    with pytest.raises(Refused, match="done already"):
        session.act(arm.observe())


@pytest.mark.parametrize("cry", ["stop, my hand is in the way", "aargh, mind the vase"])
def test_stop_holds_the_arm_where_it_is(begin, rplusx, cry):
    arm, _, session = begin("lamp_on")
    with ControlLoop(arm, session, rplusx.needs) as loop:
        start, *_, moving = (loop.step().observation for _ in range(25))
        loop.instruct(cry)
        *_, last = (loop.step() for _ in range(40))
    assert np.abs(moving.joint_positions - start.joint_positions).max() > 0.3 and last.action.done
    assert last.observation.joint_positions == pytest.approx(moving.joint_positions, abs=0.06)


def test_a_stopped_carry_goes_on_or_lets_go(begin, finish, rplusx):
    for then in ("continue", "let go"):
        arm, episode, session = begin("apple_out_of_bowl")
        with ControlLoop(arm, session, rplusx.needs) as loop:
            while loop.step().observation.objects["apple"][2] < 0.09:
                episode.watch()
            loop.instruct("emergency stop")
            *_, held = (loop.step().observation for _ in range(30))
        with pytest.raises(Refused, match="`continue` or `let go`"):
            session.instruct("open the drawer")
        session.instruct(then)
        steps = []
        succeeded = finish(arm, episode, session, steps.append)
        assert steps[0].action.values[0] == pytest.approx(held.joint_positions, abs=0.1)
        assert succeeded if then == "continue" else arm.glance().grippers["gripper"] > 0.9
    assert arm.glance().joint_positions == pytest.approx(held.joint_positions, abs=0.02)


def test_it_stops_if_the_thing_is_taken_away(begin, finish):
    arm, episode, session = begin("apple_out_of_bowl")

    def snatch(step):
        if step.observation.time == 0:
            arm.data.qpos[
                arm.model.jnt_qposadr[arm.model.body(object_name("apple")).jntadr[0]] + 1
            ] = 0.6

    with pytest.raises(Refused, match="gripper is empty"):
        finish(arm, episode, session, snatch)


@given(st.integers(0, 2**32 - 1))
def test_each_end_of_a_carry_moves_with_its_own_keypoints(seed):
    random = np.random.default_rng(seed)
    thing, place = random.normal(0, 0.03, (2, 6, 3)) + np.array([[[0.4, -0.2, 0]], [[0.5, 0.2, 0]]])
    points = np.linspace(thing[0], place[0], 9) + np.outer(
        np.sin(np.linspace(0, np.pi, 9)), [0, 0, 0.1]
    )
    path = GripperPath.of(
        np.arange(9.0), points, Rotation.random(rng=seed) * Rotation.identity(9), np.zeros(9)
    )
    one, other = (
        about_vertical(random.uniform(-3, 3), *random.normal(0, 0.2, (2, 3))) for _ in range(2)
    )
    good = Example(Keypoints(thing, place), Work(path, 8))
    misread = Example(good.keypoints, Work(path.through(points + 0.3), 8))
    work = ClosedForm().imitate(
        [misread, good, good], Keypoints(moved(one, thing), moved(other, place))
    )
    for row, by in ((0, one), (-1, other)):
        assert work.path.points[row] == pytest.approx(path.placed(by).points[row])
        assert (work.path.turns[row] * path.placed(by).turns[row].inv()).magnitude() < 1e-6


def test_a_language_model_s_path_is_followed_only_if_it_is_sound(
    library, begin, finish, chat_endpoint
):
    arm, _, session = begin("cloth_in_basket")
    session.act(arm.observe())
    right = tokens._answer(tokens._resampled(session.thinking.work)).content
    astray = np.array(json.loads(right)) + np.array([0, 0, 300] * 3 + [0])
    chat_endpoint.replies += [
        "Sorry.",
        str([[0] * 10] * 16),
        str(astray.tolist()),
        f"```\n{right}\n```",
    ]
    settings = [
        f"library={library}",
        "imitator=tokens",
        "chat.model=m",
        f"chat.url={chat_endpoint.url}",
    ]
    arm, episode, session = begin("cloth_in_basket", policy=load_policy("rplusx", settings))
    for cause in ("0 poses in place of 16", "not poses", "misses the things"):
        with pytest.raises(Refused, match=cause):
            session.act(arm.observe())
    assert finish(arm, episode, session)
    question, answer, live = (
        json.loads(it["content"]) for it in chat_endpoint.requests[0][2]["messages"][1:]
    )
    assert np.shape(question) == np.shape(live) == (12, 3) and np.shape(answer) == (16, 10)


def test_a_gateway_s_session_drives_a_local_arm(library, gateway, motorium, tmp_path):
    asked = (
        "--scene",
        "home",
        "--server",
        gateway,
        "--option",
        "library=chores",
        "--trace",
        "t.jsonl",
    )
    assert "is done" in motorium("run", "rplusx", "turn on the lamp", *asked).stdout
    last = json.loads((tmp_path / "t.jsonl").read_text().splitlines()[-1])
    assert last["observation"]["object_joints"]["lamp"] > 0.7
