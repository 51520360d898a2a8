import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import hypothesis
import pytest

from motorium.core import Assignment, RobotSetup, open_session
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.core.physics.embody import load_embodiment
from motorium.hardware.sim.suites.gauge import Gauge
from motorium.hardware.sim.suites.quadruped_tasks import History
from motorium.services.catalogue import open_robot

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

MOTORIUM = [sys.executable, "-m", "motorium"]

ARM = """
<mujoco>
  <compiler angle="radian"/>
  <default>
    <joint range="-2.5 2.5" armature="0.05"/>
    <geom type="capsule" size="0.02" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <body pos="0 0 0.1"><joint name="pan"/><geom fromto="0 0 0 0 0 0.1"/>
      <body pos="0 0 0.1"><joint name="lift" axis="0 1 0"/><geom fromto="0 0 0 0 0 0.3"/>
        <body pos="0 0 0.3"><joint name="elbow" axis="0 1 0"/><geom fromto="0 0 0 0 0 0.3"/>
          <body pos="0 0 0.3"><joint name="twist"/><geom fromto="0 0 0 0 0 0.05"/>
            <body pos="0 0 0.05"><joint name="bend" axis="0 1 0"/><geom fromto="0 0 0 0 0 0.05"/>
              <body pos="0 0 0.05"><joint name="roll"/><geom fromto="0 0 0 0 0 0.05"/>
                <site name="tool" pos="0 0 0.05"/>
  </body></body></body></body></body></body>
  </worldbody>
  <keyframe><key name="home" qpos="0 0.4 1.2 0 1 0"/></keyframe>
</mujoco>
"""


def _inertial(mass, size, z=0.0):
    i = mass * size**2 / 12
    return f"""<inertial><origin xyz="0 0 {z}"/><mass value="{mass}"/>
        <inertia ixx="{i}" iyy="{i}" izz="{i / 2}" ixy="0" ixz="0" iyz="0"/></inertial>"""


def _urdf_leg(name, x, y, k):
    def joint(part, parent, xyz, axis, lower, upper):
        return f"""<joint name="{name}_{part}_joint" type="revolute"><origin xyz="{xyz}"/>
            <parent link="{parent}"/><child link="{name}_{part}"/><axis xyz="{axis}"/>
            <limit lower="{lower}" upper="{upper}" effort="{25 * k**4}" velocity="{24 / k**0.5}"/>
            </joint>"""

    bone = f"""<collision><origin xyz="0 0 {-0.08 * k}"/>
        <geometry><box size="{0.02 * k} {0.02 * k} {0.15 * k}"/></geometry></collision>"""
    return f"""
        <link name="{name}_a">{_inertial(0.5 * k**3, 0.1 * k)}</link>
        <link name="{name}_b">{_inertial(0.8 * k**3, 0.2 * k, -0.04 * k)}{bone}</link>
        <link name="{name}_c">{_inertial(0.2 * k**3, 0.2 * k, -0.1 * k)}{bone}</link>
        <link name="{name}_d"><collision><geometry><sphere radius="{0.02 * k}"/></geometry>
            </collision>{_inertial(0.02 * k**3, 0.03 * k)}</link>
        {joint("a", "trunk", f"{0.19 * k * x} {0.05 * k * y} 0", "1 0 0", -1, 1)}
        {joint("b", f"{name}_a", f"0 {0.08 * k * y} 0", "0 1 0", -1.5, 4)}
        {joint("c", f"{name}_b", f"0 0 {-0.2 * k}", "0 1 0", -2.7, -0.3)}
        <joint name="{name}_ankle" type="fixed"><origin xyz="0 0 {-0.2 * k}"/>
            <parent link="{name}_c"/><child link="{name}_d"/></joint>"""


