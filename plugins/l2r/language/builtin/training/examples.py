"""Instructions as the tagger is trained on them: roughened, cut into pieces and labelled."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from random import Random
from string import ascii_lowercase

from motorium.plugins.l2r.language.builtin.frames import REFUSALS, ROLES, SLOTS
from motorium.plugins.l2r.language.builtin.reading import quantities
from motorium.plugins.l2r.language.builtin.reading.encoder import Pretrained
from motorium.plugins.l2r.language.builtin.reading.spelling import Speller
from motorium.plugins.l2r.language.builtin.reading.tagger import CUES
from motorium.plugins.l2r.language.builtin.training.phrasebook import Clause, Draw, Phrasebook

UNSCORED = -100
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SMALL_WORDS = {"the", "your", "its"}
_FILLERS = ("please", "just", "um", "uh", "like", "now", "kinda", "maybe", "er", "pls")
_SOUND_ALIKE = {
    **{"your": "ur", "you": "u", "to": "too", "too": "to", "then": "than", "right": "rite"},
    **{"for": "4", "and": "n", "bowl": "bowel", "drawer": "draw", "paw": "pow", "of": "off"},
    **{"off": "of", "forward": "fwd", "bow": "bough", "roll": "role"},
    **{"wait": "weight", "wave": "waive", "higher": "hire", "the": "da", "from": "form"},
    **{"its": "it's", "don't": "dont", "lie": "lay", "with": "w", "seconds": "secs", "at": "@"},
}
_CARELESS, _SLIP, _TERSE, _UNPUNCTUATED, _HESITANT = 0.15, 0.25, 0.15, 0.15, 0.04
"""The share of instructions with slips, of their words that slip, and of each other roughness."""

_Typed = tuple[str, str, int]
"""A token, its role and the index of its clause."""


@dataclass(frozen=True)
class Example:
    """`starts` and `roles` label each word's first piece."""

    ids: list[int]
    starts: list[int]
    roles: list[int]
    clauses: list[tuple[int, int]]
    choices: list[list[int]]
    draw: Draw


def drawn(book: Phrasebook, seed: int) -> Iterator[tuple[str, Draw]]:
    """Without end, a kind of robot and what is said to it."""
    random = Random(seed)
    while True:
        kind = random.choices(list(CUES), (0.55, 0.45))[0]
        yield kind, book.draw(kind, random)


def vocabulary(book: Phrasebook, sample: int) -> dict[str, int]:
    counts = Counter(quantities.WORDS)
    for _, (_, draw) in zip(range(sample), drawn(book, seed=0), strict=False):
        counts.update(word for clause in draw.clauses for word in clause.tokens if word.isalpha())
    return dict(counts.most_common())


def examples(
    book: Phrasebook, pretrained: Pretrained, speller: Speller, seed: int
) -> Iterator[Example]:
    random = Random(seed)
    for kind, draw in drawn(book, seed):
        yield _example(kind, draw, list(_roughened(draw.clauses, speller, random)), pretrained)


def _example(kind: str, draw: Draw, typed: list[_Typed], pretrained: Pretrained) -> Example:
    tokens, roles, owners = zip(*typed, strict=True)
    words = list(quantities.words(tokens))
    ids, (_, *pieces) = pretrained.pieces([CUES[kind], *(word.shown for word in words)])
    starts, word_roles = [UNSCORED] * len(ids), [UNSCORED] * len(ids)
    firsts, choices = list[int](), []
    for owner, run in groupby(enumerate(words), lambda pair: owners[pair[1].end - 1]):
        labels = draw.clauses[owner].labels
        choices.append(_choices(labels, is_first=not firsts))
        for place, (index, word) in enumerate(run):
            firsts += [] if place else [pieces[index]]
            starts[pieces[index]] = int(not place) if index else UNSCORED
            if labels["act"] not in REFUSALS:
                role = next(filter(None, roles[word.start : word.end]), "")
                word_roles[pieces[index]] = ROLES.index(role)
    return Example(ids, starts, word_roles, list(pairwise([*firsts, pieces[-1]])), choices, draw)


def _choices(labels: dict[str, str], is_first: bool) -> list[int]:
    idle = labels["act"] in (*REFUSALS, "remark")
    return [
        UNSCORED
        if (idle and slot != "act") or (is_first and slot == "joint")
        else options.index(labels.get(slot, options[0]))
        for slot, options in SLOTS.items()
    ]


def _roughened(clauses: list[Clause], speller: Speller, random: Random) -> Iterator[_Typed]:
    """Each token as someone might type it."""
    careless, terse, unpunctuated, hesitant = (
        random.random() < share for share in (_CARELESS, _TERSE, _UNPUNCTUATED, _HESITANT)
    )
    for owner, clause in enumerate(clauses):
        for index, (token, role) in enumerate(zip(clause.tokens, clause.roles, strict=True)):
            needed = not (index or owner) or any(clause.roles[index - 1 : index + 2])
            if not needed and unpunctuated and token in (",", ".", "?", "!"):
                continue
            if index and terse and token in _SMALL_WORDS:
                continue
            if index and hesitant and not role and random.random() < 0.15:
                yield random.choice(_FILLERS), "", owner
            if careless and token.isalpha() and random.random() < _SLIP:
                mended = speller.mend(slip := _slip(token, random))
                token = mended if role or random.random() < 0.8 else slip
            yield token, role, owner


def _slip(word: str, random: Random) -> str:
    if word in _SOUND_ALIKE and random.random() < 0.4:
        return _SOUND_ALIKE[word]
    if len(word) < 3:
        return word
    at = random.randrange(1, len(word))
    row = next((row for row in _KEYBOARD if word[at] in row), ascii_lowercase)
    key = max(row.find(word[at]), 0)
    neighbour = random.choice(row[max(key - 1, 0) : key + 2])
    return random.choice(
        [
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + neighbour + word[at + 1 :],
            word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :],
        ]
    )
