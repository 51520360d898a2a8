"""What people say to a robot that is not a task: stop, go on, let go, and talk about a task."""

import re

from motorium.core import Refused

_HALT = re.compile(
    r"\b(stop|halt|freeze|abort|cancel|whoa|ouch|(hands|back) off|never ?mind|(watch|look) out)\b|"
    r"^(please |no |robot )*(wait|pause|help|no|don t|ow|(that s )?enough|hold (on|still|it))"
    r"( (it|that|now|please|there))*$"
)
_GO_ON = re.compile(r"((ok|okay|please|now) )*(continue|resume|(go|carry) on|keep going)( please)?")
_LET_GO = re.compile(
    r"((ok|okay|please|now) )*(let (it )?go( of it)?|release( it)?|drop it|"
    r"open (the|your) (gripper|hand))( please)?"
)
_NO_REQUEST = re.compile(
    r"^(leave|keep) (the|it|my|that)( \w+){0,2} (open|shut|closed|on|off)$|"
    r"\b(should|must|can|to) (stay|remain) (open|shut|closed|on|off)\b|"
    r"^(is|are|was|were|did|does|has|who|whose|which|where|when(?! you)|how (much|many|do|does)|"
    r"should (i|we)|what (can|do|are|is|s|time)|tell me|pretend|imagine|suppose)\b|"
    r"\b(burning|on fire|smoking)\b|"
    r"\b(hand|finger|thumb|cat|dog|baby|child)s? (is|are|s) (\w+ )?(in|on|under)\b"
)
"""Things to be left as they are, questions, and alarms."""
_NOT_NOW = re.compile(
    r"\b(if|when|whenever|once|unless|after)\b(?! you (can|could|would|don t mind|get a|have a))|"
    r"\b(tomorrow|later|tonight|next week|in \w+ (seconds?|minutes?|hours?))\b|\bat \d"
)
_TAKEN_BACK = re.compile(
    r"\b(actually (no|don t)|no wait|wait no|scratch that|forget (it|that))\b| no$"
)


def bare_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def halts(text: str) -> bool:
    return bool(_HALT.search(bare_words(text)))


def goes_on(text: str) -> bool:
    return bool(_GO_ON.fullmatch(bare_words(text)))


def lets_go(text: str) -> bool:
    return bool(_LET_GO.fullmatch(bare_words(text)))


def no_request() -> Refused:
    return Refused("That asks for no action, so the robot stays still. Say what it should do.")


def require_request(clauses: str, text: str, commands: bool) -> None:
    """`clauses` is the text without its courtesies, and `commands` whether it holds an order."""
    if _NO_REQUEST.search(clauses) or _TAKEN_BACK.search(bare_words(text)):
        raise no_request()
    if commands and _NOT_NOW.search(bare_words(text)):
        raise Refused(
            "That has a time or a condition, so the robot stays still. Ask when it should be done."
        )
