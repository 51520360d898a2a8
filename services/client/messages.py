"""The bodies of the HTTP API, shared by the gateway and its client."""

from http import HTTPStatus
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, JsonValue, Tag, field_validator

from motorium.core import (
    ActionSpace,
    Brief,
    Embodiment,
    Motion,
    MotoriumError,
    Needs,
    Scene,
    errors,
    wire,
)
from motorium.core.data.artifacts import ArtifactKind, ArtifactName
from motorium.core.designer import FileName, InnerPath, Terms
from motorium.core.embodiment import BaseKind, ControlRate
from motorium.core.fields import Name, Pose, Record, Vector

MAX_SESSION_BYTES = 128 << 20
"""A request to open a session may carry a robot's meshes."""
MAX_BODY_BYTES = 32 << 20
MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES = 64 << 30, 500_000
"""For one call of a served command."""
MAX_JOB_SECONDS = 3600

_ERROR_TYPE = "urn:motorium:error:"


def _name_or_whole(value: Any) -> str:
    return "name" if isinstance(value, str) else "description"


_Named = Annotated[Name, Tag("name")]
RobotOrName = Annotated[
    _Named | Annotated[Embodiment, Tag("description")], Discriminator(_name_or_whole)
]
SceneOrName = Annotated[
    _Named | Annotated[Scene, Tag("description")], Discriminator(_name_or_whole)
]


class Reply(Record):
    """A newer server may say more than this client knows of."""

    model_config = ConfigDict(extra="ignore")


class SessionRequest(Record):
    """Starts a policy on one robot."""

    policy: Name
    robot: RobotOrName
    """A name from `GET /v1/robots`, a stored design's name, or an Embodiment."""
    instruction: str
    scene: SceneOrName = "floor"
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    options: dict[Name, JsonValue] = Field(default_factory=dict)
    """The policy's own settings for this session."""
    action_space: ActionSpace | None = None
    """The joint space to convert actions to, if not the robot's own."""
    control_rate: ControlRate | None = None
    """The rate in Hz to resample actions to, if not the robot's own."""
    raw_actions: bool = False
    """Leave conversion and limits to the client's own control loop."""


class SessionInfo(Reply):
    """An open session, and what its actions will be like."""

    id: str
    policy: str
    robot: str
    joint_names: tuple[str, ...]
    """The order of the joints in observations."""
    needs: Needs
    action_space: ActionSpace
    control_rate: float
    plan: dict[str, str]
    """The policy's account of what it is doing."""


class Instruction(Record):
    """A correction or a new goal."""

    instruction: str


class RobotInfo(Reply):
    """A robot that sessions can name."""

    name: str
    base: BaseKind
    joint_names: tuple[str, ...]
    end_effectors: tuple[str, ...]
    home: Vector
    home_base_pose: Pose
    control_rate: float


class Health(Reply):
    status: Literal["ok"] = "ok"


class Readiness(Reply):
    models: dict[str, Needs]
    """The models that are loaded, and what each needs of a robot."""


class Problem(BaseModel):
    """An error, as RFC 9457 lays it out."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str

    @classmethod
    def of_status(cls, status: int, detail: str) -> Self:
        return cls(title=HTTPStatus(status).phrase, status=status, detail=detail)

    @classmethod
    def of_error(cls, error: MotoriumError) -> Self:
        family = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
        problem = cls.of_status(error.http_status, str(error))
        return problem.model_copy(update={"type": _ERROR_TYPE + family.__name__})

    def error(self) -> MotoriumError:
        """The exception that the server met."""
        kind = getattr(errors, self.type.removeprefix(_ERROR_TYPE), None)
        if isinstance(kind, type) and issubclass(kind, MotoriumError):
            return kind(self.detail)
        return errors.Unavailable(f"The server answered {self.status}: {self.detail}")


class DesignRequest(Record):
    """Starts a job that designs a robot."""

    motions: dict[FileName, Motion]
    """By name. A list will do, and its motions are then named motion_1 and so on."""
    space: Name | None = None
    robot: RobotOrName | None = None
    """In place of a space, an arm to mount, given as for a session."""
    limits: dict[Name, JsonValue] = Field(default_factory=dict)
    reward: Terms = Field(default_factory=dict)
    """Weights by term, or text such as `torque,mass=0.02`."""
    seconds: Annotated[float, Field(gt=0, le=MAX_JOB_SECONDS)] | None = None
    seed: int = 0
    notes: tuple[str, ...] = ()
    designer: Name = "codesign"
    save_as: ArtifactName | None = None
    """A new name under which the gateway keeps the design, for later requests to use as a robot."""

    @field_validator("motions", mode="before")
    @classmethod
    def _named(cls, motions: Any) -> Any:
        if isinstance(motions, list):
            return {f"motion_{number}": each for number, each in enumerate(motions, 1)}
        return motions

    def brief(self) -> Brief:
        fields = {name: value for name, value in self if name not in ("designer", "save_as")}
        return wire.validate(Brief, fields, "The request")


class ArtifactInfo(Reply):
    """A folder that requests can name."""

    name: str
    kind: ArtifactKind
    modified: float
    """When the folder last gained or lost an entry, in seconds of Unix time."""


def files_route(key: str) -> str:
    return f"/v1/jobs/{key}/files"


class Job(Reply):
    id: str
    kind: str
    """`design`, or a served command as `plugin.command`."""
    quick: bool = False
    """It does not wait behind long jobs."""
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    created: float
    """In seconds of Unix time."""
    stage: str = ""
    """What it is doing."""
    progress: float = 0.0
    """From 0 to 1. A command may begin again from 0 at each stage."""
    scores: dict[str, float] = Field(default_factory=dict)
    """Of the best design so far."""
    summary: str = ""
    result: JsonValue = None
    """What a command returned, as `--json` prints it."""
    faults: tuple[str, ...] = ()
    """What went wrong in a command that did the rest of its work."""
    files: tuple[InnerPath, ...] = ()
    error: Problem | None = None

    @property
    def finished(self) -> bool:
        return self.state not in ("queued", "running")
