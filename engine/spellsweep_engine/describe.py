"""What planning needs to know of a model, from its config alone."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from .adapters import check_adapter
from .failures import UnusableModel, unusable_on_failure
from .files import ModelFiles

DTYPES = ("float32", "float16", "bfloat16")
POSITION_LIMITS = ("max_position_embeddings", "n_positions", "max_seq_len")
# Not n_positions, which some T5s state: their positions are relative, and have no end.
ENCODER_LIMITS = ("max_encoder_position_embeddings", "max_position_embeddings")
# How the names end of the lengths past which attention follows another rule, such as a sliding window.
WINDOW_ENDINGS = ("window", "window_size", "attention_chunk_size", "index_topk", "floor_scale")
SCORING_SETTINGS = {
    "return_dict": True,
    "output_attentions": False,
    "output_hidden_states": False,
    "output_router_logits": False,
    "_attn_implementation": None,
}


def stated(config: Any, names: tuple[str, ...]) -> list[int]:
    values = (getattr(config, name, None) for name in names)
    return [value for value in values if isinstance(value, int) and value > 0]


def attention_windows(config: Any) -> list[int]:
    return sorted(set(stated(config, tuple(name for name in vars(config) if name.endswith(WINDOW_ENDINGS)))))


def sharing_limit(config: Any) -> int | None:
    """Past this length LongRoPE gives a whole text other rotations, so its prefixes can't be shared."""
    rope = getattr(config, "rope_parameters", None) or {}
    return rope["original_max_position_embeddings"] if rope.get("rope_type") == "longrope" else None


def for_scoring(config: Any) -> Any:
    """Undoes what a training may have left in a config and in those of its parts."""
    for name, value in SCORING_SETTINGS.items():
        if hasattr(config, name):
            setattr(config, name, value)
    for name in config.sub_configs:
        if part := getattr(config, name, None):
            for_scoring(part)
    return config


def read_config(files: ModelFiles) -> Any:
    with files.blamed(), unusable_on_failure("transformers can't read its config.json"):
        files.read_json("config.json")
        try:
            return for_scoring(AutoConfig.from_pretrained(**files.source))
        except Exception as error:
            if "trust_remote_code" in str(error):
                raise UnusableModel(
                    "it runs its own code. If you trust it, "
                    "give the worker (or a local run) --allow-remote-code."
                ) from error
            raise


def is_encoder(config: Any) -> bool:
    """BERT's relatives also load as causal models, but see later tokens unless saved as decoders."""
    if any(name.endswith("ForMaskedLM") for name in config.architectures or []):
        return True
    is_decoder = getattr(config, "is_decoder", True) or getattr(config, "causal", False)
    return config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not is_decoder


def loader_of(config: Any) -> Any:
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM


def position_limit(config: Any) -> int | None:
    if config.is_encoder_decoder:
        return next(iter(stated(getattr(config, "encoder", config).get_text_config(), ENCODER_LIMITS)), None)
    return next(iter(stated(config.get_text_config(), POSITION_LIMITS)), None)


def caps_attention(config: Any) -> bool:
    parts = (config, config.get_text_config(), getattr(config, "encoder", None))
    return any(getattr(part, "attn_logit_softcapping", None) for part in parts)


def describe(files: ModelFiles) -> dict[str, Any]:
    if files.adapter:
        check_adapter(files.adapter)
    config = read_config(files)
    fault = (
        "whose encoder doesn't read text"
        if config.is_encoder_decoder
        else "which doesn't predict text left to right"
    )
    unfit = UnusableModel(
        f"it is a {config.model_type} model, {fault}. Choose a causal language model, such as GPT-2, OPT, "
        "BLOOM or Llama, or a text-to-text one such as T5."
    )
    if is_encoder(config) and not config.is_encoder_decoder:
        raise unfit
    dtype = str(config.dtype or config.get_text_config().dtype).removeprefix("torch.")
    with unusable_on_failure("transformers can't build it from its config.json"), torch.device("meta"):
        try:
            skeleton = loader_of(config).from_config(
                config, dtype=torch.float32, trust_remote_code=files.allow_remote_code
            )
        except ValueError as error:
            if "Unrecognized configuration class" in str(error):
                raise unfit from error
            raise
    return {
        "parameters": sum(parameter.numel() for parameter in skeleton.parameters()),
        "positions": position_limit(config),
        "window": sharing_limit(config.get_text_config()),
        "encoderDecoder": bool(config.is_encoder_decoder),
        "attentionCap": caps_attention(config),
        "dtype": dtype if dtype in DTYPES else None,
        "quantization": (getattr(config, "quantization_config", None) or {}).get("quant_method"),
    }
