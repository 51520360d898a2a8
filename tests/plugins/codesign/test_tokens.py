import json

import mujoco
import numpy as np
import pytest

from motorium.core import InvalidInput, registry
from motorium.plugins.codesign.spaces import Setting
from motorium.plugins.codesign.spaces.choices import decode
from motorium.plugins.codesign.tokens import tables
from motorium.plugins.codesign.tokens.assembly import assemble
from motorium.plugins.codesign.tokens.movement import moment, restore
from motorium.plugins.codesign.tokens.reading import Reading, tokenize

PUBLISHED = [
    *("agility_cassie/cassie", "anybotics_anymal_b/anymal_b", "franka_emika_panda/panda"),
    *("robotiq_2f85/2f85", "shadow_hand/right_hand", "unitree_a1/a1", "unitree_go2/go2"),
    *("unitree_h1/h1", "universal_robots_ur5e/ur5e", "wonik_allegro/left_hand"),
]

EVERY_KIND = """
<mujoco><worldbody>
  <body name="a" pos="0 0 1" euler="10 20 30"><freejoint/><geom type="box" size=".1 .2 .05"/>
    <geom size=".05" pos=".2 0 0"/>
    <body name="b" pos=".3 0 0" euler="0 40 0"><joint name="ball" type="ball"
        stiffness="2" pos="0 .1 0"/>
      <geom type="capsule" size=".03" fromto="0 0 0 .2 0 .1"/>
      <body name="c" pos=".2 0 .1"><joint name="s" type="slide" axis="1 2 0"
        range="-.1 .1" damping="3"/>
        <joint name="h" axis="0 0 -1" pos=".05 0 0"
          ref="20" springref="5" stiffness="1" frictionloss=".01"/>
        <geom type="cylinder" size=".04 .1" euler="50 0 0"/><site name="tool" pos="0 0 .2"/>
        <body name="d" pos="0 .2 0"><geom type="ellipsoid" size=".02 .03 .04"/></body>
    </body></body>
    <body name="e" pos="0 .4 0"><joint name="k" axis="1 0 0"/><geom size=".05" pos="0 .1 0"/></body>
  </body></worldbody>
  <tendon><fixed name="t" range="-.2 .4" stiffness="4">
    <joint joint="s" coef="2"/><joint joint="k" coef="1"/></fixed></tendon>
  <equality><weld body1="d" body2="e" anchor="0 .1 0" torquescale=".3" solref=".3 1"/>
    <connect body1="a" anchor=".1 0 0"/><joint joint1="k" polycoef=".1 0 0 0 0" solref=".2 1"/>
    <tendon tendon1="t" solref=".4 1"/></equality>
  <actuator><motor joint="h" gear="2" ctrlrange="-1 1"/>
    <position tendon="t" kp="5" kv="1" ctrlrange="-1 1"/>
    <velocity joint="k" kv=".2" ctrlrange="-1 1" forcerange="-.1 .1"/></actuator>
</mujoco>"""


def drift(model):
    """How far the model and its round trip are apart after half a second of the same controls."""
    reading = Reading(model)
    rebuilt = assemble(reading.tokens).compile()
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    for option in (
        "timestep",
        "integrator",
        "disableflags",
        "cone",
        "impratio",
        "solver",
        "iterations",
    ):
        setattr(rebuilt.opt, option, getattr(model.opt, option))
    first, second, random = mujoco.MjData(model), mujoco.MjData(rebuilt), np.random.default_rng(0)
    first.ctrl = 0.3 * random.uniform(*model.actuator_ctrlrange.T)
    first.qvel = random.normal(0, 0.1, model.nv)
    restore(moment(reading, first), 0, second)
    for data in (first, second):
        mujoco.mj_step(data.model, data, round(0.5 / model.opt.timestep))
    assert np.abs(first.qpos - model.qpos0).max() > 1e-3
    poses = [moment(Reading(d.model), d).link_states["pose"] for d in (first, second)]
    return max(np.abs(first.qpos - second.qpos).max(), np.abs(poses[0] - poses[1]).max())


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_robot_moves_the_same_after_a_round_trip(published_robots, name):
    assert drift(mujoco.MjModel.from_xml_path(f"{published_robots / name}.xml")) < 1e-6


def test_every_kind_of_token_survives_a_round_trip():
    model = mujoco.MjModel.from_xml_string(EVERY_KIND)
    assert set(tokenize(model).joints["kind"]) == set(range(len(tables.JOINT_KINDS)))
    assert drift(model) < 1e-6


@pytest.mark.parametrize("name", registry.names("space"))
def test_tokens_are_canonical(name):
    """A model that is written in other frames gives the same tokens."""
    space = registry.load("space", name)
    values = decode(space.choices, np.random.default_rng(1).random(len(space.choices)))
    once = tokenize(mujoco.MjModel.from_xml_string(space.build(values, Setting(detailed=True))))
    twice = tokenize(assemble(once).compile())
    for field in ("shape", "size", "mass", "inertia"):
        np.testing.assert_allclose(twice.links[field], once.links[field], atol=1e-9)
    for field in ("kind", "parent", "on_parent", "on_child", "range"):
        np.testing.assert_allclose(twice.joints[field], once.joints[field], atol=1e-9)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('<motor joint="h"', '<general dyntype="filter" joint="h"', "has no token"),
        (
            "</tendon>\n",
            '<spatial><site site="tool"/><site site="tool2"/></spatial></tendon>',
            "spatial",
        ),
    ],
)
def test_what_tokens_cannot_hold_is_refused(old, new, cause):
    text = EVERY_KIND.replace(old, new).replace("<freejoint/>", '<freejoint/><site name="tool2"/>')
    with pytest.raises(InvalidInput, match=cause):
        tokenize(mujoco.MjModel.from_xml_string(text))


def test_the_command_gives_the_tokens_of_a_design_in_motion(motorium, tmp_path, design, circle):
    motion = circle()
    _, folder = design(motion)
    table = np.column_stack([motion.times, motion.end_effectors["tool"]])
    np.savetxt(tmp_path / "move.csv", table, delimiter=",", header="t,x,y,z,qw,qx,qy,qz")
    arguments = folder, "--motion", "move.csv", "--out", "back.xml", "--json"
    tokens = json.loads(motorium("codesign", "tokenize", *arguments).stdout)["tokens"]
    states = {(each["step"], each["link"]): each["pose"] for each in tokens["link_states"]}
    assert len(tokens["targets"]) == 8
    for target in tokens["targets"]:
        np.testing.assert_allclose(
            states[target["step"], target["link"]], target["pose"], atol=0.02
        )
    assert mujoco.MjModel.from_xml_path(str(tmp_path / "back.xml")).nu == len(tokens["motors"])
