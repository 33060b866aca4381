"""Finds the token that stood before a model's texts in training."""

import json
import re
from typing import Any

from .files import ModelFiles

NO_START = "it names no token to put before a text. Give its tokenizer_config.json a bos_token."
# What separates documents in GPT-2's vocabulary and its descendants, such as Qwen's.
END_OF_TEXT = "<|endoftext|>"
# A config's ids may be its class's defaults, and then name any token.
NO_SEPARATOR = re.compile("pad|unk|mask", re.IGNORECASE)


def find_start_token(tokenizer: Any, files: ModelFiles) -> int | None:
    """An end token comes last, since a fine-tune may have made that its chat's end of turn."""
    if tokenizer.bos_token_id is not None and not is_invented(tokenizer.bos_token, files.tokenizer_files()):
        return int(tokenizer.bos_token_id)
    named = set(tokenizer.all_special_tokens)
    special = {
        token.content: id
        for id, token in tokenizer.added_tokens_decoder.items()
        if (token.special or token.content in named) and token.content != tokenizer.bos_token
    }
    separators = [id for content, id in special.items() if not NO_SEPARATOR.search(content)]
    # A trainer may have cleared the id in one of the two.
    configs = [
        files.read_json(name) for name in ("config.json", "generation_config.json") if files.fetch(name)
    ]
    configs += [config["text_config"] for config in configs if config.get("text_config")]

    def stated(key: str) -> list[Any]:
        return [config[key] for config in configs if config.get(key) in separators]

    found = [
        *stated("bos_token_id"),
        special.get(END_OF_TEXT),
        None if tokenizer.eos_token == tokenizer.bos_token else tokenizer.eos_token_id,
        *stated("eos_token_id"),
    ]
    return next((int(token) for token in found if token is not None), None)


def is_invented(token: str, files: ModelFiles) -> bool:
    """Whether it is only the default of the tokenizer's class, and so was never trained."""
    names = files.tokenizer_names()
    return (
        "tokenizer.json" in names
        and token.isascii()
        and not any(json.dumps(token).encode() in files.require(name).read_bytes() for name in names)
    )
