"""What the built-in translator makes of words to an arm."""

import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motorium.core import Refused
from motorium.plugins.l2r.language.builtin.arm.bench import after
from motorium.plugins.l2r.language.builtin.training.scenes import SCENES
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.manipulation.dialect import ArmDialect
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Goal, Place

HOME = Goal(near=((PALM, Place(REST)),))


def goals(*turns, scene="kitchen"):
    space, current, history = SCENES[scene], Goal(), ()
    for said in turns:
        made = make_plan(said, BuiltInTranslator(), Context(ArmDialect(space), current, history))
        for current in made.stages:
            space = after(space, current)
        history += (made,)
    return list(made.stages)


def put(name, place, spot, **more):
    return Goal(near=((name, Place(place, spot)),), **more)


def opened(name, part=1.0):
    return Goal(openings={name: part})


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("hold the box for thre seconds", [Goal(near=((PALM, Place("box")),), duration=3)]),
        ("touch the bowl", [Goal(near=((PALM, Place("bowl")),))]),
        ("raise the aple by two inches", [Goal(heights={"apple": 0.081})]),
        ("lift the apple and the box to 20 cm", [Goal(heights={"apple": 0.2, "box": 0.2})]),
        ("pick up the yellow fruit and put it on the plate", [put("banana", "plate", "top")]),
        ("the box goes in the drawer", [opened("drawer"), put("box", "drawer", "center")]),
        ("slowly put the apple behind the box", [put("apple", "box", "back", pace=0.5)]),
        ("slide the box 10 cm to the left", [Goal(positions={"box": (0.55, 0.1)})]),
        ("lay the box on its side", [Goal(tilts={"box": math.pi / 2})]),
        ("turn the tap on halfway", [opened("faucet", 0.5)]),
        ("don't touch the apple, open the drawer", [opened("drawer")]),
        (
            "lift the box 5 cm, wait 3 seconds, then put it down",
            [Goal(heights={"box": 0.08}, duration=3), put("box", TABLE, "top")],
        ),
    ],
)
def test_instructions(said, expected):
    assert goals(said) == expected


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("lift the apple to 20 cm", "5 cm lower", Goal(heights={"apple": 0.15})),
        ("lift the apple to 20 cm", "no, the banana", Goal(heights={"banana": 0.2})),
        ("lift the apple to 20 cm", "don't drop it", Goal(heights={"apple": 0.2})),
        ("lift the apple to 20 cm", "now put it in the bowl", put("apple", "bowl", "center")),
        ("put the apple in the bowl", "slower", put("apple", "bowl", "center", pace=0.714)),
        ("put the apple in the bowl", "no, the plate", put("apple", "plate", "")),
        ("put the apple in the bowl", "wait", Goal()),
        ("open the drawer halfway", "a bit more", opened("drawer", 0.7)),
        ("open the drawer", "please stop", Goal()),
        (
            "lift the apple to 20 cm",
            "4 cm to the right",
            Goal(heights={"apple": 0.2}, positions={"apple": (0.45, 0.06)}),
        ),
    ],
)
def test_corrections_build_on_the_last_turn(first, then, expected):
    assert goals(first, then) == [expected]


def test_the_drawer_dialogue():
    turns = {
        "Open the drawer.": opened("drawer"),
        "Good, now put the apple inside the drawer while keep it open.": put(
            "apple", "drawer", "center", openings={"drawer": 1}
        ),
        "Good, now release the apple and move hand away.": HOME,
        "Now close the drawer.": opened("drawer", 0),
    }
    for count, expected in enumerate(turns.values(), 1):
        assert goals(*list(turns)[:count]) == [expected]


@pytest.mark.parametrize(
    ("turns", "name"),
    [
        (["lift the blue tin"], "blue can"),
        (["lift the candy bar"], "chocolate bar"),
        (["lift the yellow one"], "sponge"),
        (["touch the red can", "lift the other can"], "blue can"),
        (["open the drawer on the left", "close the drawer"], "left drawer"),
    ],
)
def test_things_are_known_by_kind_colour_place_and_context(turns, name):
    assert goals(*turns, scene="counter")[0].subjects == [name]


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("lift the pear", "no 'pear'; it has red can, blue can, sponge"),
        ("lift the green can", "no 'green can'"),
        ("lift the can", "red can or the blue can"),
        ("lift it", "which thing"),
        ("open the sponge", "does not open"),
        ("put the red can in the sponge", "not hollow"),
        ("lift the sponge and cut it in half", "not something.*It can touch"),
        ("lift the sponge 3 m", "height must be"),
        ("roll over", "--robot sim/quadruped"),
    ],
)
def test_refusals_name_the_cause(said, reason):
    with pytest.raises(Refused, match=reason):
        goals(said, scene="counter")


WORDS = (
    "lift|put|move|open|close|flip|hold|it|them|the apple|the bowl|the drawer|the table|your hand|"
    "the other|in|on|down|left|higher|5 cm|to 20 cm|halfway|then|and|while|don't|no,|slower|wait"
)


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=5), min_size=1, max_size=2
    )
)
def test_any_jumble_is_refused_or_gives_goals(jumbles):
    with suppress(Refused):
        assert goals(*map(" ".join, jumbles))
