import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motorium.core import Refused
from motorium.core.physics.embody import load_embodiment
from motorium.plugins.l2r.language.builtin.translator import BuiltInTranslator
from motorium.plugins.l2r.language.plan import make_plan
from motorium.plugins.l2r.language.translator import Context
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.description import read_description
from motorium.plugins.l2r.quadruped.dialect import QuadrupedDialect
from motorium.plugins.l2r.quadruped.rewards import Stage


@pytest.mark.parametrize(
    ("text", "velocity"),
    [
        ("trot at 0.6 m/s", (0.6, 0)),
        ("Walk backwards at 30 cm/s.", (-0.3, 0)),
        ("sidestep to the right at 0,25 m/s", (0, -0.25)),
        ("please move left at half a metre per second", (0, 0.5)),
        ("run at 3.6 km/h", (1, 0)),
    ],
)
def test_speeds_and_directions(plan, text, velocity):
    assert plan(text).stages[-1].torso.velocity == pytest.approx(velocity)


@pytest.mark.parametrize(
    ("text", "metres", "degrees"),
    [
        ("walk forward two meters", 2, 0),
        ("back up 50 cm", -0.5, 0),
        ("turn left", 0, 90),
        ("turn right by forty-five degrees", 0, -45),
        ("turn around", 0, 180),
        ("take a left", 0, 90),
        ("turn right twice", 0, -180),
        ("walk point five m", 0.5, 0),
        ("walk a metre and a half in 5 seconds", 1.5, 0),
        ("lean left then right", 0, 0),
        ("walk in a circle to the right, then sit", 3.958, -360),
        ("spin clockwise twice", 0, -720),
        ("walk 1 m, turn left, and walk 3 feet", 1.914, 90),
    ],
)
def test_distances_and_angles_add_up_and_end_at_rest(plan, text, metres, degrees):
    stages = plan(text).stages
    assert sum(s.torso.velocity[0] * s.duration for s in stages) == pytest.approx(metres, abs=0.01)
    turned = sum(s.torso.turning_speed * s.duration for s in stages)
    assert math.degrees(turned) == pytest.approx(degrees, abs=0.2)
    assert not stages[-1].torso.keeps_moving


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        ("face north", 90),
        ("turn to the south-west", 225),
        ("it is evening, look at the sun", 180),
        ("it's late in the afternoon, face the sun", 180),
    ],
)
def test_headings(plan, text, degrees):
    assert math.degrees(plan(text).stages[0].torso.heading) == pytest.approx(degrees)


@pytest.mark.parametrize(
    ("text", "location"),
    [
        ("walk to x=1", (1, None)),
        ("go back to (-1, 2.5)", (-1, 2.5)),
        ("go to y = 2 and x = 1", (1, 2)),
    ],
)
def test_places(plan, text, location):
    assert plan(text).stages[0].torso.location == location


def test_and_joins_a_paw_to_a_posture_but_follows_a_journey(plan):
    (together,) = plan("sit and give me your left paw").stages
    assert together.lifted == {"front_left"} and together.torso.pitch > 0.3
    first, *_, last = plan("walk to x=1 and lift your hind right leg").stages
    assert (first.lifted, last.lifted) == (set(), {"back_right"})


def test_corrections_build_on_what_came_before(plan):
    def lift(*more):
        return {
            f: at.lift for f, at in plan("lift your left paw 10 cm", *more).stages[-1].feet.items()
        }

    assert lift("5 cm higher") == {"front_left": 0.15}
    assert list(lift("the other paw")) == ["front_right"]
    assert lift("put it down") == {}
    assert plan("trot at 0.5 m/s", "faster").stages[0].torso.velocity[0] > 0.6
    assert not plan("spin", "stop").stages[0].torso.keeps_moving


def test_commas_put_steps_in_order(plan):
    assert not any(s.lifted and s.torso.keeps_moving for s in plan("wave, walk 1 m, sit").stages)


@pytest.mark.parametrize(
    ("first", "then", "same_as"),
    [
        ("back up", "keep walking", "back up"),
        ("sit and wave", "stop waving", "sit"),
        ("walk while turning left", "stop turning", "walk"),
        ("stand on two feet", "stop", "stand"),
        ("lift your left paw 20 cm", "lift your left paw 10 cm", "lift your left paw 10 cm"),
        ("wave your left paw", "the other paw", "wave your right paw"),
        ("sit and give me your paw", "down", "sit"),
        ("stand", "down", "lie down"),
        ("trot at 0.3 m/s", "make that 60 cm a second", "trot at 0.6 m/s"),
        ("lift your left paw", "not that paw, the other one", "lift your right paw"),
        ("sit", "don't sit", "stand"),
        ("crouch", "don't sit", "crouch"),
        ("stand", "don't sit, lie down", "lie down"),
        ("spin", "walk without turning", "walk"),
        ("trot", "don't stop", "trot"),
    ],
)
def test_a_correction_changes_only_what_it_names(plan, first, then, same_as):
    assert plan(first, then).stages[-1] == plan(same_as).stages[-1]


@pytest.mark.parametrize(
    ("said", "same_as"),
    [
        ("My aunt is watching, so could you take a seat? Thanks!", "sit"),
        ("wlak forwrad two metres", "walk forward 2 m"),
        ("before you lie down, turn right", "turn right, then lie down"),
        ("rotate a quarter turn clockwise", "turn right 90 degrees"),
    ],
)
def test_the_wording_does_not_matter(plan, said, same_as):
    assert plan(said).stages == plan(same_as).stages


