"""One verb and the words around it. Every word must be used, or the clause is not understood."""

from collections.abc import Iterable
from typing import Any

from motorium.plugins.l2r.language.builtin.lexicon import Token, Unclear


class Clause:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self._unused = list(tokens)
        self.text = " ".join(token.text for token in self._unused)
        verbs = self.take_all("verb")
        # "Go at a trot" and "hold your paw raised" each have two words for one thing.
        if len(verbs) > 1 and (len(verbs) > 2 or verbs[0] not in ("go", verbs[1])):
            raise Unclear(f"{self.text!r} has two verbs; put 'while' or 'then' between them")
        self.verb: str = verbs[-1] if verbs else ""

    @property
    def is_spent(self) -> bool:
        return not self._unused

    def extend(self, other: "Clause") -> None:
        self._unused += other._unused
        self.text += f" {other.text}"

    def words(self, kind: str) -> list[str]:
        return [token.text for token in self._unused if token.kind == kind]

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self._unused)

    def peek(self, kind: str) -> list[Any]:
        return [token.value for token in self._unused if token.kind == kind]

    def take_all(self, kind: str) -> list[Any]:
        values = self.peek(kind)
        self._unused = [token for token in self._unused if token.kind != kind]
        return values

    def take(self, kind: str, default: Any = None) -> Any:
        """The one value of a kind, if it is there."""
        texts = self.words(kind)
        if len(texts) > 1:
            raise Unclear(f"it cannot use both {texts[0]!r} and {texts[1]!r} at once")
        return next(iter(self.take_all(kind)), default)

    def amount(self, kind: str, default: Any = None) -> Any:
        """The one quantity of a kind, which must be more than zero."""
        words, value = self.words(kind), self.take(kind)
        if value is not None and value <= 0:
            hint = "; say the direction in words" if value else ""
            raise Unclear(f"{words[0]!r} must be more than zero{hint}")
        return default if value is None else value

    def flag(self, kind: str) -> bool:
        return bool(self.take_all(kind))

    def finish(self) -> None:
        if self._unused:
            raise Unclear(f"it cannot fit {self._unused[0].text!r} into {self.text[:80]!r}")
