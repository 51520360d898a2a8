"""Tasks to words, for training and evaluation, and words to tasks, for setting out a counter."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from motorium.core.data.files import read_yaml
from motorium.core.fields import Record
from motorium.hardware.sim.kitchen.tasks import TASKS, Skill, Task
from motorium.hardware.sim.kitchen.things import GROCERIES


class _Ways(Record):
    trained: list[str]
    kept: list[str]


class _Wording(Record):
    names: dict[str, _Ways]
    forms: dict[Skill, _Ways]
    courtesies: list[str]
    foreign_things: list[str]
    foreign_places: list[str]
    foreign_forms: list[str]


_WORDING = read_yaml(_Wording, Path(__file__).with_suffix(".yaml"))
_NAMED = {"coke": "red can", "cola": "red can"} | {
    word: name
    for name, ways in _WORDING.names.items()
    for word in (name, *ways.trained, *ways.kept)
}
_A_NAME = re.compile(rf"\b({'|'.join(sorted(_NAMED, key=len, reverse=True))})\b")
_FILLER = re.compile(r"\b(the|that|please|for me|(can|could) you)\b ?|[.?!]")
_PLAIN_SHARE = 0.25


def _pick(choices: Sequence[str], random: np.random.Generator) -> str:
    return choices[int(random.integers(len(choices)))]


def phrase(task: Task, random: np.random.Generator, trained: bool = True) -> str:
    """One way to say it: of those for training, or of those that training never shows."""

    def one_of(ways: _Ways) -> str:
        return _pick(ways.trained if trained else ways.kept, random)

    def name(thing: str) -> str:
        other = thing in _WORDING.names and random.random() < 0.4
        noun = one_of(_WORDING.names[thing]) if other else thing
        return _pick(["the ", "the ", "the ", "", "that "], random) + noun

    if trained and random.random() < _PLAIN_SHARE:
        return task.instruction
    text = one_of(_WORDING.forms[task.skill]).format(a=name(task.thing), b=name(task.place or ""))
    if random.random() < 0.2:
        text = _pick(_WORDING.courtesies, random).format(text)
    return text.capitalize().rstrip("?") + "." if random.random() < 0.15 else text


def foreign_phrase(task: Task, random: np.random.Generator) -> str:
    """Something like the task that no expert can do: another thing, or another verb."""
    any_thing = _pick(list(GROCERIES), random)
    if task.thing not in _WORDING.names:
        task = Task("pick", any_thing)
    if task.thing in GROCERIES and random.random() < 0.4:
        other = task.place if task.place in GROCERIES else any_thing
        return _pick(_WORDING.foreign_forms, random).format(a=f"the {task.thing}", b=f"the {other}")
    known = _pick([task.thing, task.place or task.thing], random)
    other = _pick(
        _WORDING.foreign_things if known in GROCERIES else _WORDING.foreign_places, random
    )
    changed = replace(task, thing=other) if known == task.thing else replace(task, place=other)
    return phrase(changed, random)


def _outline(text: str) -> tuple[list[str], list[str]]:
    """The things that a text names, and its words with a blank for each."""
    text = _FILLER.sub("", text.lower()[:500])
    return [_NAMED[word] for word in _A_NAME.findall(text)], _A_NAME.sub("_", text).split()


def mentions(text: str) -> list[str]:
    """The things and drawers that a text names."""
    return _outline(text)[0]


def likeliest_task(text: str) -> Task:
    """The task that a text seems to ask for, or else picking what it names."""
    named, words = _outline(text)

    def likeness(task: Task) -> float:
        if [name for name in (task.thing, task.place) if name in _WORDING.names] != named:
            return 0.0
        ways = _WORDING.forms[task.skill]
        forms = (_outline(form.format(a="_", b="_"))[1] for form in ways.trained + ways.kept)
        return max(SequenceMatcher(None, words, form).ratio() for form in forms)

    best = max(TASKS, key=likeness)
    if likeness(best) > (0.9 if best.skill == "put_down" else 0.5):
        return best
    return Task("pick", next((name for name in named if name in GROCERIES), "red can"))
