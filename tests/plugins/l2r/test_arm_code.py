"""An arm's descriptions and reward code."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motorium.core import Refused
from motorium.plugins.l2r.bodies import dialect_for
from motorium.plugins.l2r.language.plan import make_plan, run_code
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.manipulation.rewards import Goal, Place
from motorium.services.catalogue import open_robot

PAPER_STYLE = """import numpy as np

reset_reward()
set_l2_distance_reward("palm", "drawer_handle")
set_joint_fraction_reward("drawer", 1.0)
execute_plan(2)
reset_reward()
set_l2_distance_reward("palm", "apple")
set_l2_distance_reward("drawer_center", "apple")
set_obj_orientation_reward("apple", np.deg2rad(180))
execute_plan()
"""


@pytest.fixture(scope="module")
def context():
    robot = open_robot("sim/dexterous")
    return Context(dialect_for(robot.embodiment, robot.scene), Goal())


def test_the_papers_names_are_understood(context):
    opening, putting = run_code(PAPER_STYLE, context)
    assert opening == Goal((("palm", Place("drawer")),), openings={"drawer": 1}, duration=2)
    assert putting.near == (("palm", Place("apple")), ("apple", Place("drawer", "center")))
    assert putting.tilts == {"apple": pytest.approx(math.pi)}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('set_l2_distance_reward("palm", "aple")', "no 'aple'; did you mean 'apple'.*banana"),
        ('set_l2_distance_reward("apple", "pear_top")', "no 'pear'"),
        ('set_l2_distance_reward("apple", "apple")', "itself"),
        ('set_l2_distance_reward("drawer", "faucet")', "fixed"),
        ('set_l2_distance_reward("apple", "box_center")', "not hollow"),
        ('set_l2_distance_reward(1, "box")', "string"),
        ('set_joint_fraction_reward("apple", 1)', "no joint.*drawer, faucet"),
        ('set_joint_fraction_reward("drawer", 100)', "0 to 1"),
        ('set_obj_z_position_reward("apple", 50)', "height must be"),
        ('set_obj_z_position_reward("table", 0.2)', "not loose"),
        ('set_obj_xy_position_reward("apple", 3, 0)', "distance"),
        ('set_obj_orientation_reward("box", 180)', "radians"),
        ("set_pace(9)", "pace"),
        ("set_torso_targets(0.3)", "not allowed"),
        ("import os", "not allowed"),
        ("while True: pass", "not allowed"),
        ("x = reset_reward.__self__", "not allowed"),
    ],
)
def test_bad_code_is_refused_with_its_line_and_reason(context, line, reason):
    with pytest.raises(Refused, match=f"line 2: .*{reason}"):
        run_code(f"reset_reward()\n{line}\nexecute_plan()", context)


def test_a_description_that_names_an_unknown_thing_is_refused_with_its_line(context):
    text = "Step 1:\n* The drawer is 50% open.\n* The pear is inside the drawer."
    with pytest.raises(Refused, match=r"line 3: the scene has no 'pear'"):
        make_plan(text, None, context)


NAMES = st.sampled_from(
    [
        "palm",
        "apple",
        "Box",
        "can",
        "bowl",
        "drawer",
        "faucet_handle",
        "table",
        "rest_position",
        "cabinet_top",
        "bowl_center",
        "box top",
        "plate_left",
        "pear",
        "",
        "palm_top",
        "_",
    ]
).map(repr)
NUMBERS = st.sampled_from(["0", "0.25", "0.5", "1", "-1", "deg2rad(90)", "1e999", "None", "(1, 2)"])
CALLS = st.one_of(
    st.builds("set_l2_distance_reward({}, {})".format, NAMES, NAMES),
    st.builds("set_obj_xy_position_reward({}, {}, {})".format, NAMES, NUMBERS, NUMBERS),
    st.builds(
        "set_{}_reward({}, {})".format,
        st.sampled_from(["obj_orientation", "joint_fraction", "obj_z_position"]),
        NAMES,
        NUMBERS,
    ),
    st.builds("{}({})".format, st.sampled_from(["set_pace", "execute_plan"]), NUMBERS),
    st.just("reset_reward()"),
)


@settings(max_examples=300)
@given(st.lists(CALLS, max_size=4))
def test_any_code_is_refused_with_a_line_or_means_what_its_description_says(context, calls):
    try:
        plan = make_plan("\n".join([*calls, "execute_plan()"]), None, context)
    except Refused as error:
        assert "line" in str(error)
        return
    again = make_plan(plan.description, None, context)
    assert context.dialect.write_description(again.stages) == plan.description
    assert make_plan(again.reward_code, None, context).stages == again.stages


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "1", "'a'", "np", "pi", "execute_plan", "()", "__import__", "True"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{}({})",
                "({}).real",
                "{}[{}]",
                "({} + {})",
                "({} ** {})",
                "[{} for x in {}]",
                "(lambda: {})",
                "({}, {})",
                "sqrt({})",
                "(x := {})",
                "f'{{{}}}'",
                "range({})",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)
STATEMENTS = ["{}", "x = {}", "for x in {}: x = {}", "while {}: pass", "x += {}", "del {}"]
STATEMENTS += ["def f(): {}", "with {}: pass", "import {}", "assert {}", "execute_plan({})"]


@settings(max_examples=300)
@given(
    st.lists(
        st.builds(str.format, st.sampled_from(STATEMENTS), EXPRESSIONS, EXPRESSIONS), max_size=3
    )
)
def test_any_program_ends_and_can_only_make_stages(context, lines):
    code = "\n".join(["x = 2", *lines, "execute_plan()"])
    try:
        stages = run_code(code, context)
    except Refused as error:
        assert "line" in str(error)
        return
    if "for x in ()" not in code:  # The body of an empty loop is never reached.
        assert not any(word in code for word in ("while", "import", "real", "lambda", "def "))
    assert all(stage == Goal(duration=stage.duration) for stage in stages)