@pytest.fixture
def write_urdf(tmp_path):
    """Writes a quadruped of any size, whose trunk may be turned within its root link."""

    def write(size=1.0, rpy="0 0 0", legs=("p", "q", "r", "s"), extra="", name="dog.urdf"):
        corners = zip(legs, (1, 1, -1, -1), (1, -1, 1, -1), strict=True)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"""<?xml version="1.0"?>
            <robot name="dog"><link name="root"/>
            <joint name="mount" type="fixed"><origin rpy="{rpy}"/>
                <parent link="root"/><child link="trunk"/></joint>
            <link name="trunk">{_inertial(6 * size**3, 0.35 * size)}{extra}<collision><geometry>
                <box size="{0.36 * size} {0.1 * size} {0.1 * size}"/></geometry></collision></link>
            {"".join(_urdf_leg(*corner, size) for corner in corners)}</robot>""")
        return path

    return write


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    os.environ["MOTORIUM_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def published():
    if not os.environ.get("MOTORIUM_TEST_DATA"):
        pytest.skip("MOTORIUM_TEST_DATA does not name a folder of published robots and datasets")
    return Path(os.environ["MOTORIUM_TEST_DATA"])


@pytest.fixture(scope="session")
def published_robots(published):
    return published / "robots"


@pytest.fixture(scope="session")
def rt1():
    return load_policy("rt1")


@pytest.fixture
def chat_endpoint():
    """A stand-in for an OpenAI-compatible server, which gives its `replies` in turn.

    One is text, a status, a whole body, (status, headers, body), or a function that gives one.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.requests.append((self.path, dict(self.headers), body))
            reply = server.replies.pop(0)
            reply = reply() if callable(reply) else reply
            status, headers, reply = reply if isinstance(reply, tuple) else (200, {}, reply)
            completion = {"choices": [{"message": {"content": reply}}]}
            body = json.dumps(reply if isinstance(reply, dict) else completion, default=str)
            with suppress(ConnectionError):
                self.send_response(reply if isinstance(reply, int) else status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(reply if isinstance(reply, bytes) else body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def dog():
    return open_robot("sim/quadruped").embodiment


@pytest.fixture(scope="session")
def arm_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("arm") / "arm.xml"
    path.write_text(ARM)
    return path


@pytest.fixture(scope="session")
def arm(arm_file):
    return load_embodiment(arm_file)


@pytest.fixture(scope="session")
def l2r():
    return load_policy("l2r")


@pytest.fixture
def perform(l2r):
    """Has L2R drive a simulation, until done or for a time, and gives the simulator's readings."""

    def run(
        instruction, robot="sim/quadruped", seconds=None, each_step=None, scene=None, **options
    ):
        robot = open_robot(str(robot), RobotSetup(scene=scene))
        robot.connect()
        gauge = Gauge(robot)
        readings = [gauge.read()]
        session = open_session(
            "l2r", l2r, Assignment(robot.embodiment, instruction, robot.scene, options=options)
        )
        with ControlLoop(robot, session, l2r.needs) as loop:
            for index in range(round(50 * (seconds or 30))):
                if each_step:
                    each_step(index, robot, loop)
                done = loop.step().action.done
                readings.append(gauge.read())
                if done and not seconds:
                    break
        return History(readings, gauge.leg)

    return run


@pytest.fixture
def motorium(tmp_path):
    """Runs the command in a scratch folder."""

    def run(*arguments, code=0, env=None):
        command = [*MOTORIUM, *map(str, arguments)]
        env = os.environ | (env or {})
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=env)
        assert result.returncode == code, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@contextmanager
def _serving(*arguments, env=None):
    command = [*MOTORIUM, "serve", "--port", "0", *arguments]
    env = os.environ | (env or {})
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True, env=env
    ) as server:
        try:
            yield server, re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def gateway(private_home):
    with _serving() as (_, url):
        yield url


@pytest.fixture
def outside_plugins(tmp_path):
    """The environment in which a sound policy, a broken one and a design space are installed."""
    site = tmp_path / "site"
    (site / "outside-1.0.dist-info").mkdir(parents=True)
    (site / "outside-1.0.dist-info/METADATA").write_text("Name: outside\nVersion: 1.0\n")
    (site / "outside-1.0.dist-info/entry_points.txt").write_text(
        "[motorium.policies]\nsway = sway_policy:Sway\nbroken = no_such_module:Policy\n"
        "[motorium.design_spaces]\nrail = rail_space:RAIL\n"
    )
    for name in ("sway_policy.py", "rail_space.py"):
        (site / name).write_text((Path(__file__).parents[1] / "examples" / name).read_text())
    return {"PYTHONPATH": str(site)}
