"""Sessions on a gateway, with the same methods as local ones."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ConfigDict, ValidationError
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from motorium.core import (
    Action,
    Assignment,
    Brief,
    Embodiment,
    InvalidInput,
    MotoriumError,
    NotFound,
    Observation,
    Options,
    Policy,
    Session,
    Unavailable,
    wire,
)
from motorium.services.client.messages import (
    MAX_BODY_BYTES,
    DesignRequest,
    Instruction,
    Job,
    Problem,
    Readiness,
    SessionInfo,
    SessionRequest,
)


class Client:
    """A connection to one gateway. Errors arrive as the exceptions that a local run raises."""

    def __init__(self, url: str = "http://127.0.0.1:8000", timeout: float = 120.0) -> None:
        try:
            self.url = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL as error:
            raise InvalidInput(f"{url} is not a URL: {error}.") from None
        if self.url.scheme not in ("http", "https") or not self.url.host:
            raise InvalidInput(f"{url} is not an HTTP URL, like http://127.0.0.1:8000.")
        self.timeout = timeout
        # A robot's link to its gateway is direct, whatever proxy the shell names.
        self._http = httpx.Client(base_url=self.url, timeout=timeout, trust_env=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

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

    def design(self, brief: Brief, designer: str = "codesign") -> Job:
        """Start a job."""
        if brief.function:
            raise InvalidInput("A gateway runs no reward function. Design in this process.")
        fields = {name: value for name, value in brief if name != "function"}
        request = wire.validate(DesignRequest, fields | {"designer": designer}, "The request")
        return self.ask(Job, "POST", "/v1/designs", request)

    def job(self, key: str) -> Job:
        return self.ask(Job, "GET", f"/v1/jobs/{quote(key, safe='')}")

    def cancel(self, key: str) -> Job:
        return self.ask(Job, "DELETE", f"/v1/jobs/{quote(key, safe='')}")

    def files(self, job: Job) -> dict[str, bytes]:
        """The files of a job that is done, or the error of one that failed."""
        if job.state != "done":
            raise job.error.error() if job.error else Unavailable(f"The job is {job.state}.")
        path = f"/v1/jobs/{job.id}/files"
        return {name: self.send("GET", f"{path}/{quote(name)}") for name in job.files}

    def send(self, method: str, path: str, body: BaseModel | None = None) -> bytes:
        """The JSON body of the reply to a request."""
        content = wire.encode(body, "msgpack") if body else None
        headers = {"content-type": wire.MEDIA_TYPES["msgpack"], "accept": wire.MEDIA_TYPES["json"]}
        try:
            reply = self._http.request(method, path, content=content, headers=headers)
        except httpx.HTTPError as error:
            raise self.unreachable(error) from None
        if not reply.is_success:
            raise self.failure(reply.content)
        return reply.content

    def ask(
        self, kind: type[wire.RecordT], method: str, path: str, body: BaseModel | None = None
    ) -> wire.RecordT:
        """The reply to a request, as a record."""
        content = self.send(method, path, body)
        try:
            return kind.model_validate_json(content)
        except ValidationError:
            raise self.failure(content) from None

    def unreachable(self, error: Exception) -> Unavailable:
        return Unavailable(
            f"No answer from the gateway at {self.url} ({str(error) or type(error).__name__}). "
            "Check the address, and that `motorium serve` is running."
        )

    def failure(self, content: str | bytes) -> MotoriumError:
        try:
            return Problem.model_validate_json(content).error()
        except ValidationError:
            return Unavailable(f"The server at {self.url} does not answer like a Motorium gateway.")


class RemoteSession(Session):
    """`act` goes over a websocket, and the rest over HTTP."""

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
