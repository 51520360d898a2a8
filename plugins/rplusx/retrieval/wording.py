"""Reads a command for its things, and for the effect that tells it from its opposite."""

import re
from dataclasses import dataclass

from motorium.core import Refused
from motorium.plugins.rplusx.effects import Effect
from motorium.plugins.rplusx.retrieval.interjections import bare_words, halts, require_request

MAX_LENGTH = 1000

JOINS: tuple[Effect, ...] = ("in", "on", "close")
PARTS: tuple[Effect, ...] = ("out", "off", "open")

_PUT = (
    "put|place|set|drop|throw|toss|chuck|stick|pop|lay|move|return|load|add|transfer|stack|stow|"
    "store|bring|carry|tidy|pack|slide|push|get|leave|rest|fit|serve|stash|slip|deposit"
)
_TAKE = (
    "take|get|remove|pull|lift|fetch|grab|pick|move|bring|fish|slide|clear|unload|retrieve|"
    "extract|draw|pluck|scoop|ease|tug|yank"
)
_SWITCH = "turn|switch|flick|flip|power|click"
_SENSES: list[tuple[str, tuple[Effect, ...]]] = [
    (rf"({_PUT})\b.*\b(next to|beside|besides|under|underneath|behind|near|in front of)\b", ()),
    (r"(kill|cut|douse) the (light|lamp)", ("darken",)),
    (rf"({_SWITCH}|shut)\b.*\b(off|out)\b|put\b.*\b(light|lamp)s? out$", ("darken",)),
    (r"(deactivate|dim|extinguish|put out the light|put out the lamp)\b", ("darken",)),
    (rf"({_SWITCH})\b.*\bon\b", ("light", "press")),
    (r"(start|activate|light(?! off| out)|fire up|power up)\b", ("light", "press")),
    (r"(put|get|pop) (on the \w+|the \w+ (back )?on)$", ("light", "press", "on")),
    (r"(open|uncover|unlatch)\b|(pull|slide|push|swing|draw|get)\b.*\bopen(ed)?\b", ("open",)),
    (r"(close|shut|cover|seal)\b", ("close",)),
    (r"(pull|slide|push|swing|get)\b.*\b(shut|closed|home)\b", ("close",)),
    (r"get\b.*\b(going|shining|lit|started|working)$", ("light", "press")),
    (r"(wipe|clean|scrub|rub|polish|dust|stir|sponge|mop|wash)\b", ("rub",)),
    (r"(pour|tip)\b", ("pour",)),
    (r"(twist|screw|unscrew|rotate|turn)\b", ("twist",)),
    (r"(press|push|pull|slide|hold|pop)\b.*\bdown\b|lower\b", ("lower", "press")),
    (rf"({_TAKE}|{_PUT})\b.*\b(on|onto|to) the (table|counter|side|worktop)\b", PARTS),
    (rf"({_TAKE}|{_PUT})\b.*\b(out of|off|from)\b.*\b(in|into|on|onto|to) (the|a|my)\b", JOINS),
    (rf"({_TAKE})\b.*\b(out|off|from|outside)\b|(remove|unload|empty|extract|clear)\b", PARTS),
    (rf"({_PUT}|take)\b.*\b(in|into|inside|on|onto|to|back|over)\b", JOINS),
    (rf"({_PUT})\b.*\b(away|out)\b|(discard|dispose|bin|recycle|replace|fill|get rid)\b", JOINS),
    (r"(press|tap|hit|click|ring|poke|depress)\b", ("press",)),
    (r"(push|nudge|shove)\b", ("push", "press")),
    (r"(pull|tug)\b", ("pull",)),
    (r"raise\b|(push|pull|slide|pop)\b.*\bup\b", ("raise", "lift", "off")),
    (r"(take|grab|pick|fetch|get|bring|give|hand|pass|lift|hold)\b", ("lift", "out", "off")),
    (r"(move|carry|shift|slide)\b", ("move", "out", "off")),
    (r"(drop|release|let go|undo)\b", ()),
]  # fmt: skip
"""Tried in order, at the start of a clause. A clip must have one of the effects."""

