"""The routes under /v1/sessions."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response, WebSocket, WebSocketDisconnect
from starlette.status import WS_1008_POLICY_VIOLATION

from motorium.core import Action, Embodiment, MotoriumError, Observation, Scene, wire
from motorium.services import catalogue
from motorium.services.actors.models import Models
from motorium.services.client.messages import (
    MAX_SESSION_BYTES,
    Instruction,
    Problem,
    SessionInfo,
    SessionRequest,
)
from motorium.services.gateway.bodies import given_encoding, read_body, reply, wanted_encoding
from motorium.services.gateway.openapi import PROBLEMS, documented
from motorium.services.jobs.robots import embodiment_of


def _resolve(body: bytes, encoding: wire.Encoding) -> tuple[SessionRequest, Embodiment, Scene]:
    request = wire.decode(SessionRequest, body, encoding)
    robot, scene = embodiment_of(request.robot), request.scene
    if isinstance(scene, str):
        scene = catalogue.named_scene(scene, robot, request.seed)
    return request, robot, scene


def session_routes(models: Models) -> APIRouter:
    router = APIRouter(prefix="/v1/sessions", tags=["sessions"], responses=PROBLEMS)

    @router.post("", **documented(SessionRequest, SessionInfo, 201))
    async def open_session(request: Request) -> Response:
        """Start a policy on a robot. An instruction that the policy refuses opens nothing."""
        encoding, body = given_encoding(request), await read_body(request, MAX_SESSION_BYTES)
        # Reading a model takes long enough to delay other robots' actions.
        asked, robot, scene = await asyncio.to_thread(_resolve, body, encoding)
        model = models.named(asked.policy)
        needs = await model.load()
        catalogue.require_fit(model.name, needs, robot)
        info = await model.call("aside", "open", asked, robot, scene, model.tag)
        return reply(request, info, 201, location=f"{router.prefix}/{info.id}")

    @router.post("/{id}/act", **documented(Observation, Action))
    async def act(id: str, request: Request) -> Response:
        """Answer an observation with a chunk of actions, within the robot's limits.

        For a control loop, the websocket at `/v1/sessions/{id}/stream` does the same with less
        delay: JSON in text frames, or msgpack in binary frames.
        """
        model, given, wanted = (
            models.of_session(id),
            given_encoding(request),
            wanted_encoding(request),
        )
        action = await model.act((id, await read_body(request), given, wanted))
        return Response(action, media_type=wire.MEDIA_TYPES[wanted])

    @router.post("/{id}/instruct", **documented(Instruction, SessionInfo))
    async def instruct(id: str, request: Request) -> Response:
        """Correct or change the instruction. After a refusal the old one stands."""
        model, encoding = models.of_session(id), given_encoding(request)
        said = wire.decode(Instruction, await read_body(request), encoding)
        return reply(request, await model.call("aside", "instruct", id, said.instruction))

    @router.get("/{id}", **documented(gives=SessionInfo))
    async def read_session(id: str, request: Request) -> Response:
        """Read the session and its plan."""
        return reply(request, await models.of_session(id).call("describe", id))

    @router.delete("/{id}", status_code=204)
    async def close_session(id: str) -> None:
        """Close the session."""
        await models.of_session(id).call("close", id)

    @router.websocket("/{id}/stream")
    async def stream(id: str, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                await models.of_session(id).call("describe", id)
            except MotoriumError as error:
                await socket.send_text(Problem.of_error(error).model_dump_json())
                await socket.close(WS_1008_POLICY_VIOLATION)
                return
            while (frame := await socket.receive())["type"] == "websocket.receive":
                text = frame.get("text")
                body = frame["bytes"] if text is None else text.encode()
                encoding: wire.Encoding = "msgpack" if text is None else "json"
                try:
                    action = await models.of_session(id).act((id, body, encoding, encoding))
                except MotoriumError as error:
                    await socket.send_text(Problem.of_error(error).model_dump_json())
                else:
                    await (
                        socket.send_bytes(action)
                        if text is None
                        else socket.send_text(action.decode())
                    )

    return router
