"""One robot's conversation with Language to Rewards."""

import re
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from motorium.core import Action, Assignment, Observation, Refused, SafetyStop, Session
from motorium.plugins.l2r.bodies import controller_for, has_four_feet
from motorium.plugins.l2r.language.plan import from_code, from_stages, make_plan
from motorium.plugins.l2r.language.translator import Context, Plan, Translator
from motorium.plugins.l2r.settings import ControllerSettings
from motorium.plugins.l2r.skills import Skill, load_skill, save_skill

REMEMBERED_TURNS = 8

_STOP = re.compile(r"\W*(?:(?:stop|halt|freeze)\W*)+", re.IGNORECASE)
_SAVE = re.compile(
    r"(?:please )?save (?:(?:it|this|that) )?(?:skill )?(as|over) (.+)", re.IGNORECASE
)
_REPLAY = re.compile(r"(?:please )?replay (.+)", re.IGNORECASE)
_RESUME = re.compile(r"(?:please |ok,? )?(?:continue|resume|carry on|go on)\W*", re.IGNORECASE)


class L2RSession(Session):
    """The robot goes on with its last plan while an instruction is being translated."""

    concurrent = True

    def __init__(
        self, assignment: Assignment, translator: Translator, settings: ControllerSettings
    ) -> None:
        if not isinstance(assignment.goal, str):
            raise Refused("l2r takes an instruction, not a Motion.")
        self._robot, self._translator = assignment.embodiment, translator
        self._controller = controller_for(self._robot, assignment.scene, settings, assignment.seed)
        self.unhurried = not has_four_feet(self._robot)
        self._moving, self._listening = threading.RLock(), threading.Lock()
        self._history: tuple[Plan, ...] = ()
        self._finished: list[Any] = []
        self._said: list[str] = []
        """Since the last save: the stages that were carried out, and the instructions."""
        self._stops, self._saved, self._gave_up = 0, "", ""
        self._paused: tuple[Any, ...] = ()
        """What remained of an arm's plan when it was stopped."""
        self.instruct(assignment.goal)

    def act(self, observation: Observation) -> Action:
        with self._moving:
            try:
                return self._controller.act(observation)
            except (Refused, SafetyStop) as error:
                context = self._context()
                self._adopt(from_stages([context.dialect.idle], context), said=False)
                self._gave_up = str(error)
                raise

    def instruct(self, instruction: str) -> None:
        if _STOP.fullmatch(instruction[:100]):  # It waits for no translator, and overtakes one.
            self._stop(instruction)
            return
        stops, line = self._stops, instruction.strip()
        with self._listening:
            if saving := _SAVE.fullmatch(line):
                self._save(saving[2], overwrite=saving[1].lower() == "over")
                return
            if replaying := _REPLAY.fullmatch(line):
                plan = replace(self._replayed(replaying[1]), instruction=instruction)
            elif self._paused and _RESUME.fullmatch(line):
                plan = replace(from_stages(list(self._paused), self._context()), instruction=line)
            else:
                plan = make_plan(instruction, self._translator, self._context())
            with self._moving:
                if stops != self._stops:
                    raise Refused("The robot was told to stop after this, so it stays stopped.")
                self._adopt(plan)

    def explain(self) -> Mapping[str, str]:
        with self._moving:
            plan = self._history[-1]
            notes = {"saved": self._saved, "gave_up": self._gave_up}
            return {
                "instruction": self._history[-2 if self._gave_up else -1].instruction,
                "description": plan.description,
                "reward_code": plan.reward_code,
                "progress": f"step {self._controller.index + 1} of {len(plan.stages)}",
            } | {key: note for key, note in notes.items() if note}

    def _stop(self, instruction: str) -> None:
        with self._moving:
            context, self._stops, paused = self._context(), self._stops + 1, self._paused
            if self._history and context.dialect.builds_up:
                paused = paused or self._history[-1].stages[self._controller.index :]
            plan = from_stages([context.dialect.stopped(context.current)], context)
            self._adopt(replace(plan, instruction=instruction), said=False)
            self._paused = paused

    def _context(self) -> Context:
        with self._moving:
            return Context(self._controller.dialect, self._controller.current, self._history)

    def _adopt(self, plan: Plan, said: bool = True) -> None:
        controller = self._controller
        if self._saved:  # A save ends one skill, and what follows begins the next.
            self._finished, self._said = [], []
        elif self._history:
            self._finished += self._history[-1].stages[: controller.index + controller.done]
        self._history = (*self._history, plan)[-REMEMBERED_TURNS:]
        self._said += [plan.instruction.strip()[:200]] * said
        self._saved, self._gave_up, self._paused = "", "", ()
        controller.follow(plan.stages)

    def _save(self, name: str, overwrite: bool) -> None:
        with self._moving:
            if not self._history:
                raise Refused("There is nothing to save yet. Give an instruction first.")
            context = self._context()
            dialect, stages = context.dialect, list(self._history[-1].stages)
            if dialect.builds_up:
                stages = [stage for stage in (*self._finished, *stages) if stage != dialect.idle]
            if not stages:
                raise Refused("The robot has finished nothing that could be saved.")
            code = from_stages(stages, context).reward_code
            skill = Skill(
                kind=dialect.kind,
                robot=self._robot.name,
                instructions=tuple(self._said[-100:]),
                reward_code=code,
            )
            self._saved = save_skill(name, skill, overwrite)

    def _replayed(self, name: str) -> Plan:
        skill, context = load_skill(name), self._context()
        if skill.kind != context.dialect.kind:
            raise Refused(
                f"{self._robot.name} cannot replay that skill, which is for any {skill.kind}."
            )
        return from_code(skill.reward_code, context)
