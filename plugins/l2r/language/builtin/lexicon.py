"""The words that the built-in translator knows, and what each stands for."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from motorium.plugins.l2r.language.builtin.quantities import (
    NUMBER,
    PER_SECOND,
    UNITS,
    spell_in_figures,
)


class Unclear(Exception):
    """Why an instruction is not understood, as the middle of a sentence."""


@dataclass(frozen=True)
class Token:
    kind: str
    value: Any
    text: str


_HIND = "(?:back|hind|rear)"
_PAW = "(?:paw|foot|leg|hand)"
_PAWS = "(?:paws|feet|legs)"
_YOUR = "(?:(?:your|its|his|her|the) )?"
_FLOOR = "the (?:ground|floor)"

WORDS: dict[str, dict[Any, str]] = {
    "then": {None: r"(?:and )?(?:then|after that|afterwards?|next|finally)|followed by|[.;!?\n]"},
    "while": {None: "while|whilst|with|as you"},
    "and": {None: "and|&"},
    "comma": {None: ","},
    "keep": {None: "keep(?: on)?|continue|carry on"},
    "also": {None: "also|as well|too|in addition"},
    "verb": {
        "sit": "sit(?:ting|s)?(?: down)?|(?:take|have) a seat",
        "down": "get down|come down",
        "lie": f"(?:lie|lay|lying)(?: down| flat)*(?: on (?:{_YOUR}(?:belly|stomach)|{_FLOOR}))?",
        "stand": f"(?:stand(?:ing)?(?: back)?(?: up)?|get(?: back)? up)(?: straight| normally)?"
        f"(?: on (?:all )?(?:fours|4 {_PAWS}|{_YOUR}feet))?|get (?:back |down )*on all fours"
        "|roll back(?: over)?|stop (?:sitting|lying(?: down)?|crouching|bowing|leaning|begging)",
        "stand tall": "stand(?:ing)?(?: up)? (?:tall|on tiptoes?)",
        "crouch": "(?:crouch(?:ing|ed)?|squat(?:ting)?|duck)(?: down)?|get (?:down )?low",
        "bow": "bow(?:ing)?(?: down)?|take a bow",
        "rear": f"(?:(?:stand(?:ing)?|get|rear|balance)(?: up| upright)? )?on {_YOUR}"
        f"(?:(?:2|both) )?(?:{_HIND}|2) {_PAWS}(?: like a (?:human|person))?|rear up|beg",
        "roll over": f"(?:roll|turn|flip) over(?: on ?(?:to )?{_YOUR}back)?|play dead"
        f"|(?:roll|turn|flip|lie|lay)(?: down)? on ?(?:to )?{_YOUR}back",
        "roll": "roll|lean(?:ing)?",
        "tilt": f"look(?:ing)?|tilt(?:ing)?|pitch|point {_YOUR}nose",
        "stop": "stop(?: (?:mov|walk|trott|runn|pac|bound|hopp|march|stepp)ing)?"
        "|halt|freeze|stand still",
        "stop paws": "stop (?:waving|lifting|holding)",
        "stop turning": "stop (?:turning|spinning)",
        "wait": "wait|stay|pause|hold (?:still|it|that|on)",
        "go": "go(?:ing)?|mov(?:e|ing)|head|travel|navigate|return|proceed",
        "walk": "walk(?:ing|s)?|stroll",
        "trot": "trot(?:ting|s)?|jog(?:ging)?",
        "run": "run(?:ning|s)?|sprint",
        "pace": "pac(?:e|ing)",
        "bound": "bound(?:ing)?",
        "hop": "hop(?:ping)?|pronk",
        "march": "march(?:ing)?",
        "step": r"step(?:ping)?|take(?= [\d.]+ steps?)",
        "sidestep": "side[- ]?step(?:ping)?|strafe|shuffle",
        "back up": "back(?:ing)? (?:up|away|off)|reverse|retreat",
        "turn": "turn|rotate|pivot",
        "turning": "turning|rotating",
        "spin": "spin(?:ning|s)?|twirl",
        "face": "(?:turn (?:to|and) )?face|facing|look(?= (?:to the )?(?:north|south|east|west))"
        "|(?:turn|look|point) (?:towards?|at)|head towards?(?= the [a-z]* ?sun)",
        "lift": f"lift(?:ing|ed)?|rais(?:e|ing|ed)|hold(?:ing)?|held|put(?= [a-z ]*{_PAW} up)",
        "offer": f"(?:give(?: me)?|offer|extend|reach out)(?= [a-z0-9 _-]*{_PAW})"
        "|shake(?: hands)?|high[- ]5",
        "wave": "wav(?:e|ing)(?: hello| goodbye)?",
        "lower": "put|drop|set",
    },
    "change": {"higher": "higher|taller", "lower": "lower", "faster": "faster|quicker|speed up"}
    | {"slower": "slower|slow down|more slowly"},
    "direction": {
        "forward": "forwards?|(?:straight )?ahead|straight",
        "back": "back|backwards?",
        "left": "left|leftwards?",
        "right": "right|rightwards?",
    },
    "sideways": {None: "sideways"},
    "vertical": {1: "up|upwards?|in the air|off " + _FLOOR, -1: "(?:back )?down|downwards?"},
    "sense": {1: "(?:anti|counter)[- ]?clockwise", -1: "clockwise"},
    "around": {None: "a?round"},
    "circle": {None: "in (?:a circle|circles)"},
    "in place": {None: "in place|on the spot"},
    "pace": {0.5: "slow(?:ly)?|gently", 1.8: "fast|quick(?:ly)?"},
    "slightly": {None: "a (?:little )?bit|a little|slightly"},
    "high": {None: "high"},
    "flat": {None: f"low(?: to (?:the )?(?:ground|floor))?|with {_YOUR}(?:torso|body) flat|flat"},
    "torso": {None: "torso|body"},
    "it": {None: "it"},
    "other paw": {1: f"other (?:{_PAW}|1)", 3: f"diagonal(?:ly opposite)? {_PAW}"},
    "compass": {
        math.radians(45 * i): words
        for i, words in enumerate(
            [
                "east|sunrise|rising sun|dawn|morning sun",
                "north[- ]?east",
                "north",
                "north[- ]?west",
                "west|sunset|setting sun|evening sun",
                "south[- ]?west",
                "south",
                "south[- ]?east",
            ]
        )
    },
    "sun": {None: "sun"},
    "time of day": {
        0.0: "it(?:'s| is) (?:early )?(?:in the )?(?:morning|dawn|sunrise)",
        math.pi: "it(?:'s| is) (?:late )?(?:in the )?(?:afternoon|evening|dusk|sunset)",
    },
    "place": {(0.0, 0.0): "(?:back to )?(?:the )?origin"},
    "filler": {
        None: "please|now|just|even|very|nice and|the|an?|your|its|his|her|hey|ok|okay|robot|dog"
        "|doggy|(?:good|great|nice)(?: boy| girl| dog| job)?|well done|thanks|thank you"
        "|(?:can|could|would|will) you|i(?:'d| would) like (?:you|the robot) to|for me|yourself"
        "|i want (?:you|the robot|it) to|make (?:the robot|the dog|it)|do an?|for|at|of|to|towards?"
        # Anywhere else, these would change the meaning.
        r"|\Afirst|start(?= [a-z]+ing)|(?<!turn )right now|(?<=left )side|(?<=right )side"
        rf"|(?:by|about|speed of)(?= {NUMBER} ?[a-z\N{{DEGREE SIGN}}])"
        rf"|(?:back to|point|position|location)(?= ?(?:\(|[xy]\b|{NUMBER} ?,))"
    },
}

_END = r"(?![a-z0-9']|(?<=[a-z])-[a-z])"
_PLACE = rf"\(? ?({NUMBER}) ?m? ?, ?({NUMBER}) ?m? ?\)?"
_AXIS = rf"([xy]) ?[=:]? ?({NUMBER})(?: ?(cm|m|met(?:re|er)s?)\b)?"


def _paw(match: re.Match[str]) -> tuple[str | None, str | None]:
    end = "front" if re.search("front|fore", match[0]) else None
    end = "back" if re.search(_HIND, match[0]) else end
    return end, next((side for side in ("left", "right") if side in match[0]), None)


def _alternatives(pattern: str) -> Iterator[str]:
    """A pattern's outermost alternatives. Left together, the first would win, not the longest."""
    pending = ""
    for piece in pattern.split("|"):
        pending += piece
        if pending.count("(") - pending.count(r"\(") == pending.count(")"):
            yield pending
            pending = ""
        else:
            pending += "|"


