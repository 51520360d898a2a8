"""Instructions that arrive one after another while a robot runs."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future

from motorium.core import MotoriumError, Refused, SafetyStop, Session
from motorium.core.background import in_background
from motorium.core.control.loop import ControlLoop, Step
from motorium.core.policy import check_instruction

ENDINGS = ("quit", "exit")

_FRESH = 2
"""The answer that may have been under way when an instruction came says nothing about it."""


class Conversation:
    """On the clock a line takes effect at once. In lock-step it waits until the last is done."""

    def __init__(self, session: Session, lines: Iterator[str], tell: Callable[[str], None]) -> None:
        self._session, self._tell = session, tell
        self._lines = filter(lambda line: line and not line.startswith("#"), map(str.strip, lines))
        self._next: Future[str | None] | None = None
        self._hearing: list[Future[str]] = []
        self._answers, self._begun, self._done, self._ended = 0, False, False, False
        self.over = self.gave_up = False
        self.refusals = 0

    def step(self, loop: ControlLoop, lockstep: bool) -> Step:
        """One control period, and whatever there is to hear or tell after it."""
        step = self._step(loop)
        self._answers += step.latency is not None
        if self._answers and not self._begun:
            self._begun = True
            self._tell(self._account() + "\nSay what to do next, `stop`, or `quit`.")
        if step.action.done and self._answers >= _FRESH and not (self._done or self._hearing):
            self._done = True
            self._tell("Done.")
        for heard in [future for future in self._hearing if future.done()]:
            self._hearing.remove(heard)
            loop.ask_now()
            self._report(heard.result)
        if lockstep and self._done:
            self._take(next(self._lines, None), loop, wait=True)
        elif not (lockstep or self._ended):
            self._next = self._next or in_background(next, self._lines, None)
            if self._next.done():
                line, self._next = self._next.result(), None
                self._take(line, loop, wait=not getattr(self._session, "concurrent", False))
        self.over |= self._ended and self._done and not self._hearing
        return step

    def _step(self, loop: ControlLoop) -> Step:
        """A policy that gives up on an instruction is still there for the next."""
        try:
            return loop.step()
        except Refused as error:
            if not self._begun:
                raise
            self._tell(str(error))
            self._done = self.gave_up = True
            self.refusals += 1
            return loop.step()

    def _take(self, line: str | None, loop: ControlLoop, wait: bool) -> None:
        if line is None:
            self._ended = True
        elif line.lower().rstrip(".!") in ENDINGS:
            self.over = True
        elif wait:
            self._report(lambda: self._hear(loop.instruct, line))
        else:
            self._hearing.append(in_background(self._hear, self._session.instruct, line))

    def _hear(self, instruct: Callable[[str], None], line: str) -> str:
        check_instruction(line)
        instruct(line)
        return f"> {line}\n{self._account()}"

    def _report(self, account: Callable[[], str]) -> None:
        try:
            self._tell(account())
            self._answers, self._done, self.gave_up = 0, False, False
        except SafetyStop:
            raise
        except MotoriumError as error:
            self.refusals += 1
            self._tell(str(error))

    def _account(self) -> str:
        plan = self._session.explain()
        return (
            f"Saved as {plan['saved']}."
            if "saved" in plan
            else plan.get("description", "").rstrip()
        )
