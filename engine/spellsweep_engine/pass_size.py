"""How many tokens one forward pass should take."""

from typing import Any

import torch

from .alibi import has_alibi
from .passes import GPU_BLOCK_TOKENS
from .tree_attention import attention_sources

# On a CPU, larger passes no longer fit the cache, and gain nothing. On a GPU, smaller ones wait for
# Python to launch kernels.
CPU_PASS_TOKENS = 768
GPU_PASS_TOKENS = 8192
# Attention that takes no blocks computes every pair of a pass, so its time for a token grows with the pass.
UNBLOCKED_PASS_TOKENS = 2048
# The ancestors that are allowed for, besides the nodes of a pass.
USUAL_DEPTH = 2048
# A pair's score in the model's dtype, again with its mask, and in float32 for the softmax.
PAIR_BYTES = 12
CPU_LOGIT_BYTES = 1 << 28
FEWEST_TOKENS = 16


def pass_tokens(model: Any, holds_logits: bool) -> int:
    config = model.config.get_text_config(decoder=True)
    logit_bytes = 4 * int(config.vocab_size) if holds_logits else 0
    if model.device.type != "cuda":
        return max(FEWEST_TOKENS, min(CPU_PASS_TOKENS, CPU_LOGIT_BYTES // max(1, logit_bytes)))
    devices = {parameter.device for parameter in model.parameters() if parameter.is_cuda}
    room = min(torch.cuda.mem_get_info(device)[0] for device in devices) / 2
    width, layers, heads = (
        int(getattr(config, name, 0)) for name in ("hidden_size", "num_hidden_layers", "num_attention_heads")
    )
    in_blocks = has_alibi(model) or attention_sources(model) or not heads
    # A token's logits and a capped copy, its keys and values in every layer, and one layer's activations.
    token_bytes = 2 * logit_bytes + width * (2 * layers + 32) * model.dtype.itemsize

    def needed(tokens: int) -> int:
        queries = min(tokens, GPU_BLOCK_TOKENS) if in_blocks else tokens
        return int(tokens * token_bytes + heads * queries * (queries + USUAL_DEPTH) * PAIR_BYTES)

    most = GPU_PASS_TOKENS if in_blocks else UNBLOCKED_PASS_TOKENS
    return next((size for size in range(most, 0, -FEWEST_TOKENS) if needed(size) <= room), FEWEST_TOKENS)
