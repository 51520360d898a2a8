"""A sentence encoder that needs neither torch nor a key."""

import os
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motorium.core.data.downloads import pretrained_file

MINI_LM = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
"""sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0), in ONNX form."""
MAX_TOKENS = 256

Vectors = NDArray[np.float32]


def onnx_session(model: str | bytes, threads: int) -> Any:
    """An ONNX Runtime session that reports to nobody and leaves the cores free between calls."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class TextEncoder:
    """A BERT-like model with `tokenizer.json` and `onnx/model.onnx`. It reads 256 tokens."""

    def __init__(self, model: str = MINI_LM) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(pretrained_file(model, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._session = onnx_session(str(pretrained_file(model, "onnx/model.onnx")), threads=1)
        self._inputs = [given.name for given in self._session.get_inputs()]

    def tokens(self, text: str) -> Vectors:
        """A vector for each word piece, in its context."""
        ids = np.array([self._tokenizer.encode(text).ids])
        given = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0][0]

    def sentence(self, text: str) -> Vectors:
        """A unit vector. The dot product of two says how alike their meanings are."""
        return pool(self.tokens(text))


def pool(tokens: Vectors) -> Vectors:
    """The sentence vector of these token vectors."""
    total = tokens.sum(axis=0)
    return total / np.linalg.norm(total)


text_encoder = cache(TextEncoder)
"""The process's one copy of an encoder."""
