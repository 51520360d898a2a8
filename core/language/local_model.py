"""A Hugging Face chat model that runs in this process."""

import operator
import os
import threading
from functools import cached_property
from itertools import takewhile
from typing import Any

from motorium.core.errors import Unavailable


class LocalModel:
    """Prompts that begin alike, as one task's do, reuse the work on their common start."""

    def __init__(self, name: str, timeout: float) -> None:
        self._name, self._timeout, self._lock = name, timeout, threading.Lock()
        self._recent: list[tuple[list[int], Any]] = []
        """Tokens, and the attention cache that holds all but the last of them."""

    def complete(self, messages: list[dict[str, Any]], max_tokens: int) -> tuple[str, bool]:
        """The reply, and whether it reached its end within the tokens and the time."""
        with self._lock:
            tokenizer, model = self._loaded
            given = tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, return_tensors="pt"
            )
            prompt = given["input_ids"][0].tolist()
            made = model.generate(
                **given,
                cache=self._cache_for(prompt),
                max_new_tokens=max_tokens,
                max_time=self._timeout,
                do_sample=False,
                return_dict_in_generate=True,
            )
            tokens, cache = made.sequences[0].tolist(), made.cache
            if cache is not None and not any(cache.is_sliding):
                self._recent = [*self._recent[-1:], (tokens, cache)]
            ends = model.generation_config.eos_token_id
            whole = tokens[-1] in (ends if isinstance(ends, list) else [ends])
            return str(tokenizer.decode(tokens[len(prompt) :], skip_special_tokens=True)), whole

    def _cache_for(self, prompt: list[int]) -> Any:
        for index, (tokens, cache) in enumerate(self._recent):
            shared = sum(takewhile(bool, map(operator.eq, tokens[:-1], prompt[:-1])))
            if shared > len(prompt) / 2:
                del self._recent[index]
                if excess := cache.get_seq_length() - shared:
                    cache.crop(-excess)
                return cache
        return None

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            import transformers
        except ImportError:
            raise Unavailable("A local chat model needs `pip install 'motorium[chat]'`.") from None
        transformers.logging.disable_progress_bar()
        for offline in (True, False):  # Asking the hub first takes minutes without a network.
            try:
                tokenizer = transformers.AutoTokenizer.from_pretrained(
                    self._name, local_files_only=offline
                )
                model = transformers.AutoModelForCausalLM.from_pretrained(
                    self._name, use_safetensors=True, local_files_only=offline
                )
            except (OSError, ValueError) as error:
                reason = str(error).partition("\n")[0].rstrip(".")
                continue
            if tokenizer.chat_template:
                return tokenizer, model
            reason = "it has no chat template, so choose an instruction-tuned model"
        raise Unavailable(f"Cannot load the chat model {self._name}: {reason}.")
