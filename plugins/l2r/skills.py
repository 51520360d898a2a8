"""Plans kept by name under MOTORIUM_HOME, as reward code that needs no translator."""

import re
from pathlib import Path

import yaml

from motorium.core import InvalidInput, NotFound, Refused
from motorium.core.data.artifacts import is_artifact_name
from motorium.core.data.files import home, read_yaml, replacing
from motorium.core.fields import Name, Record

MAX_SKILLS = 1000


class Skill(Record):
    kind: Name
    """`quadruped` or `arm`."""
    robot: Name
    """The one that it was made on. Its metres suit that size of robot."""
    instructions: tuple[str, ...] = ()
    reward_code: str


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def skill_names() -> list[str]:
    return sorted(path.stem for path in _folder().glob("[!.]*.yaml"))


def load_skill(name: str) -> Skill:
    if (name := _spelt(name)) not in skill_names():
        raise NotFound.among("skill", name, skill_names())
    return read_yaml(Skill, _folder() / f"{name}.yaml")


def save_skill(name: str, skill: Skill, overwrite: bool) -> str:
    """Gives the name as it is kept."""
    name, known = _spelt(name), skill_names()
    if not is_artifact_name(name):
        raise InvalidInput(
            "A skill's name has up to 100 letters, digits, spaces, '.', '_' and '-'."
        )
    if name in known and not overwrite:
        raise Refused(f"There is a skill named {name}. To replace it, say `save over {name}`.")
    if name not in known and len(known) >= MAX_SKILLS:
        raise Refused(f"There are {MAX_SKILLS} skills. Delete some from the skills folder.")
    text = yaml.dump(
        {"version": 1, **skill.model_dump(mode="json")},
        None,
        _Dumper,
        sort_keys=False,
        allow_unicode=True,
    )
    with replacing(_folder() / f"{name}.yaml") as scratch:
        scratch.write_text(text, encoding="utf-8")
    return name


def _folder() -> Path:
    return home() / "skills"


def _spelt(name: str) -> str:
    return re.sub(
        r"\s+",
        "-",
        name.strip(" .!\"'\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}").lower(),
    )
