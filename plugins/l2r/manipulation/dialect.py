"""How an arm is spoken to: its motion descriptions and its reward code."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from motorium.plugins.l2r.language.dialect import Dialect
from motorium.plugins.l2r.language.sentences import (
    Sentence,
    Template,
    angle,
    figure,
    figures,
    in_steps,
)
from motorium.plugins.l2r.manipulation.reward_api import ArmRewards
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Goal, Place
from motorium.plugins.l2r.manipulation.workspace import Thing, Workspace

_PLACES = {
    "": "The {thing} is close to the {other}.",
    "top": "The {thing} is on top of the {other}.",
    "center": "The {thing} is inside the {other}.",
    "side": "The {thing} is beside the {other}.",
    "left": "The {thing} is to the left of the {other}.",
    "right": "The {thing} is to the right of the {other}.",
    "front": "The {thing} is in front of the {other}.",
    "back": "The {thing} is behind the {other}.",
}
SENTENCES = _PLACES | {
    "height": "The {thing} is at a height of {} m.",
    "position": "The {thing} is at x = {} m, y = {} m.",
    "tilt": "The {thing} is turned {} degrees from upright.",
    "opening": "The {thing} is {} % open.",
    "pace": "The arm moves at {} times its usual speed.",
    "duration": "Once that is so, it lasts {} s.",
    "still": "The arm holds still.",
}
_TEMPLATE = Template(SENTENCES, {"thing": ".{1,200}?", "other": ".{1,200}"})


@dataclass(frozen=True)
class ArmDialect(Dialect[Goal]):
    workspace: Workspace

    kind = "arm"
    sentences = SENTENCES
    builds_up = True

    @property
    def idle(self) -> Goal:
        return Goal()

    def write_description(self, stages: Sequence[Goal]) -> str:
        return in_steps(list(_sentences(goal)) or [_TEMPLATE.say("still")] for goal in stages)

    def read_description(self, text: str) -> list[Goal]:
        rewards = self.rewards(self.idle)
        for step in _TEMPLATE.read(text):
            rewards.reset_reward()
            said, duration, sentence = set[object](), 0.0, Sentence(1, "", {}, [])
            try:
                for sentence in step:
                    if (subject := _subject(sentence)) in said:
                        raise sentence.repeated()
                    said.add(subject)
                    duration = sentence.numbers[0] if sentence.key == "duration" else duration
                    _obey(sentence, rewards)
                rewards.execute_plan(duration)
            except ValueError as error:
                raise sentence.refused(error) from None
        return rewards.stages

    def write_code(self, stages: Sequence[Goal]) -> str:
        return "\n\n".join("\n".join(_calls(goal)) for goal in stages) + "\n"

    def rewards(self, current: Goal) -> ArmRewards:
        return ArmRewards(self.workspace, current)

    def stopped(self, current: Goal) -> Goal:
        return self.idle

    def briefing(self) -> str:
        space = self.workspace
        movable = {n: it for n, it in space.things.items() if it.loose or it.opening is not None}
        return "\n".join(
            [
                f"The robot is an arm with one hand, called the palm, at ({figures(space.palm)}). "
                f"It holds {' and '.join(space.held) or 'nothing'}. The table is at a height of "
                f"{figure(space.table_height)} m. Ahead is +x and left is +y. It takes hold of "
                "things and lets go by itself. THING and OTHER are the palm, the table, the rest "
                "position or one of these:",
                *(f"- {name}: {_state(thing)}" for name, thing in movable.items()),
            ]
        )

    def examples(self) -> list[tuple[str, list[Goal]]]:
        things = self.workspace.things
        examples = [("let go and move away", [Goal(near=((PALM, Place(REST)),))])]
        for name, thing in [pair for pair in things.items() if pair[1].loose][-1:]:
            lifted = Goal(heights={name: round(thing.position[2] + 0.1, 3)})
            down = Goal(near=((name, Place(TABLE, "top")),))
            examples += [
                (f"touch the {name}", [Goal(near=((PALM, Place(name)),))]),
                (f"raise the {name} 10 cm, then put it down", [lifted, down]),
            ]
        for name in [name for name, thing in things.items() if thing.opening is not None][-1:]:
            examples.append((f"open the {name} halfway", [Goal(openings={name: 0.5})]))
        return examples


def _state(thing: Thing) -> str:
    if thing.opening is not None:
        return f"{100 * thing.opening:.0f} % open" + ", hollow" * thing.hollow
    turned = f", turned {math.degrees(thing.tilt):.0f} degrees" * (thing.tilt > 0.2)
    return f"at ({figures(thing.position)}){turned}" + ", hollow" * thing.hollow


def _subject(sentence: Sentence) -> object:
    """What a step may say only once."""
    thing = sentence.words.get("thing")
    if sentence.key in _PLACES and thing == PALM:
        return (thing, sentence.words["other"])
    return (thing, "position" if sentence.key in _PLACES else sentence.key)


def _obey(sentence: Sentence, rewards: ArmRewards) -> None:
    thing, numbers = sentence.words.get("thing"), sentence.numbers
    match sentence.key:
        case spot if spot in _PLACES:
            rewards.set_l2_distance_reward(thing, f"{sentence.words['other']} {spot}")
        case "height":
            rewards.set_obj_z_position_reward(thing, *numbers)
        case "position":
            rewards.set_obj_xy_position_reward(thing, *numbers)
        case "tilt":
            rewards.set_obj_orientation_reward(thing, math.radians(numbers[0]))
        case "opening":
            rewards.set_joint_fraction_reward(thing, numbers[0] / 100)
        case "pace":
            rewards.set_pace(*numbers)


def _sentences(goal: Goal) -> Iterator[str]:
    say = _TEMPLATE.say
    yield from (say(place.spot, thing=name, other=place.name) for name, place in goal.near)
    yield from (say("position", *at, thing=name) for name, at in goal.positions.items())
    yield from (say("height", z, thing=name) for name, z in goal.heights.items())
    yield from (say("tilt", math.degrees(tilt), thing=name) for name, tilt in goal.tilts.items())
    yield from (say("opening", 100 * part, thing=name) for name, part in goal.openings.items())
    if goal.pace != 1:
        yield say("pace", goal.pace)
    if goal.duration:
        yield say("duration", goal.duration)


def _quoted(name: str, spot: str = "") -> str:
    return json.dumps(f"{name} {spot}".strip().replace(" ", "_"), ensure_ascii=False)


def _calls(goal: Goal) -> Iterator[str]:
    yield "reset_reward()"
    for name, place in goal.near:
        yield f"set_l2_distance_reward({_quoted(name)}, {_quoted(place.name, place.spot)})"
    for name, at in goal.positions.items():
        yield f"set_obj_xy_position_reward({_quoted(name)}, {figures(at)})"
    for name, z in goal.heights.items():
        yield f"set_obj_z_position_reward({_quoted(name)}, {figure(z)})"
    for name, tilt in goal.tilts.items():
        yield f"set_obj_orientation_reward({_quoted(name)}, {angle(tilt)})"
    for name, part in goal.openings.items():
        yield f"set_joint_fraction_reward({_quoted(name)}, {figure(part)})"
    if goal.pace != 1:
        yield f"set_pace({figure(goal.pace)})"
    yield f"execute_plan({figure(goal.duration)})"
