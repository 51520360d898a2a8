"""What an evaluation found."""

from collections.abc import Sequence
from typing import Self

from motorium.core.fields import Record


class Outcome(Record):
    """One episode."""

    task: str
    seed: int
    instructions: tuple[str, ...]
    success: bool
    error: str | None = None
    """The refusal or safety stop that ended it, if one did."""


class Score(Record):
    success_rate: float
    successes: int
    episodes: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        successes = sum(outcome.success for outcome in outcomes)
        count = len(outcomes)
        return Score(success_rate=successes / count, successes=successes, episodes=count)


class Report(Score):
    policy: str
    suite: str
    robot: str
    tasks: dict[str, Score]
    failures: tuple[Outcome, ...]

    @classmethod
    def gather(cls, policy: str, suite: str, robot: str, outcomes: Sequence[Outcome]) -> Self:
        tasks = dict.fromkeys(outcome.task for outcome in outcomes)
        return cls(
            **dict(Score.of(outcomes)),
            policy=policy,
            suite=suite,
            robot=robot,
            tasks={task: Score.of([o for o in outcomes if o.task == task]) for task in tasks},
            failures=tuple(outcome for outcome in outcomes if not outcome.success),
        )
