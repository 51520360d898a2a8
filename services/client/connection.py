"""Requests to a gateway, with its problem documents raised as exceptions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Self

import httpx
from pydantic import BaseModel, ValidationError

from motorium.core import InvalidInput, MotoriumError, Unavailable, wire
from motorium.services.client.messages import Problem

_Content = bytes | Iterable[bytes] | None


class Connection:
    def __init__(self, url: str = "http://127.0.0.1:8000", timeout: float = 120.0) -> None:
        try:
            self.url = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL as error:
            raise InvalidInput(f"{url} is not a URL: {error}.") from None
        if self.url.scheme not in ("http", "https") or not self.url.host:
            raise InvalidInput(f"{url} is not an HTTP URL, like http://127.0.0.1:8000.")
        self.timeout = timeout
        # A robot's link to its gateway is direct, whatever proxy the shell names.
        self._http = httpx.Client(base_url=self.url, timeout=timeout, trust_env=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def stream(
        self,
        method: str,
        path: str,
        content: _Content = None,
        headers: Mapping[str, str] | None = None,
    ) -> Iterator[httpx.Response]:
        """A successful reply, whose body has yet to be read."""
        headers = {"accept": wire.MEDIA_TYPES["json"], **(headers or {})}
        try:
            with self._http.stream(method, path, content=content, headers=headers) as reply:
                if not reply.is_success:
                    raise self.failure(reply.read())
                yield reply
        except httpx.HTTPError as error:
            raise self.unreachable(error) from None

    def exchange(
        self, method: str, path: str, content: _Content, headers: Mapping[str, str]
    ) -> bytes:
        with self.stream(method, path, content, headers) as reply:
            return reply.read()

    def send(self, method: str, path: str, body: BaseModel | None = None) -> bytes:
        """The JSON body of the reply to a request."""
        content = wire.encode(body, "msgpack") if body else None
        return self.exchange(method, path, content, {"content-type": wire.MEDIA_TYPES["msgpack"]})

    def ask(
        self, kind: type[wire.RecordT], method: str, path: str, body: BaseModel | None = None
    ) -> wire.RecordT:
        """The reply to a request, as a record."""
        return self.read(kind, self.send(method, path, body))

    def read(self, kind: type[wire.RecordT], content: bytes) -> wire.RecordT:
        try:
            return kind.model_validate_json(content)
        except ValidationError:
            raise self.failure(content) from None

    def unreachable(self, error: Exception) -> Unavailable:
        return Unavailable(
            f"No answer from the gateway at {self.url} ({str(error) or type(error).__name__}). "
            "Check the address, and that `motorium serve` is running."
        )

    def failure(self, content: str | bytes) -> MotoriumError:
        try:
            return Problem.model_validate_json(content).error()
        except ValidationError:
            return Unavailable(f"The server at {self.url} does not answer like a Motorium gateway.")
