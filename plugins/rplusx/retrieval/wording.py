"""Reads a command for its things, and for the effect that tells it from its opposite."""

import re
from dataclasses import dataclass

from motorium.core import Refused
from motorium.plugins.rplusx.effects import Effect

MAX_LENGTH = 1000

_PUT = "put|place|set|drop|throw|toss|chuck|stick|pop|lay|move|return|load|add|transfer|stack|stow|store|bring|carry|tidy|pack|slide|push|get|leave|rest"
_TAKE = "take|get|remove|pull|lift|fetch|grab|pick|move|bring|fish|slide|clear|unload|retrieve|extract|draw"
_SWITCH = "turn|switch|flick|power|put"
_JOINS: tuple[Effect, ...] = ("in", "on", "close")
_PARTS: tuple[Effect, ...] = ("out", "off", "open")
_SENSES: list[tuple[str, tuple[Effect, ...]]] = [
    (rf"(turn|switch|flick|power|shut)\b.*\b(off|out)\b|({_SWITCH})\b.*\blights? (off|out)$|stop\b|deactivate\b", ("darken",)),
    (r"(turn|switch|flick|power)\b.*\bon\b|put on the \w+$|put the \w+ on$|(start|activate|light|fire up)\b", ("light", "press", "on")),
    (r"(open|uncover|unlatch)\b|(pull|slide|push|swing|draw)\b.*\bopen\b", ("open",)),
    (r"(close|shut|cover|seal)\b|(pull|slide|push|swing)\b.*\b(shut|closed)\b", ("close",)),
    (r"(wipe|clean|scrub|rub|polish|dust|stir|sponge|mop|wash)\b", ("rub",)),
    (r"(pour|tip)\b", ("pour",)),
    (r"(twist|screw|unscrew|rotate|turn)\b", ("twist",)),
    (r"(press|push|pull|slide|hold)\b.*\bdown\b|lower\b", ("lower", "press")),
    (rf"({_TAKE}|{_PUT})\b.*\b(out of|off|from)\b.*\b(in|into|on|onto|to) (?!the (table|counter|side))", _JOINS),
    (rf"({_TAKE})\b.*\b(out|off|from)\b|(remove|unload|empty|extract)\b", _PARTS),
    (rf"({_PUT})\b.*\b(on|onto|to) the (table|counter|side|worktop)\b", (*_PARTS, "move")),
    (rf"({_PUT})\b.*\b(in|into|inside|on|onto|to|away|back|over|out)\b|(discard|dispose|bin|recycle|replace|fill)\b", _JOINS),
    (r"(press|tap|hit|click|ring|poke|depress)\b", ("press",)),
    (r"(push|nudge|shove)\b", ("push", "press")),
    (r"(pull|tug)\b", ("pull",)),
    (r"raise\b|(push|pull|slide)\b.*\bup\b", ("raise", "lift")),
    (r"(take|grab|pick|fetch|get|bring|give|hand|pass|lift|hold)\b", ("lift", "out", "off")),
    (r"(move|carry|shift|slide)\b", ("move",)),
]  # fmt: skip
"""Tried in order, at the start of a clause. A clip must have one of the effects."""

