"""What planning needs to know of a model, from its config alone."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM

from .failures import UnusableModel

POSITION_LIMITS = ("max_position_embeddings", "n_positions", "max_seq_len")
ATTENTION_WINDOWS = ("sliding_window", "attention_chunk_size", "window_size")


def stated(config: Any, names: tuple[str, ...]) -> list[int]:
    values = (getattr(config, name, None) for name in names)
    return [value for value in values if isinstance(value, int) and value > 0]


def attention_window(config: Any) -> int | None:
    """The longest text in which every token sees all before it, by the same rule."""
    windows = stated(config, ATTENTION_WINDOWS)
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        # Past this length the whole text gets other rotations, so its prefixes can't be shared.
        windows.append(rope["original_max_position_embeddings"])
    return min(windows, default=None)


def read_config(source: dict[str, Any]) -> Any:
    try:
        return AutoConfig.from_pretrained(**source)
    except (ValueError, OSError) as error:
        if "trust_remote_code" in str(error):
            raise UnusableModel(
                "it runs its own code. If you trust it, give the worker (or a local run) --allow-remote-code."
            ) from error
        raise UnusableModel(f"transformers can't read its config.json: {error}") from error


def describe(source: dict[str, Any]) -> dict[str, Any]:
    config = read_config(source)
    not_causal = UnusableModel(
        f"it is a {config.model_type} model, which doesn't predict text left to right. "
        "Choose a causal language model, such as GPT-2, OPT, BLOOM or Llama."
    )
    masked = any(name.endswith("ForMaskedLM") for name in config.architectures or [])
    if masked or getattr(config, "is_encoder_decoder", False):
        raise not_causal
    dtype = str(config.dtype or "float32").removeprefix("torch.")
    try:
        with torch.device("meta"):
            skeleton = AutoModelForCausalLM.from_config(config, trust_remote_code=source["trust_remote_code"])
    except ValueError as error:
        raise not_causal from error
    text = config.get_text_config()
    return {
        "parameters": sum(parameter.numel() for parameter in skeleton.parameters()),
        "positions": next(iter(stated(text, POSITION_LIMITS)), None),
        "window": attention_window(text),
        "dtype": dtype,
        "quantization": (getattr(config, "quantization_config", None) or {}).get("quant_method"),
    }
