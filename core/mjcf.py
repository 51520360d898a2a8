"""The rule that an Embodiment's model refers to nothing outside itself."""

import re
from collections.abc import Collection
from xml.etree import ElementTree

MAX_ELEMENTS = 20_000
MAX_DEPTH = 128
MAX_TEXELS = 4096 * 4096

_READ_FILES_OR_LOAD_CODE = {"include", "model", "attach", "extension", "plugin", "skin"}
_GROW_WHEN_COMPILED = {"replicate", "composite", "flexcomp", "hfield"}
_FORBIDDEN_TAGS = _READ_FILES_OR_LOAD_CODE | _GROW_WHEN_COMPILED
_FOLDER_ATTRIBUTES = frozenset(["assetdir", "meshdir", "texturedir"])
_PLAIN_FILE_NAME = re.compile(r"\w[\w-]*\.\w+", re.ASCII)


def self_contained(text: str, assets: Collection[str]) -> str:
    """The MJCF as this parser understood it, so that MuJoCo's sees nothing that was not checked."""
    if "<!DOCTYPE" in text:
        raise ValueError("the model may not have a DOCTYPE")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"the model is not well-formed XML: {error}") from None
    if root.tag != "mujoco":
        raise ValueError("the model must be MJCF, with <mujoco> as its root")
    for name in assets:
        if not _PLAIN_FILE_NAME.fullmatch(name):
            raise ValueError(f"the asset {name!r} must have a plain file name, like leg.stl")
    level, count = [root], 0
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
        count += len(level)
    if level or count > MAX_ELEMENTS:
        raise ValueError(f"a model may have {MAX_ELEMENTS} elements, nested {MAX_DEPTH} deep")
    for element in root.iter():
        _check_element(element, assets)
    for size in root.findall("size"):  # The compiler works out memory and counts.
        size.attrib.clear()
    return ElementTree.tostring(root, encoding="unicode")


def _check_element(element: ElementTree.Element, assets: Collection[str]) -> None:
    if element.tag in _FORBIDDEN_TAGS or (element.tag == "mesh" and "builtin" in element.attrib):
        raise ValueError(f"the model must be self-contained and expanded, and has <{element.tag}>")
    for key, value in element.items():
        if key in _FOLDER_ATTRIBUTES or (key.startswith("file") and value not in assets):
            raise ValueError(f"the model's {key}={value[:80]!r} is not among its assets")
    if element.tag == "numeric" and float(element.get("size", 1)) > MAX_ELEMENTS:
        raise ValueError(f"the model's <numeric> may hold {MAX_ELEMENTS} numbers")
    if element.tag == "texture":
        texels = float(element.get("width", 1)) * float(element.get("height", 1))
        if texels > MAX_TEXELS:
            raise ValueError(f"a texture may have {MAX_TEXELS} pixels")