def _always(value: Any, match: re.Match[str]) -> Any:
    return value


def _times(factor: float, match: re.Match[str]) -> float:
    return factor * float(match[1])


def _rules() -> Iterator[tuple[str, str, Callable[[re.Match[str]], Any]]]:
    for kind, meanings in WORDS.items():
        for value, words in meanings.items():
            for phrase in _alternatives(words):
                yield kind, phrase + ("" if phrase[0] in "[,&" else _END), partial(_always, value)
    end, side = f"(?:front|fore|{_HIND})[- _]?", "(?:left|right)[- _]"
    yield "paw", rf"(?:1 )?(?:{end}{side}|{side}{end}|{end}|{side})?{_PAW}{_END}", _paw
    yield "place", _PLACE + _END, lambda m: (float(m[1]), float(m[2]))
    yield "axis", _AXIS + _END, lambda m: (m[1], float(m[2]) / (100 if m[3] == "cm" else 1))
    for kind, units in UNITS.items():
        for factor, words in units.items():
            amount = rf"({NUMBER})[- ]?(?:{words}){_END}(?!{PER_SECOND})"
            yield kind, amount, partial(_times, factor)
            if kind == "time":
                yield "within", f"in {amount}", partial(_times, factor)
            if target := {"length": "(?:to|at)(?: a height of)?", "angle": "to"}.get(kind):
                yield f"to {kind}", f"{target} {amount}", partial(_times, factor)


_RULES = [(kind, re.compile(pattern), meaning) for kind, pattern, meaning in _rules()]


def tokens(instruction: str) -> Iterator[Token]:
    """The meanings in an instruction, taking the longest phrase at each point."""
    text, position = spell_in_figures(instruction), 0
    while position < len(text):
        if text[position] == " ":
            position += 1
            continue
        matches = [(m, *rule) for rule in _RULES if (m := rule[1].match(text, position))]
        if not matches:
            word = text[position:].split()[0].rstrip(",.;!?")[:40]
            if re.fullmatch(NUMBER, word):
                raise Unclear(f"{word} needs a unit, such as m, m/s, degrees or seconds")
            if re.search(r"n't\b|\b(?:not|no|never|without)\b", text):
                raise Unclear("it does not understand negation; say what to do")
            raise Unclear(f"it does not know {word!r}")
        match, kind, _, meaning = max(matches, key=lambda found: found[0].end())
        position = match.end()
        if kind != "filler":
            yield Token(kind, meaning(match), match[0])
