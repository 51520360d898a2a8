"""A design's folder."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from motorium.core.data.files import require_empty
from motorium.core.designer import Design
from motorium.core.errors import InvalidInput

SCORES, MODEL, ROBOT = "design.json", "robot.xml", "robot.yaml"


def files_of(design: Design) -> dict[str, bytes]:
    """The designer's own files, and any that every folder must have and it left out."""
    if MODEL in design.files:
        plain = {}
    else:
        plain = {MODEL: design.embodiment.model.encode(), **design.embodiment.assets}
    return plain | {SCORES: json.dumps(design.scores, indent=1).encode()} | design.files


def require_writable(folder: Path) -> None:
    """Find out now, and not after a search, that the folder cannot be used."""
    require_empty(folder)
    existing = next(p for p in (folder, *folder.absolute().parents) if os.path.lexists(p))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InvalidInput(f"Cannot write {folder}: {existing} is not a folder open to you.")


def write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    """The files appear together. If the folder has filled meanwhile, they are kept beside it."""
    folder = folder.absolute()
    beside = folder if folder.is_dir() else folder.parent
    beside.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name[:100]}.", dir=beside))
    try:
        for name, content in files.items():
            (path := scratch / "design" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            spare = (scratch / "design").rename(folder.with_name(scratch.name[1:]))
            raise InvalidInput(f"{folder} was filled meanwhile. The files are in {spare}.")
        if folder.exists():
            for entry in list((scratch / "design").iterdir()):
                entry.rename(folder / entry.name)
        else:
            (scratch / "design").rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
