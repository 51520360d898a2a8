"""R+X on one robot: it retrieves when told, looks once, plans the whole motion, and goes."""

from collections.abc import Mapping

from motorium.core import Action, Assignment, Observation, Refused, Session
from motorium.plugins.rplusx.execution.arm import Arm
from motorium.plugins.rplusx.execution.driver import Driver, Driving
from motorium.plugins.rplusx.execution.legs import Leg
from motorium.plugins.rplusx.execution.matching import match
from motorium.plugins.rplusx.execution.planning import Planner
from motorium.plugins.rplusx.execution.surroundings import Surroundings, live_view
from motorium.plugins.rplusx.imitation import Imitator
from motorium.plugins.rplusx.retrieval.choice import Retriever
from motorium.plugins.rplusx.retrieval.interjections import goes_on, halts, lets_go
from motorium.plugins.rplusx.retrieval.search import Hit
from motorium.plugins.rplusx.thinking import Thinking

_SHUT, _OPEN = 0.03, 0.9


class RPlusXSession(Session):
    def __init__(self, assignment: Assignment, retriever: Retriever, imitator: Imitator) -> None:
        if not isinstance(assignment.goal, str):
            raise Refused("R+X takes an instruction, not a motion.")
        self._retriever, self._imitator = retriever, imitator
        self._camera, self._keep_out = assignment.options.camera, assignment.scene.keep_out
        self._driver: Driver | None = None
        self._stop: Action | None = None
        self._take_on(assignment.goal, self._examples(assignment.goal))
        self._arm = Arm(assignment.embodiment)

    def _examples(self, goal: str) -> list[Hit]:
        """There are none for letting go."""
        return [] if lets_go(goal) else self._retriever.examples(goal)

    def _take_on(self, goal: str, hits: list[Hit]) -> None:
        self.thinking, self._goal, self._stop = Thinking(hits), goal, None
        self._under_way, self._halted = self._driver is not None, False
        self._driving: Driving | None = None
        self._refusal: Refused | None = None

    @property
    def _busy(self) -> bool:
        done = self._driving and self._driver and self._driver.leg == "done"
        return bool(self.thinking.hits) and not (done or self._halted or self._refusal)

    def instruct(self, instruction: str) -> None:
        if halts(instruction) or goes_on(instruction):
            self._halted = halts(instruction)
            return
        try:
            hits = self._examples(instruction)
        except Refused:
            if not self._busy:
                raise
            self._halted = True  # Words that are no command may be a cry of alarm.
            return
        if hits and self._driver and self._driver.touching:
            raise Refused(
                "The gripper is on something, and takes no new command until it has let go. Say "
                "`continue` or `let go`."
            )
        self._take_on(instruction, hits)

    def act(self, observation: Observation) -> Action:
        if self._refusal:
            raise self._refusal
        if not self.thinking.hits:
            self._driver = None
            return self._hold(observation, 1.0, done=self._arm.opening(observation) > _OPEN)
        if self._halted:
            if not self._stop and self._driving:
                self._drive(self._driving, observation)  # So that it knows how far the arm got.
            return self._hold(observation, None, done=True)
        if self._stop and self._driver:
            self._driver.begin_again_at(observation.time)
        self._stop = None
        if self._driving:
            return self._drive(self._driving, observation)
        if self._under_way:  # The arm must stop before the view of it is of any use.
            self._under_way = False
            return Driver(self._arm, observation).pause()
        legs = self.think(observation)
        self._driver = Driver(self._arm, observation)
        self._driving = self._driver.drive(legs)
        return next(self._driving)

    def _hold(self, observation: Observation, opening: float | None, done: bool) -> Action:
        self._stop = self._stop or Driver(self._arm, observation).pause(opening)
        return self._stop.model_copy(update={"observed_at": observation.time, "done": done})

    def _drive(self, driving: Driving, observation: Observation) -> Action:
        try:
            return driving.send(observation)
        except Refused as refusal:
            self._refusal = refusal
            raise

    def think(self, observation: Observation) -> list[Leg]:
        arm, joints, so_far = self._arm, observation.joint_positions, self.thinking
        assert joints is not None
        opening = arm.opening(observation)
        if not self._driver and _SHUT < opening < _OPEN:
            raise Refused(
                "The gripper is partly shut, and may be holding something. Say `let go` first."
            )
        arm.stand(observation)
        caption, shown = so_far.hits[0].caption, [hit.clip.demonstration() for hit in so_far.hits]
        assert caption
        so_far.here = Surroundings.seen(live_view(observation, self._camera), arm, joints, opening)
        undoing = () if shown[0].carries else self._retriever.undoing(caption)
        opposite = [clip.demonstration() for clip in undoing]
        so_far.match = match(shown, so_far.here, arm.shoulder, caption, opposite)
        so_far.work = self._imitator.imitate(so_far.match.examples, so_far.match.live)
        so_far.legs = Planner(arm, so_far.here, so_far.match, joints, self._keep_out).plan(
            shown[0].kind, so_far.work
        )
        return so_far.legs

    def report(self) -> str:
        from motorium.plugins.rplusx.report import page

        return page(self._goal, self.thinking)

    def explain(self) -> Mapping[str, str]:
        hits = self.thinking.hits
        if not hits:
            return {"description": "Opening the gripper, and holding still."}
        if self._halted:
            return {"description": "Stopped. Say `continue`, `let go` or a new command."}
        count = f"{len(hits)} clip{'s' * (len(hits) > 1)}"
        plan = {
            "description": f"Copying {count} of a person, which look like: {hits[0].caption}.",
            "clips": "\n".join(
                f"{it.video} {it.start:.1f} to {it.end:.1f} s"
                for it in (hit.clip.facts for hit in hits)
            ),
        }
        if self._driving and self._driver and (work := self.thinking.work):
            start, end = work.path.points[[0, -1]].round(3).tolist()
            plan |= {"path": f"From {start} to {end}.", "leg": self._driver.leg}
        return plan
