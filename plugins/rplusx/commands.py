"""`motorium rplusx ingest`, `search`, `report` and `export`."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from motorium.core import InvalidInput, Refused
from motorium.core.commands import (
    Artifact,
    Help,
    LocalOnly,
    Output,
    ProgressBar,
    no_progress,
    served,
)
from motorium.core.data.designs import require_writable, write_folder
from motorium.core.data.files import replacing, require_page
from motorium.core.language.chat import Chat, ChatSettings
from motorium.core.policy import check_instruction
from motorium.core.wire import validate
from motorium.plugins.rplusx.results import Exported, Found, Ingested, Matches, Reported

if TYPE_CHECKING:
    from motorium.plugins.rplusx.retrieval.choice import Retriever
    from motorium.plugins.rplusx.retrieval.search import Hit

LibraryFolder = Annotated[Path, Artifact("library"), Help("The library's folder, or its name.")]
Command = Annotated[str, Help("What to do, such as 'open the drawer'.")]
VlmUrl = Annotated[
    str | None,
    LocalOnly(),
    Help("An OpenAI-compatible endpoint, which is sent frames to choose from."),
]
VlmModel = Annotated[str | None, LocalOnly(), Help("That endpoint's name for its model.")]

_REPORTED = 6


@served
def ingest(
    videos: Annotated[list[Path], Help("Recordings, or folders of them.")],
    *,
    library: Annotated[
        Path, Artifact("library", creates=True), Help("A new folder, or a library.")
    ],
    intrinsics: Annotated[
        str | None, Help("FX,FY,CX,CY in pixels, for recordings with none.")
    ] = None,
    bar: ProgressBar = no_progress,
) -> Ingested:
    """Cut recordings of a person into clips, and add those to a library."""
    from motorium.plugins.rplusx import ingest as ingesting

    try:
        numbers = intrinsics and [
            float(part) for part in intrinsics.strip("[]()").replace(",", " ").split()
        ]
    except ValueError:
        numbers = [0.0]
    if numbers and len(numbers) != 4:
        raise InvalidInput(
            "--intrinsics takes four numbers, FX,FY,CX,CY, such as 525,525,319.5,239.5."
        )
    return ingesting.ingest(videos, library, numbers or None, bar)


@lru_cache(maxsize=4)
def _retriever(folder: Path, vlm: ChatSettings | None) -> "Retriever":
    from motorium.plugins.rplusx.library import Library
    from motorium.plugins.rplusx.retrieval.choice import Retriever

    return Retriever(Library(folder), Chat(vlm) if vlm else None)


def _hits(
    text: str, library: Path, url: str | None = None, model: str | None = None
) -> list["Hit"]:
    check_instruction(text)
    if bool(url) != bool(model):
        raise InvalidInput("Give --vlm-url and --vlm-model together.")
    vlm = validate(ChatSettings, {"url": url, "model": model}, "The endpoint") if url else None
    return _retriever(library, vlm).search(text)


@served(quick=True)
def search(
    text: Command,
    *,
    library: LibraryFolder,
    top: Annotated[int, Help("The most clips to list.")] = 10,
    vlm_url: VlmUrl = None,
    vlm_model: VlmModel = None,
) -> Matches:
    """List the clips that show a command, best first."""
    if top < 1:
        raise InvalidInput("--top must be at least 1.")
    return Matches(
        [
            Found(
                video=hit.clip.facts.video,
                start=round(hit.clip.facts.start, 2),
                end=round(hit.clip.facts.end, 2),
                score=round(hit.score, 3),
                executable=not hit.clip.facts.shortfall,
                kind=hit.clip.facts.kind,
                caption=str(hit.caption) if hit.caption else None,
            )
            for hit in _hits(text, library, vlm_url, vlm_model)[:top]
        ]
    )


@served
def report(
    text: Command,
    *,
    library: LibraryFolder,
    out: Annotated[Path, Output("report.html"), Help("The HTML file to write.")],
) -> Reported:
    """Show the clips for a command, with the hand, the gripper and the stabilised points."""
    from motorium.plugins.rplusx.report import page
    from motorium.plugins.rplusx.thinking import Thinking

    require_page(out)
    if not (hits := _hits(text, library)[:_REPORTED]):
        raise Refused(f"No clip in the library shows that. {_retriever(library, None).offer()}")
    with replacing(out) as scratch:
        scratch.write_text(page(text, Thinking(hits)), encoding="utf-8")
    return Reported(report=out, clips=len(hits))


@served
def export(
    text: Annotated[str, Help("Only the clips that show this. By default, all.")] = "",
    *,
    library: LibraryFolder,
    out: Annotated[Path, Output(), Help("A new or empty folder.")],
) -> Exported:
    """Write the gripper's path in each clip as a motion file, which `motorium design` reads."""
    from motorium.plugins.rplusx.export import as_csv, file_name, motion_of
    from motorium.plugins.rplusx.library import Library

    require_writable(out)
    clips = [hit.clip for hit in _hits(text, library)] if text else Library(library).clips()
    if not clips:
        raise Refused("No clip in the library shows that." if text else "The library has no clips.")
    if not (usable := [clip for clip in clips if not clip.facts.shortfall]):
        raise Refused(f"No clip can be exported. For the first, {clips[0].facts.shortfall}.")
    files = {file_name(clip): as_csv(motion_of(clip)) for clip in usable}
    write_folder(files, out)
    return Exported(folder=out, files=list(files), skipped=len(clips) - len(usable))
