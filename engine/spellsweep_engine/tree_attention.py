"""Gives attention a block of a tree at a time, or it would compute all the pairs that the mask hides."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import torch
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward as sdpa

from .devices import avoid_cudnn_attention
from .last_layer import spread

Attention = Callable[..., Any]
LEAST_SHARED_KEYS = 256


def over_blocks(module: Any, mask: Any, of_block: Callable[..., torch.Tensor]) -> torch.Tensor:
    """Joins the blocks' outputs, which have the nodes before the heads."""
    if not (mask.last_blocks and hasattr(module, "in_last_layer")):
        return torch.cat([of_block(*block) for block in mask.tree_blocks], dim=1)
    outputs = torch.cat([of_block(*block)[0] for block in mask.last_blocks])
    return spread(outputs, torch.cat([rows for rows, *_ in mask.last_blocks]), mask.shape[2])[None]


def in_blocks(whole: Attention, block: Attention) -> Attention:
    @wraps(whole)
    def attend(
        module: Any, query: Any, key: Any, value: Any, attention_mask: Any, *rest: Any, **options: Any
    ) -> Any:
        # Any other tensor with a value for each pair, such as a position bias, would have to be cut too.
        per_pair = any(getattr(option, "ndim", 0) > 2 for option in (*rest, *options.values()))
        if not hasattr(attention_mask, "tree_blocks") or per_pair:
            return whole(module, query, key, value, attention_mask, *rest, **options)

        def of_block(rows: Any, seen: torch.Tensor, mask: torch.Tensor) -> Any:
            keys, values = key.index_select(2, seen), value.index_select(2, seen)
            return block(module, query[:, :, rows], keys, values, mask, *rest, **options)[0]

        return over_blocks(module, attention_mask, of_block), None

    return attend


def grouped_sdpa(
    _module: Any, query: Any, key: Any, value: Any, mask: Any, *rest: Any, **options: Any
) -> Any:
    """Stacks the query heads that share a key head. transformers would copy the keys for each."""
    heads, size = query.shape[1:3]
    groups = heads // key.shape[1]
    stacked = query.reshape(1, key.shape[1], groups * size, -1)
    ordinary = query.shape[3] == value.shape[3] and not rest and options.get("softcap") is None
    shared = shared_keys(mask) if mask.is_cpu and ordinary else 0
    own_mask = mask[..., shared:].repeat(1, 1, groups, 1)
    if shared:
        output = sdpa_in_two(stacked, key, value, own_mask, options.get("scaling")).transpose(1, 2)
    else:
        output = sdpa(None, stacked, key, value, own_mask, *rest, **options)[0]
    return output.unflatten(1, (groups, size)).permute(0, 2, 3, 1, 4).flatten(2, 3), None


def shared_keys(mask: torch.Tensor) -> int:
    """How many of the first keys every query sees, where they are enough for a call of their own."""
    count = int((mask[0, 0, :, :-1].amin(dim=0) == 0).cumprod(dim=0).sum())
    return count if count >= LEAST_SHARED_KEYS else 0


def sdpa_in_two(query: Any, key: Any, value: Any, own_mask: Any, scale: float | None) -> torch.Tensor:
    """A CPU is a quarter faster without a mask, so the shared keys go apart. Softmax sums weigh the parts."""
    flash, cut = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu, -own_mask.shape[3]
    shared, shared_sum = flash(query, key[:, :, :cut], value[:, :, :cut], scale=scale)
    own, own_sum = flash(query, key[:, :, cut:], value[:, :, cut:], attn_mask=own_mask, scale=scale)
    return own.lerp_(shared, (shared_sum - own_sum).sigmoid()[..., None].to(own.dtype))


def attention_sources(model: Any) -> list[dict[str, Any]]:
    """The names in each of the model's source files that takes its attention from transformers' registry."""
    sources = (vars(sys.modules[name]) for name in {type(module).__module__ for module in model.modules()})
    return [names for names in sources if "eager_attention_forward" in names]


def block_eager_attention(model: Any) -> None:
    """A model that SDPA can't serve, as with attention sinks, has its own function beside its layers."""
    for names in attention_sources(model):
        if not hasattr(eager := names["eager_attention_forward"], "__wrapped__"):
            names["eager_attention_forward"] = in_blocks(eager, eager)


AttentionInterface.register("sdpa", in_blocks(sdpa, grouped_sdpa))
avoid_cudnn_attention()
