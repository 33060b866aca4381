"""Makes a tokenizer follow its tokenizer.json. transformers' classes keep only that file's vocabulary."""

import json
from pathlib import Path
from typing import Any

from tokenizers import AddedToken, Tokenizer
from transformers import TokenizersBackend

# The parts of a tokenizer.json that decide a text's tokens.
STEPS = ("normalizer", "pre_tokenizer", "model", "added_tokens")
# A class that has its own of these may treat a text in any way.
ENCODING_METHODS = ("__call__", "_encode_plus")


def follow_file(tokenizer: Any, file: Path) -> None:
    """The class still names the special tokens, and frames an encoder's texts with them."""
    rebuilt, saved = tokenizer.backend_tokenizer, Tokenizer.from_file(str(file))
    saved.no_truncation()
    saved.no_padding()
    if getattr(saved.model, "dropout", None):
        saved.model.dropout = None
    add_missing_tokens(saved, tokenizer)
    saved.post_processor = rebuilt.post_processor
    saved.decoder = saved.decoder or rebuilt.decoder
    saved.encode_special_tokens = rebuilt.encode_special_tokens
    tokenizer._tokenizer = saved


def add_missing_tokens(saved: Any, tokenizer: Any) -> None:
    """Those that only tokenizer_config.json or added_tokens.json add, or call special."""
    own = {token.content: token for token in saved.get_added_tokens_decoder().values()}
    stated = {
        str(token): int(id) for id, token in tokenizer.init_kwargs.get("added_tokens_decoder", {}).items()
    }
    for _, token in sorted(tokenizer.added_tokens_decoder.items()):
        if token.content not in own:
            # A token takes the next free id, so a gap before its own is filled.
            gap = range(saved.get_vocab_size(), stated.get(token.content, 0))
            saved.add_special_tokens([AddedToken(f"<|unused {id}|>") for id in gap])
            saved.add_tokens([token])
        elif token.special and not own[token.content].special:
            saved.add_special_tokens([own[token.content]])


def same_steps(one: Any, other: Any) -> bool:
    """Whether two tokenizers are built alike, and so give every text the same tokens."""
    if not one.is_fast or not other.is_fast:
        return type(one) is type(other)
    return all(
        getattr(type(tokenizer), name) is getattr(TokenizersBackend, name)
        for tokenizer in (one, other)
        for name in ENCODING_METHODS
    ) and steps_of(one) == steps_of(other)


def steps_of(tokenizer: Any) -> list[Any]:
    saved = json.loads(tokenizer.backend_tokenizer.to_str())
    # A special token is never looked for in a text. A chat uses only its id and the space that it takes.
    saved["added_tokens"] = [
        {**token, "normalized": False} if token["special"] else token for token in saved["added_tokens"]
    ]
    return [settings_of(saved[step]) for step in STEPS]


def settings_of(step: Any) -> Any:
    """A step without what is unset or affects only offsets, which classes write in several ways."""
    if not isinstance(step, dict):
        return step
    if step.get("type") == "Sequence":
        parts = [settings_of(part) for part in step.get("normalizers") or step.get("pretokenizers") or []]
        return parts if len(parts) > 1 else next(iter(parts), None)
    return {key: value for key, value in step.items() if value and key != "trim_offsets"}
