import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motorium.core import Assignment, Refused, open_session
from motorium.core.geometry import compose, flat_pose
from motorium.core.language.chat import ChatSettings
from motorium.core.language.encoder import text_encoder
from motorium.hardware.sim.kitchen import tasks, wording
from motorium.hardware.sim.kitchen.homes import stations
from motorium.plugins.rt1.policy import RT1
from motorium.plugins.rt1.saycan.navigation import Trip
from motorium.plugins.rt1.saycan.reading import Reader
from motorium.plugins.rt1.saycan.repertoire import Repertoire
from motorium.plugins.rt1.saycan.scoring import ByExample
from motorium.services.catalogue import open_robot

STATIONS = stations(familiar=True)
REPERTOIRE = Repertoire.load(Path("kitchen"))


@pytest.fixture(scope="module")
def reader():
    return Reader(REPERTOIRE, text_encoder())


def on_table(observation):
    table = STATIONS["table"][:2]
    return {
        name
        for name, pose in observation.objects.items()
        if math.dist(pose[:2], table) < 0.9 and pose[2] > 0.7
    }


def test_every_step_of_a_routine_is_one_of_the_kitchens_instructions():
    assert REPERTOIRE.skills() <= {task.instruction for task in tasks.TASKS}


@pytest.mark.parametrize(
    ("request_", "firsts"),
    [
        ("Can you get me an apple and some water?", [{"apple"}, {"water bottle"}]),
        ("I spilled my coke, can you help?", [{"sponge"}]),
        ("I'm thirsty, bring me a coke", [{"red can"}]),
        ("bring me a soda, but not the coke", [{"green can", "blue can"}]),
        ("put the sponge away and then bring me the chips", [{"sponge"}, {"chip bag"}]),
        ("I'm thirsty, no milk or coke", [{"green can", "blue can", "water bottle"}]),
        ("bring me the apple and then put it back", [{"apple"}, {"apple"}]),
        ("put the sponge in the left drawer and close it", [{""}, {""}]),
        ("be a dear and carry the plum over to me", [{"plum"}]),
        ("bring me a pizza", []),
        ("throw away the coke", []),
        ("make tea", []),
    ],
)
def test_a_request_is_read_as_the_things_that_would_meet_it(reader, request_, firsts):
    assert [{thing for thing, _ in goal} for goal in reader.goals(request_, STATIONS)] == firsts


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("don't bring me the apple", "denial"),
        ("stop bringing me apples", "denial"),
        ("I'm thirsty but I can't drink milk", "denial"),
        ("put the apple in the fridge please", "place that is not known"),
        ("bring the apple to the sofa", "place that is not known"),
        ("bring me orange juice", "thing that is not known"),
        ("bring me the plum from the drawer", "which drawer"),
        ("bring me two apples", "more than there are"),
        ("bring me 10 snacks", "more than there are"),
        ("bring me all the fruit", "open count"),
        ("tidy away the milk", "cannot put away the milk carton"),
        ("go to the garage", "stations here: counter, far counter, table"),
    ],
)
def test_what_would_be_done_wrongly_is_refused(reader, request_, cause):
    with pytest.raises(Refused, match=cause):
        reader.goals(request_, STATIONS)


def test_single_skills_are_left_to_rt1(reader):
    random = np.random.default_rng(0)
    said = [wording.phrase(task, random) for task in tasks.TASKS if task.skill != "put_down"]
    assert [text for text in said if reader.goals(text, STATIONS)] == []


@given(
    st.text(max_size=60)
    | st.lists(
        st.sampled_from(
            ["bring", "me", "and", "not", "two", "apple", "left drawer", ";", "then", "go to"]
        )
    ).map(" ".join)
)
def test_any_text_is_read_or_refused(reader, text):
    try:
        goals = reader.goals(text, STATIONS)
    except Refused:
        return
    assert all(ByExample([goal]).scores([]) for goal in goals)


def test_two_of_a_kind_are_two_different_things(reader):
    scorer = ByExample(reader.goals("bring me two sodas", STATIONS))
    history = ["pick green can", "go to table", "put down green can"]
    assert set(scorer.scores(history)) == {"pick red can", "pick blue can"}


@pytest.mark.parametrize("familiar", [True, False])
def test_a_trip_keeps_clear_of_the_counters_and_parks(familiar):
    places = stations(familiar)
    for start, goal in [(a, b) for a in places for b in places]:
        base, trip, steps = places[start], Trip(places[start], places, goal), 0
        while (twist := trip.twist(base, 0.25)) is not None:
            base, steps = compose(base, flat_pose(*twist[:3] / 4, twist[5] / 4)), steps + 1
            counters = (compose(pose, flat_pose(0.66, 0))[:2] for pose in places.values())
            assert steps < 100 and min(math.dist(base[:2], middle) for middle in counters) > 0.64
        assert math.dist(base[:2], places[goal][:2]) < 0.005


def test_the_affordance_chooses_among_drinks(carry_out):
    observation, plan = carry_out("I am thirsty", "sim/mobile")
    assert on_table(observation) == {"red can"}
    assert plan["steps"] == "pick red can; go to table; put down red can"


def test_a_thing_that_is_not_here_is_looked_for(carry_out):
    observation, plan = carry_out("bring me the orange", "sim/mobile", set_out_for="pick apple")
    assert on_table(observation) == {"orange"} and "to look" in plan["description"]


def test_a_fixed_arm_puts_away_but_cannot_fetch(carry_out):
    observation, _ = carry_out("tidy away the sponge")
    assert observation.objects["sponge"][2] < -0.05
    with pytest.raises(Refused, match="needs wheels"):
        carry_out("bring me the sponge")


def test_a_chat_models_first_choice_yields_to_what_is_possible(carry_out, chat_endpoint):
    policy = RT1(chat=ChatSettings(model="any", url=chat_endpoint.url))
    chat_endpoint.replies += [
        "1. Pick the water bottle.\n2. rm -rf /\n3. pick apple",
        "Done.",
        "impossible",
    ]
    _, plan = carry_out("hold something round", policy=policy)
    assert plan["steps"] == "pick apple"
    assert "Steps so far: pick apple" in chat_endpoint.requests[1][2]["messages"][-1]["content"]
    with pytest.raises(Refused, match="finds no skill"):
        carry_out("fix the roof", policy=policy)


def test_the_base_does_not_drive_off_in_the_middle_of_a_skill(rt1):
    robot = open_robot("sim/mobile")
    robot.connect()
    session = open_session("rt1", rt1, Assignment(robot.embodiment, "pick apple", robot.scene))
    session.act(robot.observe())
    session.instruct("pick sponge")
    with pytest.raises(Refused, match="partway through 'pick apple'"):
        session.instruct("go to the table")
