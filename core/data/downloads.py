"""Pretrained models, fetched once from the Hugging Face hub into the user's cache."""

import os
from pathlib import Path

from motorium.core.errors import Unavailable


def pretrained_file(model: str, file: str) -> Path:
    """A file of a model. `model` is a folder, or a hub name with an optional `@revision`."""
    if Path(model).is_dir():
        if not (Path(model) / file).is_file():
            raise Unavailable(f"The model folder {model} lacks {file}.")
        return Path(model) / file
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    name, _, revision = model.partition("@")
    try:
        cached = try_to_load_from_cache(name, file, revision=revision or None)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(name, file, revision=revision or None))
    except Exception as error:  # The hub client passes on the errors of its HTTP library.
        reason = str(error).partition("\n")[0].partition(". ")[0]
        raise Unavailable(
            f"Cannot download {file} of {name} from huggingface.co ({reason}). Connect once, or "
            "copy ~/.cache/huggingface from a machine that has."
        ) from None
