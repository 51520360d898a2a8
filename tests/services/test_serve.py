import ipaddress
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from motorium.core import MotoriumError, NotFound, Observation
from motorium.core.errors import Busy
from motorium.services.actors import host
from motorium.services.client import Client
from motorium.services.client.messages import SessionRequest


def running(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("stop", ["ctrl-c", "terminate"])
def test_everything_is_on_loopback_and_stops_with_the_gateway(serving, stop):
    with serving() as (server, _):
        family = psutil.Process(server.pid).children(recursive=True)
        assert any("ModelHost" in " ".join(process.cmdline()) for process in family)
        for process in [psutil.Process(server.pid), *family]:
            for link in process.net_connections("inet"):
                for end in filter(None, (link.laddr, link.raddr)):
                    assert ipaddress.ip_address(end.ip.removeprefix("::ffff:")).is_loopback
        if stop == "ctrl-c":
            os.killpg(server.pid, signal.SIGINT)
        else:
            server.terminate()
        assert server.wait(60) == 0
    assert running(family) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_while_ray_is_starting_leaves_no_process(number):
    command = [sys.executable, "-m", "motorium", "serve", "--port", "0"]
    family = set()
    with psutil.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL) as server:
        while len(family) < 3 and server.poll() is None:
            family |= set(server.children(recursive=True))
            time.sleep(0.01)
        server.send_signal(number)
        while server.poll() is None:
            family |= set(server.children(recursive=True))
            time.sleep(0.01)
        assert server.wait() == 0
    assert running(family) == []


def test_outside_policies_are_hosted_and_a_dead_actor_loses_only_its_own_sessions(
    serving, outside_plugins, dog
):
    observation = Observation(time=0.5, joint_positions=dog.home)
    with serving(env=outside_plugins) as (server, url), Client(url) as client:
        sway, l2r = client.open("sway", dog, "sway"), client.open("l2r", dog, "sit")
        assert sway.act(observation).values[0] == pytest.approx(dog.home + 0.1)
        with pytest.raises(MotoriumError, match="no_such_module"):
            client.open("broken", dog, "sit")

        family = psutil.Process(server.pid).children(recursive=True)
        actors = [process for process in family if "ModelHost" in " ".join(process.cmdline())]
        (planner,) = (actor for actor in actors if "llvmlite" in str(actor.memory_maps()))
        planner.kill()
        for _ in range(300):
            with pytest.raises(MotoriumError) as failure:
                l2r.explain()
            if isinstance(failure.value, NotFound):
                break
            time.sleep(0.1)
        assert "restarted" in str(failure.value)
        assert "torso" in client.open("l2r", dog, "sit").explain()["description"]
        assert sway.act(observation).names == dog.joint_names
        sway.close()


def test_serve_refuses_a_public_address_a_taken_port_and_bad_settings(motorium, gateway):
    assert "loopback" in motorium("serve", "--host", "0.0.0.0", code=2).stderr
    assert "--port" in motorium("serve", "--port", gateway.rpartition(":")[2], code=2).stderr
    assert "l2r" in motorium("serve", "--model", "nope", code=2).stderr
    assert "planner" in motorium("serve", "--port", 0, "l2r.controller.planner=x", code=2).stderr


def test_idle_sessions_make_room_for_new_ones(dog, monkeypatch):
    from motorium.core import Scene

    monkeypatch.setattr(host, "MAX_SESSIONS", 1)
    model = host.ModelHost("l2r", [], os.environ["HOME"])
    opening = (SessionRequest(policy="l2r", robot=dog, instruction="sit"), dog, Scene(), "")
    first = model.open(*opening)
    with pytest.raises(Busy):
        model.open(*opening)
    monkeypatch.setattr(host, "IDLE_SECONDS", 0)
    assert model.open(*opening).id != first.id
    with pytest.raises(NotFound):
        model.describe(first.id)
