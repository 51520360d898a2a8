"""Descriptions and reward code that a user wrote or edited."""

import builtins
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motorium.core import Refused
from motorium.plugins.l2r.commands import translate
from motorium.plugins.l2r.language.plan import run_code
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.quadruped.rewards import Stage

PAPER_STYLE = """
```python
import numpy as np  # for the angles

reset_reward()
height = 0.3 - 0.05
set_torso_targets(height, np.deg2rad(5), 0, None, [0.2, 0], np.pi / 2, None)
for foot, phase in (("front_left", 0), ("front_right", 0.5), ("rear_left", 0.5), ("back_right", 0)):
    set_foot_stepping_parameters(foot, 2, 0.5, phase, 0.06, 0, True)
execute_plan(plan_duration=4)
```
"""


def test_code_in_the_paper_s_style_runs_without_exec_or_eval(plan, monkeypatch):
    plan("sit")
    with monkeypatch.context() as patch:
        patch.delattr(builtins, "exec")
        patch.delattr(builtins, "eval")
        (stage,) = plan(PAPER_STYLE).stages
    assert (stage.torso.height, stage.torso.heading, stage.duration) == (0.25, math.pi / 2, 4)
    assert stage.stepping["back_left"].phase == 0.5


def test_code_without_reset_amends_the_targets_in_force(plan):
    (stage,) = plan("sit", 'set_foot_pos_parameters("front_left", 0.1)\nexecute_plan()').stages
    assert stage.lifted == {"front_left"} and stage.torso.pitch > 0.3


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("import os", "not allowed"),
        ("open('notes.txt', 'w')", "not allowed"),
        ("x = ().__class__", "not allowed"),
        ("x = np.random", "not allowed"),
        ("x = [1 for _ in ()]", "not allowed"),
        ("while True: pass", "not allowed"),
        ("for i in range(10**12): pass", "operations"),
        ("x = 9 ** 9 ** 9", "range"),
        ("x = 'a' * 9", "not a number"),
        ("x = 1 / 0", "zero"),
        ("x = y", "y is not defined"),
        ("execute_plan = 3", "cannot assign"),
        ("set_torso_targets(1e999)", "finite"),
        ("set_torso_targets(0.3, 0, 0, (1, 1), (1, 0))", "location or a velocity"),
        ("set_torso_targets(0.3, 0, 20)", "roll must be .* radians"),
        ("set_torso_targets(heigth=0.3)", "heigth"),
        ("set_foot_pos_parameters('tail', 0.1)", "front_left"),
        ("set_torso_targets(3); execute_plan()", "height must be"),
        ("set_torso_targets(0.3", "never closed"),
    ],
)
def test_bad_code_is_refused_with_its_line_and_reason(plan, line, reason):
    with pytest.raises(Refused, match=f"line 2: .*{reason}"):
        plan(f"reset_reward()\n{line}\nexecute_plan()")


@pytest.mark.parametrize("deep", ["(" * 5000, "-" * 9000 + "1", "1+" * 9000 + "1"], ids=range(3))
def test_deep_nesting_is_refused(plan, deep):
    with pytest.raises(Refused, match="nested"):
        plan(f"execute_plan({deep})")


def test_targets_that_are_never_executed_are_refused(plan):
    with pytest.raises(Refused, match="must end with execute_plan"):
        plan("execute_plan()\nset_torso_targets(0.2)")


@settings(max_examples=500)
@given(
    st.integers(0, len(PAPER_STYLE)), st.integers(0, 6), st.text("019-.,()[]'x=*\n\0 é", max_size=3)
)
def test_mangled_code_runs_within_limits_or_is_refused(body, start, length, text):
    code = PAPER_STYLE[:start] + text + PAPER_STYLE[start + length :]
    try:
        stages = run_code(code, Context(QuadrupedDialect(body), Stage(body.standing_torso)))
    except Refused:
        return
    assert all(0 < stage.torso.height < 0.5 for stage in stages)


def test_an_edited_description_changes_the_code(plan):
    edited = plan("lift your left paw 10 cm").description.replace("0.1 m", "0,2m")
    made = plan(edited.upper().replace("\n", "\r\n"))
    assert made.stages[0].feet["front_left"].lift == 0.2
    assert 'set_foot_pos_parameters("front_left", 0.2, None, None)' in made.reward_code


@pytest.mark.parametrize(
    ("line", "reason"),
    [("The torso is 20 cm high.", "line 4.*is N m high"), ("This lasts 9 s.", "line 4.*repeats")],
)
def test_a_bad_sentence_is_refused_with_its_line(plan, line, reason):
    with pytest.raises(Refused, match=reason):
        plan(plan("stand").description + line)


def test_a_description_may_say_the_opposite_direction(plan):
    text = "Step 1\nThe torso pitches down by 10 degrees\nIt moves backward at 0.2 m/s\n"
    (stage,) = plan(text + "It turns right at -20 degrees/s\nThis lasts 3 seconds").stages
    assert (stage.torso.velocity, stage.duration) == ((-0.2, 0), 3)
    assert (stage.torso.pitch, stage.torso.turning_speed) == (math.radians(-10), math.radians(20))


def test_all_that_translate_prints_runs_until_its_halves_disagree(plan, dog):
    printed = str(translate("walk to x=1, then sit", robot=dog))
    assert plan(printed).stages == plan("walk to x=1, then sit").stages
    with pytest.raises(Refused, match="disagree"):
        plan(printed.replace("x = 1 m", "x = 2 m"))
