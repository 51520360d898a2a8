"""Sessions on a gateway, with the same methods as local ones."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from pydantic import ConfigDict
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from motorium.core import (
    Action,
    Assignment,
    Embodiment,
    InvalidInput,
    NotFound,
    Observation,
    Options,
    Policy,
    Session,
    Unavailable,
    wire,
)
from motorium.services.client.jobs import JobClient
from motorium.services.client.messages import (
    MAX_BODY_BYTES,
    Instruction,
    Readiness,
    SessionInfo,
    SessionRequest,
)


class Client(JobClient):
    """A connection to one gateway. Errors arrive as the exceptions that a local run raises."""

    def open(
        self, policy: str, robot: str | Embodiment, instruction: str, **settings: Any
    ) -> "RemoteSession":
        """Start a session. `settings` are the other fields of `POST /v1/sessions`."""
        fields = {"policy": policy, "robot": robot, "instruction": instruction, **settings}
        request = wire.validate(SessionRequest, fields, "The session")
        return RemoteSession(self, self.ask(SessionInfo, "POST", "/v1/sessions", request))

    def policy(self, name: str) -> "RemotePolicy":
        """A served model, for use with a local control loop."""
        return RemotePolicy(self, name)


class RemoteSession(Session):
    """`act` goes over a websocket, and the rest over HTTP."""

    concurrent = True

    def __init__(self, client: Client, info: SessionInfo) -> None:
        self._client, self.info = client, info
        self._path = f"/v1/sessions/{info.id}"
        self._stream: ClientConnection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def act(self, observation: Observation) -> Action:
        body = wire.encode(wire.validate(Observation, observation, "The Observation"), "msgpack")
        try:
            self._stream = stream = self._stream or self._connect()
            with suppress(ConnectionClosed):  # The server may have said why before it closed.
                stream.send(body)
            reply = stream.recv(self._client.timeout)
        except BaseException as error:
            self._disconnect()  # A late reply must not be taken for the answer to the next call.
            if isinstance(error, OSError | WebSocketException):
                raise self._client.unreachable(error) from None
            raise
        if isinstance(reply, str):
            self._disconnect()
            raise self._client.failure(reply)
        return wire.decode(Action, reply, "msgpack")

    def instruct(self, instruction: str) -> None:
        body = Instruction(instruction=instruction)
        self.info = self._client.ask(SessionInfo, "POST", f"{self._path}/instruct", body)

    def explain(self) -> Mapping[str, str]:
        self.info = self._client.ask(SessionInfo, "GET", self._path)
        return self.info.plan

    def close(self) -> None:
        self._disconnect()
        with suppress(NotFound, Unavailable):  # Then there is nothing left to close.
            self._client.send("DELETE", self._path)

    def _connect(self) -> ClientConnection:
        url = self._client.url
        path = f"{url.path.rstrip('/')}{self._path}/stream"
        address = url.copy_with(scheme=url.scheme.replace("http", "ws"), path=path)
        return connect(
            str(address), compression=None, proxy=None, max_size=MAX_BODY_BYTES, close_timeout=1
        ).__enter__()

    def _disconnect(self) -> None:
        if self._stream:
            self._stream.close()
            self._stream = None


class _ServerOptions(Options):
    """The server knows the policy's options, and checks them."""

    model_config = ConfigDict(extra="allow")


class RemotePolicy(Policy):
    """Gives a served policy's own actions. The caller's control loop converts and limits them."""

    options = _ServerOptions
    is_remote = True

    def __init__(self, client: Client, name: str) -> None:
        models = client.ask(Readiness, "GET", "/readyz").models
        if name not in models:
            raise NotFound.among("policy", name, models)
        self._client, self._name, self.needs = client, name, models[name]

    def open(self, assignment: Assignment) -> RemoteSession:
        if not isinstance(assignment.goal, str):
            raise InvalidInput("A session on a gateway takes an instruction, not a Motion.")
        return self._client.open(
            self._name,
            assignment.embodiment,
            assignment.goal,
            scene=assignment.scene,
            seed=assignment.seed,
            options=dict(assignment.options),
            raw_actions=True,
        )
