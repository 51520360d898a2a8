"""The R+X policy. Listing it imports neither PyTorch nor OpenCV."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from motorium.core import Assignment, InvalidInput, Needs, Options, Policy
from motorium.core.commands import ProgressBar
from motorium.core.data.artifacts import ArtifactName, artifact_names, artifact_path, find_artifact
from motorium.core.fields import Name
from motorium.core.language.chat import Chat, ChatSettings

if TYPE_CHECKING:
    from motorium.plugins.rplusx.imitation import Imitator
    from motorium.plugins.rplusx.retrieval.choice import Retriever
    from motorium.plugins.rplusx.session import RPlusXSession

_LIBRARIES_KEPT = 4


class RPlusXOptions(Options):
    library: ArtifactName | None = None
    """A named library, in place of the one that the policy was started with."""
    camera: Name | None = None
    """By default, the first that has depth."""


class RPlusX(Policy):
    """R+X: finds a command in unlabelled video of a person, and copies the hand at once."""

    needs = Needs(
        observation=("joint_positions", "grippers"),
        optional=("cameras", "joint_efforts", "base_pose"),
        end_effectors=("tool",),
    )
    options = RPlusXOptions

    def __init__(
        self,
        library: Path | None = None,
        imitator: Literal["closed-form", "tokens", "replay"] = "closed-form",
        chat: ChatSettings | None = None,
        vlm: ChatSettings | None = None,
        threads: Annotated[int, Field(ge=1, le=1024)] = 1,
    ) -> None:
        if imitator == "tokens" and not chat:
            raise InvalidInput(
                "imitator=tokens needs a language model. Set chat.model and chat.url."
            )
        if vlm and not vlm.url:
            raise InvalidInput("A vision-language model must be behind an endpoint. Set vlm.url.")
        named = library and not library.exists() and str(library) in artifact_names("library")
        self._library = find_artifact("library", str(library)) if named else library
        self._imitator, self._chat, self._vlm, self._threads = imitator, chat, vlm, threads
        self.retriever = lru_cache(_LIBRARIES_KEPT)(self._retriever)
        if self._library:  # Otherwise the networks wait, so an idle gateway does not hold them.
            self.retriever(self._library)

    def _retriever(self, folder: Path) -> "Retriever":
        from motorium.core.vision.transformer import use_threads
        from motorium.plugins.rplusx.library import Library
        from motorium.plugins.rplusx.retrieval.choice import Retriever
        from motorium.plugins.rplusx.vision.dino import dino
        from motorium.plugins.rplusx.vision.siglip import picture_tower

        retriever = Retriever(Library(folder.expanduser()), Chat(self._vlm) if self._vlm else None)
        retriever.warm_up()
        dino()
        picture_tower()
        use_threads(self._threads)
        return retriever

    def _new_imitator(self) -> "Imitator":
        from motorium.plugins.rplusx.imitation import ClosedForm, KeypointActionTokens, Replay

        if self._imitator == "tokens" and self._chat:
            return KeypointActionTokens(Chat(self._chat))
        return Replay() if self._imitator == "replay" else ClosedForm()

    def study(self, recording: Callable[[], Path], bar: ProgressBar) -> Mapping[str, object]:
        """Into a library of the recording's name, unless the policy was given one."""
        from motorium.plugins.rplusx.ingest import ingest

        if self._library:
            return {}
        path = recording()
        if faults := ingest([path], artifact_path("library", path.name), bar=bar).faults:
            raise InvalidInput(faults[0])
        return {"library": path.name}

    def open(self, assignment: Assignment) -> "RPlusXSession":
        options: RPlusXOptions = assignment.options
        folder = find_artifact("library", options.library) if options.library else self._library
        if not folder:
            known = ", ".join(artifact_names("library")) or "none"
            raise InvalidInput(
                "rplusx needs a library. Give library=DIR, or the session option `library` with a "
                f"name. Named libraries: {known}."
            )
        from motorium.plugins.rplusx.session import RPlusXSession

        return RPlusXSession(assignment, self.retriever(folder), self._new_imitator())
