"""One verb and the words around it. Every word must be used, or the clause is not understood."""

from collections.abc import Iterable
from typing import Any

from motorium.plugins.l2r.language.lexicon import Token, Unclear


class Clause:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self._unused = list(tokens)
        self.text = " ".join(token.text for token in self._unused)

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
        texts = [token.text for token in self._unused if token.kind == kind]
        if len(texts) > 1:
            raise Unclear(f"it cannot use both {texts[0]!r} and {texts[1]!r} at once")
        return next(iter(self.take_all(kind)), default)

    def amount(self, kind: str, default: Any = None) -> Any:
        """The one quantity of a kind, which must be more than zero."""
        value = self.take(kind)
        if value is not None and value <= 0:
            raise Unclear(f"a {kind} must be more than zero; say the direction in words")
        return default if value is None else value

    def flag(self, kind: str) -> bool:
        return bool(self.take_all(kind))

    def finish(self) -> None:
        if self._unused:
            raise Unclear(f"it cannot fit {self._unused[0].text!r} into {self.text[:80]!r}")
