import pytest

from motorium.core import (
    Assignment,
    Incompatible,
    InvalidInput,
    Needs,
    Observation,
    Policy,
    Scene,
    open_session,
)
from motorium.core.configuration import arguments, load_policy
from motorium.core.data.files import home
from motorium.plugins.l2r.policy import LanguageToRewards


class Echo(Policy):
    needs = Needs(observation=("joint_positions",))

    def open(self, assignment):
        return assignment


def test_a_policy_sees_only_what_it_declared(dog):
    seen = Echo.needs.select(Observation(time=1, joint_positions=[1], base_velocity=[0] * 6))
    assert seen.model_dump(exclude_none=True) == {"time": 1, "joint_positions": [1]}
    scene = Scene(objects={"ball": {"shape": "sphere", "size": [0.1], "mass": 1}})
    assert open_session("echo", Echo(), Assignment(dog, "go", scene)).scene.objects == {}


def test_a_policy_that_does_not_fit_is_refused(l2r, arm):
    toolless = arm.model_copy(update={"end_effectors": ()})
    with pytest.raises(Incompatible, match=r"l2r needs a legged base.*or else.*tool"):
        open_session("l2r", l2r, Assignment(toolless, "sit"))


def test_overrides_are_composed_and_validated():
    settings = arguments(LanguageToRewards, ["controller.ilqg.horizon=0.6"])["controller"]
    assert settings.ilqg.horizon == 0.6
    with pytest.raises(InvalidInput, match=r"controller\.ilqg\.horizon"):
        arguments(LanguageToRewards, ["controller.ilqg.horizon=-1"])
    with pytest.raises(InvalidInput, match="horizn"):
        arguments(LanguageToRewards, ["controller.ilqg.horizn=1"])


def test_a_saved_configuration_is_a_model(dog):
    (home() / "models").mkdir(exist_ok=True)
    saved = "plugin: l2r\noverrides: [controller.ilqg.horizon=0.6]\n"
    (home() / "models/patient.yaml").write_text(saved)
    session = open_session("patient", load_policy("patient"), Assignment(dog, "sit"))
    action = session.act(Observation(time=0))
    assert action.duration == pytest.approx(0.6)
