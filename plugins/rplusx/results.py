"""What the commands give."""

from pathlib import Path

from pydantic import RootModel

from motorium.core.fields import Record


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Added(Record):
    video: str
    clips: int
    """In the library, from this recording."""
    executable: int
    new: int
    shortfall: str | None = None
    """Why the first that a robot cannot copy is so."""

    def __str__(self) -> str:
        if not self.new:
            return f"{self.video}: nothing new"
        why = "" if self.executable else f" ({self.shortfall})"
        clips = counted(self.clips, "clip")
        return f"{self.video}: {clips}, {self.executable} that a robot can copy{why}"


class Ingested(Record):
    library: Path
    recordings: list[Added]
    faults: list[str]

    def __str__(self) -> str:
        return "\n".join([*map(str, self.recordings), *self.faults])


class Found(Record):
    video: str
    start: float
    end: float
    """Seconds into the recording."""
    score: float
    """From 0.5, which just matches, to 1."""
    executable: bool
    kind: str | None
    caption: str | None
    """What it looks like to a picture model."""

    def __str__(self) -> str:
        about = f"{self.kind}: {self.caption}" if self.executable else "search only"
        return f"{self.score:.2f}  {self.video}  {self.start:.1f} to {self.end:.1f} s  ({about})"


class Matches(RootModel[list[Found]]):
    def __str__(self) -> str:
        return "\n".join(map(str, self.root)) or "No clip in the library shows that."


class Reported(Record):
    report: Path
    clips: int

    def __str__(self) -> str:
        return f"{self.report} shows {counted(self.clips, 'clip')}."


class Exported(Record):
    folder: Path
    files: list[str]
    skipped: int
    """Clips that a robot cannot copy."""

    def __str__(self) -> str:
        skipped = f" {counted(self.skipped, 'clip')} had no path in metres." * bool(self.skipped)
        return f"{self.folder} holds {counted(len(self.files), 'motion')}.{skipped}"
