"""The time of one `act`, in-process and through each of the gateway's transports."""

import time
from contextlib import closing

import httpx
import numpy as np
from common import gateway

from motorium.core import Action, Assignment, open_session, wire
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.services.catalogue import open_robot
from motorium.services.client import Client


def _median_ms(act, observations):
    times = []
    for observation in observations:
        start = time.perf_counter()
        act(observation)
        times.append(time.perf_counter() - start)
    return f"{np.median(times) * 1e3:.1f} ms"


def round_trips():
    robot, policy = open_robot("sim/quadruped"), load_policy("l2r")
    robot.connect()
    trot = Assignment(robot.embodiment, "trot")
    with ControlLoop(robot, open_session("l2r", policy, trot), policy.needs) as loop:
        observations = [
            policy.needs.of(robot.embodiment).select(loop.step().observation) for _ in range(500)
        ]
    yield "in-process", _median_ms(open_session("l2r", policy, trot).act, observations)

    start = time.perf_counter()
    with gateway() as url, Client(url) as client, httpx.Client(trust_env=False) as http:
        yield "motorium serve, until ready", f"{time.perf_counter() - start:.1f} s"
        with closing(client.policy("l2r").open(trot)) as session:
            yield "websocket, msgpack, raw actions", _median_ms(session.act, observations)
        with client.open("l2r", "sim/quadruped", "trot") as session:
            yield "websocket, msgpack", _median_ms(session.act, observations)
        for encoding, media_type in wire.MEDIA_TYPES.items():
            with client.open("l2r", "sim/quadruped", "trot") as session:

                def act(observation, encoding=encoding, media_type=media_type, key=session.info.id):
                    reply = http.post(
                        f"{url}/v1/sessions/{key}/act",
                        content=wire.encode(observation, encoding),
                        headers={"content-type": media_type},
                    )
                    return wire.decode(Action, reply.content, encoding)

                yield f"HTTP, {encoding}", _median_ms(act, observations)
