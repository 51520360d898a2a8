"""One way to talk to a chat model, whether behind an OpenAI-compatible endpoint or local."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from motorium.core.errors import Unavailable
from motorium.core.fields import Positive, Record

KEY_VARIABLE = "MOTORIUM_CHAT_KEY"
"""Its own name, so that a key for one provider is never sent to another."""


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


class Chat:
    """Replies are greedy, so the same question gets the same answer where the model allows."""

    def __init__(self, settings: ChatSettings) -> None:
        self._settings = settings

    def reply(self, messages: Sequence[Message], max_tokens: int = 256) -> str:
        ask = self._ask_endpoint if self._settings.url else self._ask_local
        return ask([message.as_sent() for message in messages], max_tokens)

    def _ask_endpoint(self, messages: list[dict[str, Any]], max_tokens: int) -> str:
        import httpx

        settings, key = self._settings, os.environ.get(KEY_VARIABLE, "").strip()
        body = {
            "model": settings.model,
            "messages": messages,
            "temperature": 0,
            "max_tokens": max_tokens,
        }
        try:
            response = httpx.post(
                f"{str(settings.url).rstrip('/')}/chat/completions",
                json=body,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=settings.timeout,
            )
            if response.is_success:
                return str(response.json()["choices"][0]["message"]["content"] or "")
            cause = f"it answered {response.status_code} {response.reason_phrase}"
            cause += f"; set {KEY_VARIABLE} to its key" * (response.status_code in (401, 403))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = type(error).__name__  # Its text can hold the key.
        except (LookupError, TypeError, ValueError):
            cause = "its reply is not a chat completion"
        raise Unavailable(
            f"The chat model {settings.model} cannot be used: {cause}. Check chat.url."
        )

    def _ask_local(self, messages: list[dict[str, Any]], max_tokens: int) -> str:
        tokenizer, model = self._local
        given = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        made = model.generate(**given, max_new_tokens=max_tokens, do_sample=False)
        return str(
            tokenizer.decode(made[0, given["input_ids"].shape[1] :], skip_special_tokens=True)
        )

    @cached_property
    def _local(self) -> tuple[Any, Any]:
        name = self._settings.model
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            import transformers

            transformers.logging.disable_progress_bar()
            model = transformers.AutoModelForCausalLM.from_pretrained(name, use_safetensors=True)
            return transformers.AutoTokenizer.from_pretrained(name), model
        except ImportError:
            raise Unavailable("A local chat model needs `pip install 'motorium[chat]'`.") from None
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0].rstrip(".")
            raise Unavailable(f"Cannot load the chat model {name}: {reason}.") from None