_SOON, _AJAR = r"( \w+){0,3} ", r"(open|ajar|uncovered)\b"
_LEANINGS: list[tuple[str, tuple[Effect, ...]]] = [
    (rf"\b(not|n t|dont) (want|be|like){_SOON}{_AJAR}", ("close",)),
    (r"\b(do not|don t|dont|no longer) (want|need)\b(?! to\b)|^no\b", ("darken", *JOINS)),
    (r"dazzl|glar(e|ing)|blinding|too (bright|much light)", ("darken",)),
    (r"^(\w+ ){1,2}(off|out)$", ("darken", "off", "out")),
    (rf"\b(left|leav\w+|is|s|still|wide|stay|standing){_SOON}{_AJAR}", ("close",)),
    (r"\b(sticking|jutting|poking|hanging|pulled|lying|sitting|left) out\b", JOINS),
    (rf"\b(want|need|like|have|be|get){_SOON}(closed|shut|covered|back)\b", JOINS),
    (rf"\b(want|need|like|have|be|get){_SOON}(open|opened|uncovered|outside|out of)\b", PARTS),
    (rf"\b(want|need|like|have|be|get){_SOON}off\b", (*PARTS, "darken")),
    (rf"\b(want|need|like|have|be|get){_SOON}lit\b", ("light",)),
    (r"\bwithout (its|the|a)\b|\b(is|s|still) (shut|closed|covered)\b(?! in| with)", PARTS),
    (r"\b(get at|get into|from inside)\b", (*PARTS, "rub")),
    (r"\bput (away|back)\b", JOINS),
    (r"\b(belongs?|goes|go|ends? up|should be|lives?) (back )?(in|into|on|onto)\b", JOINS),
]  # fmt: skip
"""The same, anywhere in a sentence that gives no plain command."""

_POLITE = re.compile(
    r"^((please|now|then|and|just|kindly|ok|okay|hey|robot|go ahead|go|also|quickly|gently|"
    r"carefully|let s|lets|(can|could|would|will) (you|we)( mind)?|do you mind|time to|"
    r"i (want|need|d like|would like) you to|help me( to)?)\b ?)*"
)
_BREAKS = re.compile(
    r"[,.;:!?]|\s[-\u2013\u2014]+\s|\b(?:so|because|since|as|before|while|until|if|but|then|and)\b"
)
_DENIAL = re.compile(
    r"(do not|don t|dont|never|no need to|avoid) (?!leave|let|forget)|leave .* alone\b"
)
_GIVES = re.compile(r"give (.+?) a (?:(?:quick|good|little|gentle|proper|firm) )?(\w+)(.*)")
_THE_TABLE = r"(?<!\bon )\bthe (\w+ )?(table|counter|worktop|desk)\b"
_DISCARDS = re.compile(r"\b(throw|toss|chuck)\b.*\b(away|out)\b|\b(discard|dispose|get rid)\b")
_SMALL = frozenset(
    """a an the my your our his her their its this that these those some any it them me us you i we
    one thing things something stuff in into inside on onto top to of off out from up down away back
    over under with using by at for near next beside open shut closed again please now there here s
    all way fully gently carefully quickly aside thanks thank is are be little bit good use rid
    outside place position home wipe scrub clean quick
    table counter worktop desk side button switch lever handle knob""".split()  # noqa: SIM905
)
"""Words that name no thing of their own. The last line is surfaces, and parts of other things."""
_OTHER_WORK = frozenset(
    """peel cut chop slice dice grate mash mix whisk knead smash break crush crumple tear bend burn
    eat drink taste bite cook fry boil bake roast heat microwave unplug plug fold unfold iron hang
    rinse dry soak wring squeeze shake weigh count paint write read sew fix repair
    assemble sharpen water feed charge call buy order sell hide wrap lock unlock sweep vacuum
    touch knock spin roll spread butter""".split()  # noqa: SIM905
)
"""Verbs for work that no measured effect shows."""