@pytest.mark.parametrize(
    "said",
    [
        "STOP!!",
        "please stop",
        "whoa there",
        "hold still",
        "stop, you'll fall off the edge!",
        "don't move",
        "stop walking",
    ],
)
@pytest.mark.parametrize("unfinished", [False, True])
def test_a_stop_is_never_refused(plan, body, said, unfinished):
    going = replace(plan("trot").stages[0], unfinished=unfinished)
    made = make_plan(said, BuiltInTranslator(), Context(QuadrupedDialect(body), going))
    assert not any(stage.gets_about for stage in made.stages)


def test_a_plain_stop_needs_no_model(body, tmp_path):
    dialect, lost = QuadrupedDialect(body), BuiltInTranslator(tmp_path)
    assert make_plan("stop now, please", lost, Context(dialect, dialect.idle)).stages


def test_the_moonwalk_dialogue(plan, body):
    turns = [
        "Make the robot stand upright on two back feet like a human.",
        "Good, you actually don't need to keep the front paws at certain height, just leave them "
        "to the controller.",
        "Good, now make the robot do a moonwalk while standing up like this.",
        "Moon walk means the robot walks backward while the feet swings as if they are moving "
        "forward. Correct your answer. Also move at 0.5 m/s",
    ]
    up, free, first, second = (plan(*turns[:count]).stages[-1] for count in range(1, 5))
    assert up.feet and not free.feet and free.torso == up.torso
    assert first.torso.velocity == pytest.approx((-0.4 * body.cruising_speed, 0), abs=1e-3)
    assert second.torso == replace(up.torso, velocity=(-0.5, 0)) and not second.feet
    assert {f for f, s in second.stepping.items() if s.forward_back > 0} == {
        "back_left",
        "back_right",
    }


def test_more_and_again_refer_to_the_last_instruction(plan):
    assert plan("turn right", "again").stages == plan("turn right").stages
    assert plan("turn right", "a bit more").stages == plan("turn right slightly").stages


def test_a_pose_that_is_given_a_time_is_left_afterwards(plan):
    held, after = plan("lift your paw for 4 seconds").stages
    assert held.duration == 4 and held.lifted and not after.lifted


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("do a backflip", "backflip"),
        ("sit, then bark", "'then bark' is not something"),
        ("how fast can you run?", "question"),
        ("sit if you hear a bell", "cannot sense"),
        ("put the apple in the bowl", "--robot sim/dexterous"),
        ("walk forward 2", "unit"),
        ("sit for many seconds", "no number"),
        ("turn", "way to turn"),
        ("turn left to 90 degrees", "shorter way"),
        ("walk 1 m and back", "backwards or to the start"),
        ("walk 2 m east while facing north", "compass point"),
        ("sit and look down", "while it stands"),
        ("lower your body to 0.35 m", "the other way"),
        ("face the sun", "depends on the time"),
        ("sit while walking", "posture"),
        ("sit and lift your back left paw", "needs its back paws"),
        ("lift your left paw and your right paw", "diagonal"),
        ("run at 10 m/s", "forward speed"),
        ("lift your paw 2 m", "lift must be"),
        ("faster", "not moving"),
        ("sit at 0.5 m/s", "0.5 m/s"),
        ("good dog", "no motion"),
    ],
)
def test_what_is_not_understood_is_refused_with_the_reason(plan, text, reason):
    with pytest.raises(Refused, match=reason):
        plan(text)


def test_a_refusal_says_what_can_be_done(plan):
    with pytest.raises(Refused, match=r"It can sit.*go to \(x, y\)"):
        plan("fetch the ball")


WORDS = (
    "sit|stand|walk|trot|turn|spin|face|lift|wave|roll|lean|look|go|step|back|back up|left|right|"
    "down|paw|it|other paw|higher|lower|faster|slowly|north|then|and|while|also|to|at|for|,|2 m|up|"
    "0 m|0.3 m/s|45 degrees|3 s|twice|x=1|(1, 2)|in a circle|stop|crouch|on two feet|2 hz|keep|hop|"
    "to 90 degrees|facing|stop waving|in 2 s|don't|moonwalk|more|1e999|half|\N{DOG}"
)


@settings(max_examples=50)
@given(
    st.lists(
        st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=5), min_size=1, max_size=2
    )
)
def test_any_jumble_is_refused_or_runs_as_its_description_says(plan, body, jumbles):
    try:
        made = plan(*map(" ".join, jumbles))
    except Refused:
        return
    assert made.stages == plan(made.reward_code).stages == plan(made.description).stages
    assert len(read_description(made.description, body)) == len(made.stages)


def test_targets_scale_with_the_body(write_urdf):
    def stages(size):
        body = Body.measure(load_embodiment(write_urdf(size)))
        text = BuiltInTranslator().describe(
            "trot, then lift a paw", Context(QuadrupedDialect(body), Stage(body.standing_torso))
        )
        return read_description(text, body)

    (trot, paw), (big_trot, big_paw) = stages(0.5), stages(2)
    assert big_trot.torso.height == pytest.approx(4 * trot.torso.height, rel=0.02)
    assert big_trot.torso.velocity[0] == pytest.approx(2 * trot.torso.velocity[0], rel=0.02)
    assert big_paw.feet["front_right"].lift == pytest.approx(
        4 * paw.feet["front_right"].lift, rel=0.02
    )