_POLITE = re.compile(
    r"^((please|now|then|and|just|kindly|ok|okay|hey|robot|go|also|quickly|gently|carefully|let s|lets|"
    r"(can|could|would|will) (you|we)( mind)?|i (want|need|d like|would like) you to|time to|help me( to)?)\b ?)*"
)
_BREAKS = re.compile(
    r"[,.;:!?]|\s[-\u2013\u2014]+\s|\b(?:so(?: that)?|because|since|as|before|while|if|but|and then|then|and)\b"
)
_DENIAL = re.compile(r"(do not|don t|dont|never|no need to|avoid|without|leave .* alone)\b")
_SMALL = frozenset(
    [
        "a",
        "an",
        "the",
        "my",
        "your",
        "our",
        "his",
        "her",
        "their",
        "its",
        "this",
        "that",
        "these",
        "those",
        "some",
        "any",
        "it",
        "them",
        "me",
        "us",
        "you",
        "i",
        "we",
        "one",
        "thing",
        "things",
        "something",
        "stuff",
        "in",
        "into",
        "inside",
        "on",
        "onto",
        "top",
        "to",
        "of",
        "off",
        "out",
        "from",
        "up",
        "down",
        "away",
        "back",
        "over",
        "under",
        "with",
        "using",
        "by",
        "at",
        "for",
        "near",
        "next",
        "beside",
        "open",
        "shut",
        "closed",
        "again",
        "please",
        "now",
        "there",
        "here",
        "s",
        "all",
        "way",
        "fully",
        "gently",
        "carefully",
        "quickly",
        "aside",
        "thanks",
        "thank",
        "is",
        "are",
        "be",
        "little",
        "bit",
        "good",
        "use",
        "table",
        "counter",
        "worktop",
        "desk",
        "side",
        "button",
        "switch",
        "lever",
        "handle",
        "knob",
    ]
)
"""Words that name no thing of their own. The last line is surfaces, and parts of other things."""
_OPENERS = frozenset(
    [
        "i",
        "im",
        "it",
        "its",
        "the",
        "a",
        "an",
        "this",
        "that",
        "these",
        "those",
        "there",
        "we",
        "you",
        "my",
        "our",
        "your",
        "he",
        "she",
        "they",
        "someone",
        "somebody",
        "something",
        "nothing",
        "everything",
        "what",
        "where",
        "why",
        "how",
        "when",
        "is",
        "are",
        "was",
        "were",
        "does",
        "do",
        "did",
        "has",
        "have",
        "can",
        "could",
        "would",
        "will",
        "should",
        "shall",
        "may",
        "might",
        "must",
        "no",
        "not",
        "too",
        "very",
        "so",
        "all",
        "time",
        "any",
        "some",
        "who",
        "oh",
        "ugh",
    ]
)
"""A clause that starts with one of these is no imperative."""


@dataclass(frozen=True)
class Reading:
    text: str
    effects: tuple[tuple[Effect, ...], ...]
    """For each thing that it says to do, the effects that would do. An indirect request has none."""
    nouns: tuple[tuple[str, ...], ...]
    """The phrases that name things, in the clauses that say what to do."""
    verb: str | None
    """Of an imperative that has no known effect."""
    words: tuple[str, ...]

    @property
    def moves_first_noun(self) -> bool:
        """It is of the form `put THIS in that`."""
        return (
            len(self.nouns) > 1
            and self.effects in ((_JOINS,), (_PARTS,))
            and "with" not in self.words
        )


def _stem(clause: str) -> str:
    """`putting the lid on` as `put the lid on`, if that is a known verb."""
    first, _, rest = clause.partition(" ")
    base = first.removesuffix("ing")
    forms = (f"{form} {rest}" for form in (base, base[:-1], f"{base}e") if base != first)
    return next((form for form in forms if _effects(form)), clause)


def _effects(clause: str) -> tuple[Effect, ...] | None:
    return next((effects for pattern, effects in _SENSES if re.match(pattern, clause)), None)


def _nouns(clause: str) -> list[tuple[str, ...]]:
    marked = " ".join("|" if word in _SMALL else word for word in clause.split()[1:])
    return [tuple(run.split()) for run in marked.split("|") if run.strip()]


def read(text: str) -> Reading:
    if len(text) > MAX_LENGTH:
        raise Refused(f"A command for rplusx may have {MAX_LENGTH} characters.")
    parts = (" ".join(re.findall(r"\w+", part)) for part in _BREAKS.split(text.lower()))
    clauses = [_stem(plain) for part in parts if (plain := _POLITE.sub("", part))]
    if any(_DENIAL.match(clause) for clause in clauses):
        raise Refused("That says what not to do, so the robot stays still. Say what it should do.")
    direct = [(clause, effects) for clause in clauses if (effects := _effects(clause))]
    nouns = tuple(noun for clause, _ in direct for noun in _nouns(clause))
    # Picking a thing up, or using it, is only the start of whatever comes next.
    effects = [it for _, it in direct[:-1] if "lift" not in it] + [it for _, it in direct[-1:]]
    firsts = (clause.split() for clause in clauses[:1] if not direct)
    verb = next(
        (
            it[0]
            for it in firsts
            if it[0] not in _OPENERS and it[1:2] and it[1] in _SMALL - {"s", "is", "are"}
        ),
        None,
    )
    return Reading(text, tuple(effects), nouns, verb, tuple(" ".join(clauses).split()))