@dataclass(frozen=True)
class Reading:
    text: str
    words: tuple[str, ...]
    effects: tuple[tuple[Effect, ...], ...]
    """For each thing that it says to do, or leans toward, the effects that would do."""
    nouns: tuple[tuple[str, ...], ...]
    """The phrases that name things, in the clauses that plainly say what to do."""

    @property
    def wipes_the_table(self) -> bool:
        return self.effects == (("rub",),) and bool(re.search(_THE_TABLE, " ".join(self.words)))

    @property
    def moves_first_noun(self) -> bool:
        """It is of the form `put THIS in that`, or `lift THIS`."""
        if len(self.nouns) == len(self.effects) == 1:
            return bool({"lift", "move"} & {*self.effects[0]})
        return (
            len(self.nouns) > 1
            and self.effects in ((JOINS,), (PARTS,))
            and not {"with", "empty", "clear", "fill"} & {*self.words}
        )


def _stem(clause: str) -> str:
    """`putting the lid on` and `give the door a push` as plain commands, if the verb is known."""
    if (given := _GIVES.fullmatch(clause)) and _effects(plain := given.expand(r"\2 \1\3")):
        return plain
    first, _, rest = clause.partition(" ")
    base = first.removesuffix("ing")
    forms = (f"{form} {rest}" for form in (base, base[:-1], f"{base}e") if base != first)
    return next((form for form in forms if _effects(form)), clause)


def _effects(clause: str) -> tuple[Effect, ...] | None:
    if clause.partition(" ")[0] in _OTHER_WORK:
        return ()
    return next((effects for pattern, effects in _SENSES if re.match(pattern, clause)), None)


def _nouns(clause: str) -> list[tuple[str, ...]]:
    marked = " ".join("|" if word in _SMALL else word for word in clause.split()[1:])
    return [tuple(run.split()) for run in marked.split("|") if run.strip()]


def read(text: str) -> Reading:
    if len(text) > MAX_LENGTH:
        raise Refused(f"A command for rplusx may have {MAX_LENGTH} characters.")
    if halts(text):
        raise Refused("That says to stop, so the robot stays still.")
    parts = map(bare_words, _BREAKS.split(text.lower()))
    clauses = [_stem(plain) for part in parts if (plain := _POLITE.sub("", part))]
    if any(_DENIAL.match(clause) for clause in clauses):
        raise Refused("That says what not to do, so the robot stays still. Say what it should do.")
    whole = " ".join(clauses)
    direct = [(it, effects) for it in clauses if (effects := _effects(it)) is not None]
    # With no comma after a condition, the order starts in the middle of a clause.
    buried = (match.group(1) for match in re.finditer(r"(?=\b(\w+ (on |off )?the \w+))", whole))
    require_request(whole, text, bool(direct) or any(map(_effects, buried)))
    if re.search(
        r"\b(the|a|an|my) \w+ and (the|a|an|my) \w+ (in|into|on|onto|out|off)\b", text.lower()
    ):
        raise Refused("That is about two things, so the robot stays still. Ask for one at a time.")
    nouns = tuple(noun for clause, _ in direct for noun in _nouns(clause))
    if len(nouns) == 1 and _DISCARDS.search(whole):
        nouns += (("bin",),)
    # Picking a thing up is only the start of whatever comes next.
    asked = [it for _, it in direct[:-1] if "lift" not in it] + [it for _, it in direct[-1:]]
    leanings = [it for pattern, it in _LEANINGS if re.search(pattern, whole)][:1]
    return Reading(text, tuple(whole.split()), tuple(asked or leanings), nouns)
