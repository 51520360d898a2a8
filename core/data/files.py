"""Text and YAML files that people write, and output files that appear whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import yaml

from motorium.core.errors import InvalidInput, TooLarge
from motorium.core.wire import RecordT, validate

MAX_TEXT_BYTES = 1 << 20
MAX_INDEX_BYTES = 256 << 20
"""For the JSON that describes a dataset or a checkpoint."""


def home() -> Path:
    """The folder in which Motorium keeps its state."""
    return Path(os.environ.get("MOTORIUM_HOME") or platformdirs.user_data_dir("motorium"))


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """A UTF-8 file's text."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > max_bytes:
        raise TooLarge(f"{path} is larger than the limit of {max_bytes >> 20} MB.")
    return text


def read_json(path: Path) -> dict[str, Any]:
    """The object in a JSON file."""
    text = read_text(path, MAX_INDEX_BYTES)
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError, RecursionError) as error:
        raise InvalidInput(f"{path} does not hold a JSON object: {error}.") from None


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, which would hide a line, and aliases, which can grow without end."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(None, None, "aliases are not read", self.get_mark())
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} appears twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def parse_yaml(text: str, source: object) -> Any:
    try:
        return yaml.load(text, _StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InvalidInput(f"{source} is not valid YAML: {error.problem} on line {line}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InvalidInput(f"{source} is not valid YAML: {reason}.") from None


def read_yaml(kind: type[RecordT], path: Path) -> RecordT:
    """The record that a YAML file describes. `version: 1`, the only format so far, is implied."""
    content = parse_yaml(read_text(path), path)
    if not isinstance(content, dict):
        raise InvalidInput(f"{path} must hold lines of the form `key: value`.")
    if (version := content.pop("version", 1)) not in (1, "1"):
        raise InvalidInput(f"{path} has format version {version}. This release reads version 1.")
    return validate(kind, content, str(path))


def require_page(path: Path) -> None:
    """Refuse to write a report over a file of another kind."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InvalidInput(f"The report is a web page, so give {path.name} the ending .html.")


def require_empty(folder: Path) -> None:
    """Refuse to write a set of files where other things are kept."""
    if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
        fault = "holds other files" if folder.is_dir() else "is a file"
        raise InvalidInput(f"{folder} {fault}. Choose a new or empty folder.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` if the block succeeds."""
    if path.is_dir():
        raise InvalidInput(f"{path} is a folder. Give a file name.")
    if path.exists() and not path.is_file():  # A pipe or a device is written in place.
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.stem}.{os.getpid()}.partial{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
