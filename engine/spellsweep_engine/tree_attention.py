"""Attention in which a node sees only itself and its ancestors.

`keys` are the nodes that a pass may see, in order, and `ends` their entries of `Tree.ends`. The last `size` of
them are the pass's own nodes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS

# Some neighbouring nodes of a pass, and the places in `keys` of the nodes that any of them sees.
Block = tuple[slice, torch.Tensor]


def dense_mask(keys: torch.Tensor, ends: torch.Tensor, size: int, dtype: torch.dtype) -> torch.Tensor:
    queries = keys[-size:, None]
    hidden = (keys > queries) | (ends <= queries)
    mask = torch.zeros(hidden.shape, dtype=dtype, device=keys.device)
    return mask.masked_fill_(hidden, torch.finfo(dtype).min)[None, None]


def flex_mask(keys: torch.Tensor, ends: torch.Tensor, size: int, _: torch.dtype) -> Any:
    """The same mask for FlexAttention, which skips the tiles in which nothing is seen."""
    from torch.nn.attention.flex_attention import create_block_mask

    queries = keys[-size:]

    def visible(_batch: Any, _head: Any, query: Any, key: Any) -> Any:
        return (keys[key] <= queries[query]) & (queries[query] < ends[key])

    return create_block_mask(visible, None, None, size, len(keys), device=keys.device)


def plan_blocks(keys: torch.Tensor, ends: torch.Tensor, size: int, block_tokens: int) -> Iterator[Block]:
    queries = keys[-size:]
    for first in range(0, size, block_tokens):
        rows = slice(first, first + block_tokens)
        yield rows, torch.nonzero((keys <= queries[rows][-1]) & (ends > queries[first])).flatten()


@contextmanager
def attention_in_blocks(mask: Any, blocks: list[Block]) -> Iterator[None]:
    """Gives SDPA a block at a time. Otherwise it computes every pair, though the mask hides nearly all."""
    sdpa = ALL_ATTENTION_FUNCTIONS["sdpa"]
    masks: list[torch.Tensor] = []

    def attend(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any) -> Any:
        # A model that changes the mask, or adds a bias of its own, keeps its whole attention.
        if attention_mask is not mask or options.get("position_bias") is not None:
            return sdpa(module, query, key, value, attention_mask, **options)
        if not masks:
            masks.extend(mask[:, :, rows].index_select(3, seen) for rows, seen in blocks)
        outputs = []
        for (rows, seen), part in zip(blocks, masks, strict=True):
            keys, values = key.index_select(2, seen), value.index_select(2, seen)
            outputs.append(sdpa(module, query[:, :, rows], keys, values, part, **options)[0])
        return torch.cat(outputs, dim=1), None

    ALL_ATTENTION_FUNCTIONS["sdpa"] = attend
    try:
        yield
    finally:
        del ALL_ATTENTION_FUNCTIONS["sdpa"]


@contextmanager
def alibi_by_depth(model: Any, depths: torch.Tensor) -> Iterator[None]:
    """BLOOM biases attention by each key's place in the row. In a tree that must be the key's depth."""
    body = model.base_model
    if not hasattr(body, "build_alibi_tensor"):
        yield
        return

    def build(mask: torch.Tensor, heads: int, dtype: torch.dtype) -> torch.Tensor:
        row = torch.ones((1, len(depths)), device=mask.device)
        return type(body).build_alibi_tensor(body, row, heads, dtype)[..., depths.to(mask.device)]

    body.build_alibi_tensor = build
    try:
        yield
    finally:
        del body.build_alibi_tensor
