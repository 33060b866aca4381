"""Scores a tree with each node computed once.

The nodes go through the model in depth-first order, a pass at a time. Between passes the cache keeps only the
keys and values of the next node's ancestors, which is all that later nodes can see.
"""

import inspect
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache

from .logprobs import from_logits, from_states, states_for_logits
from .tree import Tree
from .tree_attention import Block, alibi_by_depth, attention_in_blocks, dense_mask, flex_mask, plan_blocks

# Smaller blocks skip more of the masked pairs; a GPU needs larger ones to stay busy.
CPU_BLOCK_TOKENS = 64
GPU_BLOCK_TOKENS = 512


@dataclass(frozen=True)
class Pass:
    nodes: slice
    edges: slice
    # The cached nodes and then its own, and the places of those among them that stay cached.
    keys: torch.Tensor
    kept: torch.Tensor
    blocks: list[Block]


def plan_passes(tree: Tree, pass_tokens: int, device: torch.device) -> Iterator[Pass]:
    """Passes of even size, worked out on the CPU."""
    count = -(-len(tree) // pass_tokens)
    smallest_block = CPU_BLOCK_TOKENS if device.type == "cpu" else GPU_BLOCK_TOKENS
    cached = torch.empty(0, dtype=torch.long)
    for number in range(count):
        start, stop = len(tree) * number // count, len(tree) * (number + 1) // count
        keys = torch.cat([cached, torch.arange(start, stop)])
        ends = tree.ends[keys]
        kept = torch.nonzero(ends > stop).flatten()
        # Each block copies its ancestors' keys, so below a long input there are fewer blocks.
        size = max(smallest_block, int(tree.depths[start:stop].max()) // 6)
        blocks = [(rows, seen.to(device)) for rows, seen in plan_blocks(keys, ends, stop - start, size)]
        yield Pass(slice(start, stop), tree.edges(start, stop), keys.to(device), kept.to(device), blocks)
        cached = keys[kept]


def keep_in_cache(cache: Any, places: torch.Tensor) -> None:
    for layer in cache.layers:
        here = places.to(layer.keys.device)
        layer.keys, layer.values = layer.keys[:, :, here], layer.values[:, :, here]


def score_tree(model: Any, tree: Tree, pass_tokens: int, head: Any = None) -> Iterator[torch.Tensor]:
    """Yields the log-probabilities of the tree's edges, a pass at a time. `head` is from `separable_head`."""
    device = model.device
    # Everything is sent ahead, so that no pass waits for the device.
    tokens, depths, ends, edge_nodes, edge_tokens = (column.to(device) for column in vars(tree).values())
    passes = list(plan_passes(tree, pass_tokens, device))
    make_mask = flex_mask if model.config._attn_implementation == "flex_attention" else dense_mask
    cache = DynamicCache()
    # transformers renamed this argument between the versions that are supported.
    cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
    for step in passes:
        mask = make_mask(step.keys, ends[step.keys], step.nodes.stop - step.nodes.start, model.dtype)
        with (
            attention_in_blocks(mask, step.blocks),
            alibi_by_depth(model, depths[step.keys]),
            states_for_logits(head) if head else nullcontext(),
        ):
            output = model(
                input_ids=tokens[None, step.nodes],
                position_ids=depths[None, step.nodes],
                attention_mask=mask,
                use_cache=True,
                **{cache_name: cache},
            ).logits[0]
        keep_in_cache(cache, step.kept)
        chosen = edge_nodes[step.edges] - step.nodes.start, edge_tokens[step.edges]
        yield from_states(head, output, *chosen) if head else from_logits(output, *chosen)
        # Two passes' logits must never be held at once.
        del output
