"""One model and its sessions. It runs inside an actor and knows nothing of Ray."""

import itertools
import os
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from motorium.core import (
    Action,
    Assignment,
    Embodiment,
    Incompatible,
    MotoriumError,
    Needs,
    NotFound,
    Observation,
    Policy,
    Scene,
    Session,
    Unavailable,
    open_session,
    wire,
)
from motorium.core.background import in_background
from motorium.core.configuration import load_policy
from motorium.core.control.conversion import Converter
from motorium.core.control.safety import Safety
from motorium.core.errors import Busy, caught
from motorium.core.policy import check_instruction, command_space
from motorium.services.client.messages import SessionInfo, SessionRequest
from motorium.services.perceiving import act_together, perceiving

MAX_SESSIONS = 256
IDLE_SECONDS = 600.0
MAX_WAITING = 256
"""Slow calls that may be under way at once."""
_QUICK = 0.005
"""Seconds for which a call may hold up the other sessions."""

Turn = tuple[str, bytes, wire.Encoding, wire.Encoding]
"""A session's id, its observation, and the encodings of that and of the reply."""


@dataclass(frozen=True)
class Ticket:
    """Stands for a call that goes on in a thread. `ModelHost.collect` gives its result."""

    number: int


@dataclass
class _Hosted:
    session: Session
    robot: Embodiment
    needs: Needs
    info: SessionInfo
    limits: tuple[Converter, Safety] | None
    used: float = field(default_factory=time.monotonic)

    def reply(self, action: Action, observation: Observation, wanted: wire.Encoding) -> bytes:
        if self.limits:
            converter, safety = self.limits
            action = converter.convert(action, observation, safety.held(observation))
            action = safety.limit(action, observation)
        return wire.encode(action, wanted)


