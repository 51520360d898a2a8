"""An OpenAI-compatible chat endpoint, asked again where its API says that this may help."""

import os
import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from motorium.core.errors import Refused, Unavailable

KEY_VARIABLE = "MOTORIUM_CHAT_KEY"
"""Its own name, so that a key for one provider is never sent to another."""
RETRIES = 2
FIRST_WAIT = 0.5
"""Seconds. It doubles with each retry, unless the endpoint says how long to wait."""

_TRANSIENT = (408, 409, 429)
_OUT_OF_CREDIT = ("insufficient_quota", "credit_balance_exhausted")
_TUNING = ("max_tokens", "temperature")
"""Reasoning models refuse these."""


class _Fault(Exception):
    """`wait` is the least time before another try, or None if that cannot help."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Endpoint:
    """No message quotes the endpoint, its URL or the HTTP library, since any can hold a key."""

    def __init__(self, url: str, model: str, timeout: float) -> None:
        self._url, self._model, self._timeout = url.rstrip("/"), model, timeout
        self._tuned = True

    def complete(self, messages: list[dict[str, Any]], max_tokens: int) -> tuple[str, bool]:
        """The reply, and whether it reached its end."""
        retries = 0
        while True:
            try:
                return self._ask(messages, max_tokens)
            except _Fault as fault:
                if fault.wait is None or fault.wait > self._timeout or retries == RETRIES:
                    raise Unavailable(
                        f"The chat model {self._model} cannot be used: {fault}."
                    ) from None
                time.sleep(fault.wait or FIRST_WAIT * 2**retries * random.uniform(0.75, 1))
            retries += 1

    def _ask(self, messages: list[dict[str, Any]], max_tokens: int) -> tuple[str, bool]:
        key, body = (
            os.environ.get(KEY_VARIABLE, "").strip(),
            {"model": self._model, "messages": messages},
        )
        if not (key.isascii() and key.isprintable()):
            raise _Fault(f"{KEY_VARIABLE} holds characters that no key has")
        try:
            response = httpx.post(
                f"{self._url}/chat/completions",
                json=body | ({"temperature": 0, "max_tokens": max_tokens} if self._tuned else {}),
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=self._timeout,
            )
        except httpx.TimeoutException:
            raise _Fault(
                f"it gave no answer in {self._timeout:g} s. Raise chat.timeout", 0
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            wait = 0 if isinstance(error, httpx.ReadError | httpx.RemoteProtocolError) else None
            raise _Fault(f"{type(error).__name__}. Check chat.url", wait) from None
        if (
            self._tuned
            and response.status_code == 400
            and any(name in response.text for name in _TUNING)
        ):
            self._tuned = False
            return self._ask(messages, max_tokens)
        if not response.is_success:
            raise _fault_of(response)
        try:
            choice = response.json()["choices"][0]
            text, ending = choice["message"].get("content") or "", choice.get("finish_reason")
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text if part["type"] == "text")
            if choice["message"].get("refusal") or ending == "content_filter":
                raise Refused(f"The chat model {self._model} declined to answer.")
            return text.replace(key or "\0", ""), ending != "length"
        except (AttributeError, LookupError, TypeError, ValueError):
            raise _Fault("its reply is not a chat completion. Check chat.url") from None


def _fault_of(response: httpx.Response) -> _Fault:
    status = response.status_code
    cause = f"it answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status in (401, 403):
        return _Fault(f"{cause}. Check that {KEY_VARIABLE} holds its key")
    if status == 402 or any(code in response.text for code in _OUT_OF_CREDIT):
        return _Fault(f"{cause}, since the account is out of credit")
    if "context_length_exceeded" in response.text:
        return _Fault(f"{cause}, since the prompt is too long for this model")
    if status in _TRANSIENT or status >= 500:
        wait = _retry_after(response.headers)
        return _Fault(f"{cause}. Try again " + (f"in {wait:.0f} s" if wait >= 1 else "later"), wait)
    return _Fault(f"{cause}. Check chat.url and chat.model")


def _retry_after(headers: httpx.Headers) -> float:
    """Seconds, which HTTP also lets a server give as a date."""
    said = headers.get("retry-after", "0")
    with suppress(ValueError):
        return max(0.0, float(headers.get("retry-after-ms", 0)) / 1000 or float(said))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(said).timestamp() - time.time())
    return 0.0
