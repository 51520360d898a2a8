"""Draws labelled instructions from the banks in phrases/.

`= name {labels}` begins a bank, and each line of it holds phrases between bars. In a phrase:

    <bank>         one of a bank's phrases; ~ing, ~ed, ~s or ~its after its name inflects it
    (a|b) [a|b]    one of these; one of these or, half the time, nothing
    {sit dir=left} the act and slots of the clause
    {then}         a new clause, as also {and}, {while} and {first}
    $role(words)   words that have a role

`3* ` before a line makes its phrases three times as likely, and `#` begins a comment line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from motorium.plugins.l2r.language.builtin.arm.kinds import KINDS
from motorium.plugins.l2r.language.builtin.frames import ROLES, SLOTS
from motorium.plugins.l2r.language.builtin.reading.spelling import tokens

PHRASES = Path(__file__).parent / "phrases"
_MARKUP = re.compile(r"<[^>]+>|\{[^}]*\}|\$\w+\(|[()\[\]|]|[^<{$()\[\]|]+")
_BRACKETS = {"lparen": "(", "rparen": ")"}
_LEAST_WEIGHT, _HARDEST, _ADAPTATION = 0.2, 2.0, 0.15
_PAST = {"sit": "sat", "stand": "stood", "go": "went", "run": "ran", "take": "took", "do": "did"}
_PAST |= {"get": "got", "give": "gave", "hold": "held", "lie": "lay", "put": "put", "spin": "spun"}
_ITS = {"your": "its", "yourself": "itself", "you": "it", "you're": "it's"}


@dataclass
class Clause:
    labels: dict[str, str] = field(default_factory=dict)
    tokens: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)


@dataclass
class Draw:
    clauses: list[Clause]
    path: list[tuple["_Choice", int]] = field(default_factory=list)
    """The alternatives that were taken."""

    def report(self, loss: float) -> None:
        """Draw these alternatives more often if they are hard, and less once they are learned."""
        wanted = _LEAST_WEIGHT + min(loss / len(self.clauses), _HARDEST)
        for choice, index in self.path:
            choice.weights[index] += _ADAPTATION * (wanted - choice.weights[index])


class _Choice:
    def __init__(self, options: list[list["_Part"]], role: str = "") -> None:
        self.options, self.role, self.weights = options, role, [1.0] * len(options)


@dataclass(frozen=True)
class _Bank:
    name: str
    inflections: list[str]


_Part = _Choice | _Bank | dict[str, str] | list[str]


class Phrasebook:
    def __init__(self, folder: Path = PHRASES) -> None:
        banks: dict[str, list[list[_Part]]] = {name: [[[it]]] for name, it in _BRACKETS.items()}
        banks["kind"] = [[tokens(name)] for kind in KINDS for name in kind]
        for file in sorted(folder.glob("*.txt")):
            for name, phrases in _read(file):
                banks.setdefault(name, []).extend(phrases)
        self._banks = {name: _Choice(phrases) for name, phrases in banks.items()}

    def draw(self, bank: str, random: Random) -> Draw:
        draw = Draw([Clause()])
        self._expand([self._banks[bank]], "", draw, random)
        return Draw([clause for clause in draw.clauses if clause.tokens], draw.path)

    def _expand(self, parts: list[_Part], role: str, draw: Draw, random: Random) -> None:
        for part in parts:
            clause = draw.clauses[-1]
            if isinstance(part, _Choice):
                (index,) = random.choices(range(len(part.options)), part.weights)
                draw.path.append((part, index))
                self._expand(part.options[index], part.role or role, draw, random)
            elif isinstance(part, _Bank):
                start = len(clause.tokens)
                self._expand([self._banks[part.name]], role, draw, random)
                for inflection in part.inflections:
                    clause.tokens[start:] = _inflected(clause.tokens[start:], inflection)
            elif isinstance(part, list):
                clause.tokens += part
                clause.roles += [role] * len(part)
            elif "joint" in part and clause.tokens:
                draw.clauses.append(Clause(dict(part)))
            elif clause.labels.get("act") != "elsewhere":  # Its own act is the other robot's.
                clause.labels |= part


def _read(file: Path) -> Iterator[tuple[str, list[list[_Part]]]]:
    name, shared = "", list[_Part]()
    for line in filter(None, map(str.strip, file.read_text().splitlines())):
        if line.startswith("= "):
            name, _, labels = line[2:].partition(" ")
            shared = _options(iter(_MARKUP.findall(labels)))[0]
        elif not line.startswith("#"):
            weight, _, text = line.partition("* ") if "* " in line[:5] else ("1", "", line)
            options = _options(iter(_MARKUP.findall(text)))
            yield name, [[*shared, *option] for option in options] * int(weight)


def _options(marks: Iterator[str]) -> list[list[_Part]]:
    """The alternatives up to the closing bracket."""
    options: list[list[_Part]] = [[]]
    for mark in marks:
        if mark in (")", "]"):
            break
        if mark == "|":
            options.append([])
        else:
            options[-1].append(_part(mark, marks))
    return options


def _part(mark: str, rest: Iterator[str]) -> _Part:
    if mark == "[":
        options = _options(rest)
        return _Choice([*options, *[[]] * len(options)])
    if mark.endswith("("):
        return _Choice(_options(rest), ROLES[ROLES.index(mark[1:-1])])
    if mark.startswith("<"):
        name, *inflections = mark[1:-1].split("~")
        return _Bank(name, inflections)
    if mark.startswith("{"):
        return dict(map(_label, mark[1:-1].split()))
    return tokens(mark)


def _label(text: str) -> tuple[str, str]:
    slot, stated, choice = text.partition("=")
    if not stated:
        slot, choice = "joint" if text in SLOTS["joint"] else "act", text
        slot, choice = (text, "yes") if text in ("not", "also") else (slot, choice)
    if choice not in SLOTS.get(slot, ()):
        raise ValueError(f"{text} is not a label")
    return slot, choice


def _inflected(phrase: list[str], inflection: str) -> list[str]:
    if inflection == "its" or not phrase:
        return [_ITS.get(word, word) for word in phrase]
    verb, *rest = phrase
    if inflection == "s":
        return [verb + ("es" if verb.endswith(("o", "ch", "sh", "ss", "x")) else "s"), *rest]
    if inflection == "ed" and verb in _PAST:
        return [_PAST[verb], *rest]
    if re.fullmatch("[^aeiou]*(qu)?[aeiou][^aeiouwxy]|.*step", verb):
        verb += verb[-1]
    return [re.sub("(?<=..)(?<!e)e$", "", re.sub("ie$", "y", verb)) + inflection, *rest]
