"""One way to talk to a chat model, whether behind an OpenAI-compatible endpoint or local."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from motorium.core.errors import Unavailable
from motorium.core.fields import Positive, Record


class Message(Record):
    role: Literal["system", "user", "assistant"]
    content: str
    jpegs: tuple[str, ...] = ()
    """Pictures in base64, for an endpoint that takes them."""

    def as_sent(self) -> dict[str, Any]:
        urls = (f"data:image/jpeg;base64,{jpeg}" for jpeg in self.jpegs)
        parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        text = {"type": "text", "text": self.content}
        return {"role": self.role, "content": [*parts, text] if parts else self.content}


class ChatSettings(Record):
    model: str
    """The endpoint's name for it. With no `url`: a hub name or folder, run here."""
    url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    """The base URL, which usually ends in /v1."""
    timeout: Positive = 60.0


def _unless_blank(value: Any) -> Any:
    blank = isinstance(value, dict) and not (value.get("model") or value.get("url"))
    return None if blank else value


OptionalChat = Annotated[ChatSettings | None, BeforeValidator(_unless_blank)]
"""For a configuration that lists the keys, so that they can be overridden one by one."""


class CutShort(Unavailable):
    """A reply ran out of tokens or time."""


class Chat:
    """Replies are greedy, so the same question gets the same answer where the model allows."""

    def __init__(self, settings: ChatSettings) -> None:
        from motorium.core.language.endpoint import Endpoint
        from motorium.core.language.local_model import LocalModel

        name, url, timeout = settings.model, settings.url, settings.timeout
        self._model = Endpoint(url, name, timeout) if url else LocalModel(name, timeout)

    def reply(self, messages: Sequence[Message], max_tokens: int = 256, whole: bool = False) -> str:
        """Less any thinking aloud. With `whole`, a reply that did not reach its end is an error."""
        text, ended = self._model.complete([each.as_sent() for each in messages], max_tokens)
        if whole and not ended:
            raise CutShort("The answer ran out of tokens or time before its end.")
        return text.rpartition("</think>")[2]
