"""A motion description's form: numbered steps of fixed sentences with blanks in them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from motorium.core import Refused

_STEP = re.compile(r"step \d+ ?:?")
_NUMBER = r"([-+]?(?:0,\d+|\d+,\d{1,2}|\d*\.?\d+))"
_LONGEST_LINE = 600


@dataclass(frozen=True)
class Sentence:
    line: int
    key: str
    words: Mapping[str, str]
    """What stands in each named blank."""
    numbers: list[float]

    def refused(self, reason: object) -> Refused:
        return Refused(f"Motion description, line {self.line}: {reason}.")

    def repeated(self) -> Refused:
        return self.refused(
            "it contradicts or repeats an earlier line of its step. Keep one of the two"
        )


class Template:
    """In a form, `{}` is a number and `{blank}` is what the pattern in `blanks` matches.

    `standard` rewrites a sentence, as people vary it, in the wording of the forms.
    """

    def __init__(
        self,
        forms: Mapping[str, str],
        blanks: Mapping[str, str],
        standard: Callable[[str], str] = str,
    ) -> None:
        self._forms, self._blanks, self._standard = forms, blanks, standard
        self._patterns = {key: self._pattern(form) for key, form in forms.items()}

    def say(self, key: str, *numbers: float, **words: str) -> str:
        return "* " + self._forms[key].format(*map(figure, numbers), **words)

    def read(self, text: str) -> Iterator[list[Sentence]]:
        """Each step's sentences."""
        step: list[Sentence] | None = None
        for number, line in enumerate(text.splitlines(), 1):
            plain = _plain(line)
            if _STEP.fullmatch(plain):
                yield from () if step is None else [step]
                step = []
            elif plain and not plain.startswith("#"):
                step = [*(step or []), self._sentence(plain[:_LONGEST_LINE], number)]
        yield from () if step is None else [step]

    def _pattern(self, form: str) -> re.Pattern[str]:
        text = re.escape(_plain(form)).replace(r"\ ", " ?").replace(r"\{\}", _NUMBER)
        for blank, pattern in self._blanks.items():
            text = text.replace(rf"\{{{blank}\}}", f"(?P<{blank}>{pattern})")
        return re.compile(text)

    def _sentence(self, plain: str, line: int) -> Sentence:
        plain = re.sub(r"(?<=[\d ])seconds?$", "s", re.sub(r"\bmet(?:re|er)s?\b", "m", plain))
        plain = self._standard(plain)
        for key, pattern in self._patterns.items():
            if match := pattern.fullmatch(plain):
                words = {blank: word.strip() for blank, word in match.groupdict().items()}
                numbers = [float(n.replace(",", ".")) for n in match.groups()[len(words) :]]
                return Sentence(line, key, words, numbers)
        forms = [with_blanks(form) for form in self._forms.values()]
        nearest = max(
            forms, key=lambda f: SequenceMatcher(a=_plain(f)[: len(plain)], b=plain[:200]).ratio()
        )
        raise Refused(
            f"Motion description, line {line}: {plain[:80]!r} is not one of its sentences. "
            f"The nearest is {nearest!r}, where N is a number."
        )


def with_blanks(form: str) -> str:
    """A form as it is shown: N for a number, and any other blank in capitals."""
    return re.sub(r"\{(\w*)\}", lambda blank: blank[1].upper() or "N", form)


def in_steps(steps: Iterable[Iterable[str]]) -> str:
    """The description that has these sentences."""
    blocks = ("\n".join([f"Step {n}:", *sentences]) for n, sentences in enumerate(steps, 1))
    return "\n\n".join(blocks) + "\n"


def is_description(text: str) -> bool:
    """Whether text is laid out as a description, rightly worded or not."""
    lines = [_plain(line) for line in text.splitlines()]
    return any(_STEP.fullmatch(line) or line.startswith("the torso is ") for line in lines)


def figure(value: float) -> str:
    """A number to three decimals, without trailing zeros."""
    return f"{round(value, 3) + 0.0:.3f}".rstrip("0").rstrip(".")


def figures(values: Iterable[float | None]) -> str:
    """Arguments in reward code."""
    return ", ".join("None" if value is None else figure(value) for value in values)


def angle(radians: float | None) -> str:
    """An angle in reward code, which people read best in degrees."""
    return f"deg2rad({figure(math.degrees(radians))})" if radians else figures([radians])


def _plain(line: str) -> str:
    line = " ".join(line.lower().replace("\N{MINUS SIGN}", "-").split())
    return line.lstrip("*-\N{BULLET} ").rstrip(".")