class ModelHost:
    """Observations and actions stay encoded outside, so the gateway never parses them."""

    def __init__(self, name: str, overrides: Sequence[str], home: str) -> None:
        os.environ["HOME"] = home  # Ray starts actors in a private one, which has no caches.
        self._name = name
        self._sessions: dict[str, _Hosted] = {}
        self._waiting: dict[Ticket, tuple[float, Future[Any]]] = {}
        self._tickets = map(Ticket, itertools.count())
        self._loaded: Policy | MotoriumError
        try:
            self._loaded = load_policy(name, overrides)
        except MotoriumError as error:  # Raised here, it would have Ray restart the actor for ever.
            self._loaded = error
        except Exception as error:
            self._loaded = Unavailable(f"{name} fails to load ({type(error).__name__}: {error}).")

    @property
    def _policy(self) -> Policy:
        if isinstance(self._loaded, MotoriumError):
            raise self._loaded
        return self._loaded

    def needs(self) -> Needs:
        return self._policy.needs

    def aside(self, method: str, *arguments: object) -> Any:
        """Call a method that may take long, while the other sessions act."""
        if not getattr(self._policy, "concurrent", False):
            return getattr(self, method)(*arguments)
        now = time.monotonic()
        self._waiting = {key: it for key, it in self._waiting.items() if now - it[0] < IDLE_SECONDS}
        if sum(not future.done() for _, future in self._waiting.values()) >= MAX_WAITING:
            raise Busy(f"{self._name} is busy with {MAX_WAITING} slow calls. Try again soon.")
        ticket = next(self._tickets)
        self._waiting[ticket] = now, in_background(getattr(self, method), *arguments)
        return self.collect(ticket)

    def collect(self, ticket: Ticket) -> Any:
        """The result, or the ticket again."""
        if ticket not in self._waiting:
            raise Unavailable(f"{self._name} restarted or took too long. Send the request again.")
        future = self._waiting[ticket][1]
        if not wait([future], _QUICK).done:
            return ticket
        del self._waiting[ticket]
        return future.result()

    def open(
        self, request: SessionRequest, robot: Embodiment, scene: Scene, tag: str
    ) -> SessionInfo:
        """Open a session whose id starts with `tag`."""
        for key, hosted in list(self._sessions.items()):
            if time.monotonic() - hosted.used > IDLE_SECONDS:
                with suppress(KeyError):  # Another thread may have come first.
                    self._sessions.pop(key).session.close()
        if len(self._sessions) >= MAX_SESSIONS:
            raise Busy(f"{self._name} has {MAX_SESSIONS} sessions open. Close one, or try later.")
        policy = perceiving(self._policy, robot, scene)
        needs = shown = policy.needs.of(robot)
        paced = robot.model_copy(
            update={"control_rate": request.control_rate or robot.control_rate}
        )
        spaces = (request.action_space,) if request.action_space else robot.action_spaces
        served = paced.model_copy(update={"action_spaces": spaces})
        space = (
            needs.action_space if request.raw_actions else command_space(needs.action_space, served)
        )
        if space is None and request.action_space:
            raise Incompatible(
                f"{self._name}'s {needs.action_space} cannot become {request.action_space}."
            )
        limits = None if request.raw_actions else (Converter(served), Safety(served, scene))
        assignment = Assignment(paced, request.instruction, scene, request.seed, request.options)
        session = open_session(self._name, policy, assignment)
        if not request.raw_actions and "joint_positions" not in needs.observation:
            needs = needs.model_copy(
                update={"observation": (*needs.observation, "joint_positions")}
            )
        info = SessionInfo(
            id=tag + secrets.token_hex(16),
            policy=self._name,
            robot=robot.name,
            joint_names=robot.joint_names,
            needs=needs,
            action_space=space or needs.action_space,
            control_rate=served.control_rate,
            plan={},
        )
        self._sessions[info.id] = _Hosted(session, robot, shown, info, limits)
        return self.describe(info.id)

    def batches(self) -> bool:
        """Whether the policy answers several sessions quicker together than in turn."""
        method = getattr(type(self._policy), "act_together", Policy.act_together)
        return method is not Policy.act_together

    def act(self, key: str, body: bytes, given: wire.Encoding, wanted: wire.Encoding) -> Any:
        """The encoded action, or a ticket for it."""
        if getattr(self._find(key).session, "unhurried", False):
            return self.aside("_act", key, body, given, wanted)
        return self._act(key, body, given, wanted)

    def _act(self, key: str, body: bytes, given: wire.Encoding, wanted: wire.Encoding) -> bytes:
        hosted, observation, shown = self._read(key, body, given)
        return hosted.reply(hosted.session.act(shown), observation, wanted)

    def act_together(self, turns: Sequence[Turn]) -> list[bytes | MotoriumError]:
        """`act` for several sessions, each once. A fault in one is that one's result."""
        read = [caught(self._read, *turn[:3]) for turn in turns]
        sound = [(item[0].session, item[2]) for item in read if isinstance(item, tuple)]
        actions = iter(act_together(self._policy, sound))
        return [
            caught(item[0].reply, next(actions), item[1], turn[3])
            if isinstance(item, tuple)
            else item
            for item, turn in zip(read, turns, strict=True)
        ]

    def _read(
        self, key: str, body: bytes, given: wire.Encoding
    ) -> tuple[_Hosted, Observation, Observation]:
        """The session, the observation, and the part of it that the policy may see."""
        hosted, observation = self._find(key), wire.decode(Observation, body, given)
        observation.check_fits(hosted.robot)
        return hosted, observation, hosted.needs.select(observation)

    def instruct(self, key: str, instruction: str) -> SessionInfo:
        session = self._find(key).session
        check_instruction(instruction)
        session.instruct(instruction)
        return self.describe(key)

    def describe(self, key: str) -> SessionInfo:
        hosted = self._find(key)
        return hosted.info.model_copy(update={"plan": dict(hosted.session.explain())})

    def close(self, key: str) -> None:
        session = self._find(key).session
        del self._sessions[key]
        session.close()

    def _find(self, key: str) -> _Hosted:
        if key not in self._sessions:
            raise unknown_session(key)
        hosted = self._sessions[key]
        hosted.used = time.monotonic()
        return hosted


def unknown_session(key: str) -> NotFound:
    return NotFound(
        f"There is no session {key[:80]!r}. It was closed, sat idle for {IDLE_SECONDS:g} s, or was "
        "lost when its model restarted. Open a new one with POST /v1/sessions."
    )
