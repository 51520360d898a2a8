"""An outside plugin with served commands, which `test_served.py` installs."""

import hashlib
import os
import time
from pathlib import Path
from typing import Annotated

from pydantic import Field, RootModel

from motorium.core import InvalidInput
from motorium.core.commands import (
    Artifact,
    Help,
    LocalOnly,
    Output,
    ProgressBar,
    TextOrFile,
    no_progress,
    served,
)
from motorium.core.fields import Record

Library = Annotated[Path, Artifact("library"), Help("Where the files are kept.")]


class Added(Record):
    library: Path
    digests: list[tuple[Path, str]]
    faults: list[str]

    def __str__(self):
        return "\n".join([f"{self.library} gained {len(self.digests)} files.", *self.faults])


@served
def add(
    files: Annotated[list[Path], Help("Files or folders.")],
    *,
    library: Annotated[Path, Artifact("library", creates=True)],
    tag: list[str] | None = None,
    bar: ProgressBar = no_progress,
) -> Added:
    """Put files on the shelf."""
    library.mkdir(parents=True, exist_ok=True)
    digests, faults = [], []
    with bar("Adding", len(files)) as advance:
        for given in files:
            for path in filter(Path.is_file, [given, *sorted(given.rglob("*"))]):
                if content := path.read_bytes():
                    digests.append((path, hashlib.sha256(content).hexdigest()))
                else:
                    faults.append(f"{path} is empty.")
            (library / "-".join([given.name, *(tag or ())])).touch()
            advance()
    return Added(library=library, digests=digests, faults=faults)


class Names(RootModel[list[str]]):
    def __str__(self):
        return " ".join(self.root)


@served(quick=True)
def find(
    text: Annotated[str, TextOrFile()], *, library: Library, top: Annotated[int, Field(ge=1)] = 5
) -> Names:
    """Search the shelf."""
    if text == "fail":
        raise InvalidInput(f"{library.resolve() / 'index'} and {library} are spoilt.")
    if text == "crash":
        raise OSError(f"Cannot read {library}")
    if text == "pid":
        return Names([str(os.getpid())])
    return Names(sorted(path.name for path in library.iterdir() if text in path.name)[:top])


class Written(Record):
    paths: list[Path]

    def __str__(self):
        return f"Wrote {' and '.join(map(str, self.paths))}."


@served
def write(
    text: str = "",
    *,
    out: Annotated[Path, Output()],
    page: Annotated[Path, Output("page.html")],
    library: Library | None = None,
    cover: Path | None = None,
    overrides: Annotated[list[str] | None, LocalOnly()] = None,
) -> Written:
    """Write a folder and a file."""
    (out / "deep").mkdir(parents=True)
    (out / "deep/a b.txt").write_text(text)
    page.write_text(cover.read_text() if cover else "plain")
    return Written(paths=[out, out / "deep/a b.txt", page])


@served
def linger(note: Path | None = None, *, library: Library, bar: ProgressBar = no_progress) -> Names:
    """Go on until the library holds a file named `enough`, whatever goes wrong."""
    with bar("Lingering", 4) as advance:
        advance()
        while not (library / "enough").exists():
            try:
                with bar("Dozing", None):
                    time.sleep(0.02)
            except Exception:
                continue
    return Names([note.read_text()] if note else [])


def private() -> Names:
    """Not served."""
    return Names([])


@served
def careless(files: dict[str, Path]) -> Names:
    """Would let a client name the server's files."""
    return Names([])
