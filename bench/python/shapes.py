"""Saves a random model of a real shape, and a Llama of the same width and depth with as many active weights.

Usage: shapes.py NAME FOLDER. Each shape is cut to one round of its kinds of layer, and has SmolLM2's
vocabulary, so that the output layer has about its real share of the work.
A Hub id as NAME gets only its Llama.
"""

import sys
from pathlib import Path
from typing import Any

import torch
import transformers as hf

TOKENIZER, VOCABULARY = "HuggingFaceTB/SmolLM2-135M", 49152
HEADS = ("num_attention_heads", "num_key_value_heads", "head_dim")


def shape(kind: str, width: int, layers: int, heads: tuple[int, int, int], **own: Any) -> Any:
    sizes = {"hidden_size": width, "num_hidden_layers": layers, **dict(zip(HEADS, heads, strict=True))}
    tokens = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 0)
    return hf.AutoConfig.for_model(kind, vocab_size=VOCABULARY, **tokens, **sizes, **own)


SHAPES = {
    "Gemma 3 1B": shape("gemma3_text", 1152, 6, (4, 1, 256), intermediate_size=6912, sliding_window=512),
    "gpt-oss-20b": shape("gpt_oss", 2880, 2, (64, 8, 64), intermediate_size=2880, num_local_experts=32),
    "Qwen3.5-0.8B": shape(
        "qwen3_5_text", 1024, 4, (8, 2, 256), intermediate_size=3584, linear_num_value_heads=16
    ),
    "LFM2-350M": shape(
        "lfm2", 1024, 3, (16, 8, 64), intermediate_size=6656, layer_types=["conv", "conv", "full_attention"]
    ),
    "Granite 4 H 350M": shape(
        "granitemoehybrid",
        768,
        8,
        (12, 4, 64),
        layer_types=["mamba"] * 7 + ["attention"],
        num_local_experts=0,
        shared_intermediate_size=2048,
        mamba_n_heads=48,
        mamba_d_head=32,
        mamba_d_state=128,
        position_embedding_type="nope",
        logits_scaling=3.0,
    ),
    "Mamba 790M": shape("mamba", 1536, 6, (12, 12, 128)),
}


def active_weights(config: Any) -> float:
    """Of the layers. A token goes through only some of the experts."""
    with torch.device("meta"):
        model = hf.AutoModelForCausalLM.from_config(config)
    count = 0.0
    for name, weight in model.named_parameters():
        share = config.num_experts_per_tok / config.num_local_experts if ".experts." in name else 1
        count += 0 if config.vocab_size in weight.shape else share * weight.numel()
    return count


def llama_like(config: Any) -> Any:
    width, layers = config.hidden_size, config.num_hidden_layers
    count = config.num_attention_heads
    heads = (
        count,
        getattr(config, "num_key_value_heads", count),
        getattr(config, "head_dim", width // count),
    )
    # A Llama's width must be a multiple of its heads.
    heads = heads if width % heads[0] == 0 else (width // 64, width // 64 // 9, 64)
    attention = active_weights(shape("llama", width, layers, heads, intermediate_size=0))
    inner = round((active_weights(config) - attention) / (3 * width * layers) / 16) * 16
    llama = shape("llama", width, layers, heads, intermediate_size=inner)
    llama.vocab_size = config.vocab_size
    return llama


if __name__ == "__main__":
    torch.manual_seed(0)
    chosen = sys.argv[1]
    if chosen in SHAPES:
        tokenizer, configs = TOKENIZER, {"own": SHAPES[chosen], "llama": llama_like(SHAPES[chosen])}
    else:
        tokenizer, configs = chosen, {"llama": llama_like(hf.AutoConfig.from_pretrained(chosen))}
    for name, config in configs.items():
        folder = Path(sys.argv[2]) / name
        hf.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
        hf.AutoTokenizer.from_pretrained(tokenizer).save_pretrained(folder)
