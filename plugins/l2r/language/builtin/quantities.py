"""Numbers and units as people write them."""

import math
import re

NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d+)?|\.\d+)"

PER_SECOND = r"(?: ?/ ?| per | a )(?:seconds?|sec|s)"
_METRES = "met(?:re|er)s?|m"
_CENTIMETRES = "centimet(?:re|er)s?|cm"
_DEGREES = "degrees?|deg|\N{DEGREE SIGN}"
_RADIANS = "radians?|rad"

UNITS: dict[str, dict[float, str]] = {
    "speed": {
        1.0: f"(?:{_METRES}){PER_SECOND}|mps",
        0.01: f"(?:{_CENTIMETRES}){PER_SECOND}",
        1 / 3.6: "km/h|kph",
        0.44704: "mph",
    },
    "turning speed": {
        math.pi / 180: f"(?:{_DEGREES}){PER_SECOND}",
        1.0: f"(?:{_RADIANS}){PER_SECOND}",
    },
    "length": {
        1.0: _METRES,
        0.01: _CENTIMETRES,
        0.001: "millimet(?:re|er)s?|mm",
        0.0254: "inch(?:es)?",
        0.3048: "feet|ft",
    },
    "angle": {math.pi / 180: _DEGREES, 1.0: _RADIANS},
    "turns": {math.tau: "(?:full )?(?:turns?|circles?|revolutions?)"},
    "times": {1.0: "times?"},
    "time": {1.0: "seconds?|secs?|s", 60.0: "minutes?|mins?"},
    "steps": {1.0: "steps?|paces"},
    "frequency": {1.0: "hz|hertz"},
}

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_SMALL += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_IN_WORDS = re.compile(
    rf"\b(?:(?:{'|'.join(_TENS.split())})[- ](?:{'|'.join(_SMALL.split()[1:10])})"
    rf"|{'|'.join(_VALUES)})\b"
)
_COUNTED = r"(?=(?:met(?:re|er)|second|minute|step|(?:full )?turn|full circle)\b)"
_REWRITES = (
    (r"\b(\d+) point (\d+)\b", r"\1.\2"),
    (r"\bpoint (\d+)(?= ?[a-z])", r"0.\1"),
    (r"\b(?:take|make) a (left|right)(?: turn)?\b", r"turn \1"),
    (r"\b(?:(?:make|do) a )?u-turn\b|\bturn back\b", "turn around"),
    (r"\bdo a 360\b", "spin once"),
    (r"\bjump\b(?=[.!]?$|,| then)", "hop once"),
    (r"\ban? (met(?:re|er)|second|minute) and a half\b", r"1.5 \1"),
    (r"\b(\d+) and a half\b", r"\1.5"),
    (r"\b(?:half an?|a half|half) ", "0.5 "),
    (r"\ba quarter (?:of a )?", "0.25 "),
    (rf"(\d ?(?:{_METRES}|{_CENTIMETRES}|{_DEGREES})) a second", r"\1/s"),
    (rf"\ban? {_COUNTED}", "1 "),
    (r"\bonce\b", "1 time"),
    (r"\btwice\b", "2 times"),
    (r"\b(?:minus|negative) (?=\d)", "-"),
    # A decimal comma before a unit. In "go to 1,2 m" it would be a place, so that stays.
    (r"(?<!to )(?<![\d(,.-])(\d+),(\d{1,2})(?= ?(?:m|cm|km|s|rad|deg))", r"\1.\2"),
)


def spell_in_figures(instruction: str) -> str:
    """The instruction in lower case, with single spaces and its numbers in figures."""
    text = instruction.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = text.replace("\N{MINUS SIGN}", "-")
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    text = _IN_WORDS.sub(lambda m: str(sum(_VALUES[w] for w in re.split("[- ]", m[0]))), text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
