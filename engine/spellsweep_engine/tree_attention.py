"""Attention in which a node sees only itself and its ancestors.

`keys` are the nodes that a pass may see, in order, and `ends` their entries of `Tree.ends`. The last `size`
of them are the pass's own nodes.
"""

from collections.abc import Iterator
from typing import Any

import torch
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward as sdpa

# Some neighbouring nodes of a pass, and the places in `keys` of the nodes that any of them sees.
Block = tuple[slice, torch.Tensor]


def plan_blocks(keys: torch.Tensor, ends: torch.Tensor, size: int, block_tokens: int) -> Iterator[Block]:
    queries = keys[-size:]
    for first in range(0, size, block_tokens):
        rows = slice(first, first + block_tokens)
        yield rows, torch.nonzero((keys <= queries[rows][-1]) & (ends > queries[first])).flatten()


def dense_mask(
    keys: torch.Tensor, ends: torch.Tensor, size: int, blocks: list[Block], dtype: torch.dtype
) -> torch.Tensor:
    """A mask that any attention takes. The blocks ride on it, so a model that alters it loses them too."""
    queries = keys[-size:, None]
    hidden = (keys > queries) | (ends <= queries)
    mask = torch.zeros((1, 1, *hidden.shape), dtype=dtype, device=keys.device)
    mask.masked_fill_(hidden, torch.finfo(dtype).min)
    parts = [(rows, seen, mask[:, :, rows].index_select(3, seen)) for rows, seen in blocks]
    vars(mask)["tree_blocks"] = parts
    return mask


def flex_mask(keys: torch.Tensor, ends: torch.Tensor, size: int) -> Any:
    """The same mask for FlexAttention, which skips the tiles in which nothing is seen."""
    from torch.nn.attention.flex_attention import create_block_mask

    queries = keys[-size:]

    def visible(_batch: Any, _head: Any, query: Any, key: Any) -> Any:
        return (keys[key] <= queries[query]) & (queries[query] < ends[key])

    return create_block_mask(visible, None, None, size, len(keys), device=keys.device)


def sdpa_in_blocks(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any) -> Any:
    """Gives SDPA a block at a time. Otherwise it computes every pair, though the mask hides nearly all."""
    if not hasattr(attention_mask, "tree_blocks") or options.get("position_bias") is not None:
        return sdpa(module, query, key, value, attention_mask, **options)
    outputs = []
    for rows, seen, mask in attention_mask.tree_blocks:
        keys, values = key.index_select(2, seen), value.index_select(2, seen)
        outputs.append(sdpa(module, query[:, :, rows], keys, values, mask, **options)[0])
    return torch.cat(outputs, dim=1), None


AttentionInterface.register("sdpa", sdpa_in_blocks)
