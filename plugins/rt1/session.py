"""RT-1 on one robot: a single skill, or an errand of several."""

from collections.abc import Sequence
from dataclasses import dataclass

from motorium.core import Action, Assignment, MotoriumError, Observation, Refused, Session
from motorium.core.errors import caught
from motorium.core.language.chat import Chat
from motorium.plugins.rt1.driver import Driver, pictures_in
from motorium.plugins.rt1.inference.engine import Answer, Request
from motorium.plugins.rt1.saycan.errand import Errand
from motorium.plugins.rt1.saycan.reading import Reader
from motorium.plugins.rt1.saycan.repertoire import GO_TO, Repertoire
from motorium.plugins.rt1.saycan.scoring import ByChat, ByExample, Scorer
from motorium.plugins.rt1.skill import Caution, Skill


@dataclass(frozen=True)
class Planner:
    repertoire: Repertoire
    reader: Reader
    chat: Chat | None


class RT1Session(Session):
    def __init__(
        self, driver: Driver, planner: Planner | None, assignment: Assignment, caution: Caution
    ) -> None:
        self._driver, self._planner, self._caution = driver, planner, caution
        robot = assignment.embodiment
        self._cameras = driver.cameras_of(robot, assignment.options.cameras)
        self._stations = assignment.scene.stations if robot.base == "wheeled" else {}
        self._work = self._plan(str(assignment.goal))
        self._interrupted: str | None = None

    def instruct(self, instruction: str) -> None:
        work = self._plan(instruction)
        finished = isinstance(self._work, Skill) and self._work.done
        interrupted = None if finished else self._work.under_way or self._interrupted
        if interrupted and self._stations and isinstance(work, Errand):
            raise Refused(
                f"RT-1 is partway through {interrupted!r}, so its arm may not be clear for the "
                "base to drive. Let it finish a skill first."
            )
        self._work, self._interrupted = work, interrupted

    def explain(self) -> dict[str, str]:
        return self._work.explain()

    def act(self, observation: Observation) -> Action:
        requests = self.requests(observation)
        return self.answer(self._driver.engine.step(requests), observation)

    def requests(self, observation: Observation) -> list[Request]:
        """The first half of `act`: what the network is to be run on."""
        pictures = pictures_in(observation, self._cameras)
        return [(memory, pictures) for memory in self._work.memories()]

    def answer(self, answers: Sequence[Answer], observation: Observation) -> Action:
        """The second half."""
        return self._work.act(answers, observation)

    def _skill(self, instruction: str) -> Skill:
        return Skill(self._driver, instruction, self._caution)

    def _plan(self, instruction: str) -> Skill | Errand:
        scorer = self._scorer(instruction)
        if scorer is None:
            return self._skill(instruction)
        return Errand(
            scorer, self._skill, self._driver.channels, self._stations, self._caution.affordance
        )

    def _scorer(self, request: str) -> Scorer | None:
        planner = self._planner
        if planner is None:
            return None
        if planner.chat and not planner.reader.is_one_skill(request):
            return ByChat(planner.chat, planner.repertoire, request, self._stations)
        goals = planner.reader.goals(request, self._stations)
        for thing, (first, *_) in (goal[0] for goal in goals):
            if not (thing or first.startswith(GO_TO)):
                self._driver.begin(first)  # Any refusal comes now, before anything moves.
        return ByExample(goals) if goals else None


def act_together(
    driver: Driver, turns: Sequence[tuple[RT1Session, Observation]]
) -> list[Action | MotoriumError]:
    """Each session's `act`, with the network run once for all. One's fault affects no other."""
    asked = [caught(session.requests, observation) for session, observation in turns]
    requests = [request for some in asked if isinstance(some, list) for request in some]
    answers = iter(driver.engine.step(requests))
    dealt = [[next(answers) for _ in some] if isinstance(some, list) else some for some in asked]
    return [
        caught(session.answer, own, seen) for (session, seen), own in zip(turns, dealt, strict=True)
    ]
