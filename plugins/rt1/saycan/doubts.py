"""What likeness to an example overlooks: a word or two that turn a request into another."""

import re
from collections.abc import Collection

from motorium.plugins.rt1.saycan.clauses import ITEM, Clause
from motorium.plugins.rt1.saycan.repertoire import Examples

_DENIAL = re.compile(r"\b(?:don't|dont|do not|never|not|no|stop|quit|cancel|unless|if)\b")
_DISLIKE = re.compile(r"n't\b|\b(?:cannot|hate|dislike|allergic|avoid)\b")
_OPEN_COUNT = re.compile(rf"\b(?:every\w*|(?:all|both|several|many)(?: of)?(?: the| my)? {ITEM})\b")
_PLACE = re.compile(
    r"\b(?:to|in|into|inside|on|onto|under|behind|near) (?:the|my|an?) ((?:\w+ ?)+)"
)
_COMPOUND = re.compile(rf"{ITEM} (\w+)(?<!ly)(?:\W*$|,| (?:please|and|for|to the|to me)\b)")
_SOME_DRAWER = re.compile(r"\b(?:from|out of) (?:the|a) drawer")


def doubt(
    clause: Clause, example: str, group: Examples, known: Collection[str], stations: Collection[str]
) -> str | None:
    """Why the clause may not mean what the example does. `known` are the examples' words."""
    outline = clause.outline
    if _DENIAL.search(outline) and not _DENIAL.search(example):
        return "has a denial or a condition"
    if _OPEN_COUNT.search(outline):
        return "has an open count"
    if group.thing:
        disliked = clause.wanted and _DISLIKE.search(outline) and ITEM not in example
        return "has a denial or a condition" if disliked else None
    if _SOME_DRAWER.search(outline):
        return "does not say which drawer"
    for place in _PLACE.findall(outline):
        if not any(name in " ".join(place.split()[:3]) for name in (*stations, "drawer", "table")):
            return f"names a place that is not known ({place.strip()})"
    if (compound := _COMPOUND.search(outline)) and compound[1] not in known:
        return f"names a thing that is not known ({compound[1]})"
    return None
