"""Scores a tree with each node computed once.

The nodes go through the model in depth-first order, a pass at a time. Between passes the cache keeps only the
keys and values of the next node's ancestors, which is all that later nodes can see.
"""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from transformers import DynamicCache

from .logprobs import from_logits, from_states, states_for_logits
from .tree import Tree


def tree_mask(keys: torch.Tensor, ends: torch.Tensor, size: int, dtype: torch.dtype) -> torch.Tensor:
    """Lets each of the last `size` keys see itself and its ancestors."""
    queries = keys[-size:, None]
    hidden = (keys > queries) | (ends <= queries)
    mask = torch.zeros(hidden.shape, dtype=dtype, device=keys.device)
    return mask.masked_fill_(hidden, torch.finfo(dtype).min)[None, None]


def tree_block_mask(keys: torch.Tensor, ends: torch.Tensor, size: int, _: torch.dtype) -> Any:
    """The same mask for FlexAttention, which skips the blocks in which nothing is seen."""
    from torch.nn.attention.flex_attention import create_block_mask

    queries = keys[-size:]

    def visible(_batch: Any, _head: Any, query: Any, key: Any) -> Any:
        return (keys[key] <= queries[query]) & (queries[query] < ends[key])

    return create_block_mask(visible, None, None, size, len(keys), device=keys.device)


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


def keep_in_cache(cache: Any, places: torch.Tensor) -> None:
    for layer in cache.layers:
        here = places.to(layer.keys.device)
        layer.keys, layer.values = layer.keys[:, :, here], layer.values[:, :, here]


def plan_passes(tree: Tree, pass_tokens: int) -> Iterator[tuple[int, int, torch.Tensor, torch.Tensor]]:
    """Passes of even size: their nodes' range, the nodes they may see, and which of those stay cached."""
    count = -(-len(tree) // pass_tokens)
    cached = torch.empty(0, dtype=torch.long)
    for number in range(count):
        start, stop = len(tree) * number // count, len(tree) * (number + 1) // count
        keys = torch.cat([cached, torch.arange(start, stop)])
        kept = torch.nonzero(tree.ends[keys] > stop).flatten()
        yield start, stop, keys, kept
        cached = keys[kept]


def score_tree(model: Any, tree: Tree, pass_tokens: int, head: Any = None) -> Iterator[torch.Tensor]:
    """Yields the log-probabilities of the tree's edges, a pass at a time. `head` is from `separable_head`."""
    device = model.device
    tokens, depths, ends, edge_nodes, edge_tokens = (column.to(device) for column in vars(tree).values())
    # Everything is sent ahead, so that no pass waits for the device.
    passes = [(a, b, keys.to(device), kept.to(device)) for a, b, keys, kept in plan_passes(tree, pass_tokens)]
    mask = tree_block_mask if model.config._attn_implementation == "flex_attention" else tree_mask
    cache = DynamicCache()
    # transformers renamed this argument between the versions that are supported.
    cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
    for start, stop, keys, kept in passes:
        with alibi_by_depth(model, depths[keys]), states_for_logits(head) if head else nullcontext():
            output = model(
                input_ids=tokens[None, start:stop],
                position_ids=depths[None, start:stop],
                attention_mask=mask(keys, ends[keys], stop - start, model.dtype),
                use_cache=True,
                **{cache_name: cache},
            ).logits[0]
        keep_in_cache(cache, kept)
        edges = tree.edges(start, stop)
        chosen = edge_nodes[edges] - start, edge_tokens[edges]
        yield from_states(head, output, *chosen) if head else from_logits(output, *chosen)
        # Two passes' logits must never be held at once.
        del output
