"""Puts a clip into words, and into the ways that people hint at such an action."""

from dataclasses import dataclass

from motorium.plugins.rplusx.effects import Effect

_CARRIES: dict[Effect, str] = {
    "in": "put the {thing} in the {holder}",
    "on": "put the {thing} on the {holder}",
    "out": "take the {thing} out of the {holder}",
    "off": "take the {thing} off the {holder}",
    "rub": "wipe the {holder} with the {thing}",
    "pour": "pour from the {thing} into the {holder}",
}
_WORKS: dict[Effect, str] = {
    "light": "turn on the {thing}",
    "darken": "turn off the {thing}",
    "lift": "pick up the {thing}",
    "twist": "turn the {thing}",
    "rub": "wipe with the {thing}",
    "pour": "pour from the {thing}",
}
_HINTS: dict[Effect, tuple[str, ...]] = {
    "open": (
        "I need something that is inside the {holder}",
        "let me look and see what is in the {holder}",
        "the {holder} is shut and I cannot get into it",
        "I want to add something to what is in the {holder}",
        "I need to get at what is in the {holder}, to stir it, taste it or check it",
        "the {holder} needs air, it is too hot inside or overflowing",
    ),
    "close": (
        "somebody left the {holder} open",
        "the {holder} should not stay open, it is in the way",
        "I have finished with the {holder}",
        "keep what is in the {holder} covered and warm, so that nothing escapes",
        "keep flies, dust, pets and children out of the {holder}",
        "someone will bump into the {holder}",
    ),
    "in": (
        "the {thing} belongs in the {holder}",
        "the {thing} should not be left lying on the table, tidy it away",
        "I am done with the {thing} and do not want it",
        "the {thing} has not been put away",
        "the {holder} is bare",
    ),
    "on": (
        "the {thing} belongs on the {holder}",
        "the {thing} should not be left lying on the table",
    ),
    "out": (
        "I want the {thing} that is in the {holder}",
        "I would like to have the {thing} now",
        "I fancy something from the {holder}",
        "the {thing} should not stay in the {holder}",
        "the {holder} should be empty, I need it for something else",
    ),
    "off": ("the {thing} should not be on the {holder}",),
    "rub": ("the {holder} is dirty and needs cleaning",),
    "light": ("it is too dark, dim and gloomy", "I cannot see"),
    "darken": ("it is too bright", "the glare hurts my eyes", "I want to sleep"),
    "press": ("I want to use the {thing}",),
}
_ONE_WAY: dict[Effect, Effect] = {
    "in": "out",
    "on": "off",
    "open": "close",
    "light": "darken",
    "pull": "push",
}
_KINDS: dict[Effect, str] = {
    **dict.fromkeys(("in", "on"), "put"),
    **dict.fromkeys(("out", "off", "lift"), "take"),
    **{it: it for it in ("open", "close", "light", "darken", "press", "rub")},
}
_OPPOSITES = _ONE_WAY | {other: one for one, other in _ONE_WAY.items()}


@dataclass(frozen=True)
class Caption:
    """Names are a picture model's best guesses."""

    effects: tuple[Effect, ...]
    thing: str
    holder: str | None

    def __str__(self) -> str:
        effect = self.effects[0]
        forms = _WORKS | _CARRIES if self.holder else _WORKS
        return self._filled(forms.get(effect, f"{effect} the {{thing}}"))

    @property
    def action(self) -> tuple[str | None, ...]:
        """What all clips of one action share."""
        return self.thing, self.holder, _KINDS.get(self.effects[0], self.effects[0])

    def opposite(self) -> "Caption | None":
        reversed_ = tuple(_OPPOSITES.get(it, it) for it in self.effects)
        return (
            Caption(reversed_, self.thing, self.holder) if self.effects[0] in _OPPOSITES else None
        )

    def kinds(self) -> set[str]:
        """Its kinds of work, as `wishes.yaml` names them."""
        kinds = {_KINDS[it] for it in self.effects if it in _KINDS}
        if not self.holder and kinds & {"open", "close"}:  # A drawer that slides out is not taken.
            kinds -= {"put", "take"}
        return kinds or {"other"}

    def hints(self) -> list[str]:
        whole = self.holder and not {"open", "close"} & set(self.effects)
        effects = (
            self.effects
            if whole
            else [it for it in self.effects if it not in ("in", "out", "on", "off")]
        )
        return [str(self), *(self._filled(hint) for it in effects for hint in _HINTS.get(it, ()))]

    def _filled(self, form: str) -> str:
        return form.format(thing=self.thing, holder=self.holder or self.thing)
